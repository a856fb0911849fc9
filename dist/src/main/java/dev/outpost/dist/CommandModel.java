package dev.outpost.dist;

import dev.outpost.cli.Main;
import dev.outpost.cli.command.Subcommand;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The parser's own description of every command. */
final class CommandModel {
    private CommandModel() {}

    /** By name, which may be two words. The command line keeps its list private, since only a build needs it whole. */
    static Map<String, CommandSpec> commands() {
        try {
            Class<?> list = Class.forName(Main.class.getPackageName() + ".Commands");
            Field names = list.getDeclaredField("NAMES");
            Method create = list.getDeclaredMethod("create", String.class);
            names.setAccessible(true);
            create.setAccessible(true);
            Map<String, CommandSpec> commands = new LinkedHashMap<>();
            for (Object name : (List<?>) names.get(null)) {
                Subcommand command = (Subcommand) create.invoke(null, name);
                CommandSpec spec =
                        new CommandLine(command).setInterpolateVariables(false).getCommandSpec();
                if (!command.takesJson()) {
                    spec.remove(spec.findOption("--json"));
                }
                commands.put((String) name, spec);
            }
            return commands;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The command line's list of commands has moved.", e);
        }
    }

    /** The names of an option, with its {@code --no-} form if it has one. */
    static List<String> names(CommandSpec command, CommandLine.Model.OptionSpec option) {
        List<String> names = new ArrayList<>(List.of(option.names()));
        command.negatedOptionsMap().forEach((name, negated) -> {
            if (negated.equals(option)) {
                names.add(name);
            }
        });
        return names;
    }
}
