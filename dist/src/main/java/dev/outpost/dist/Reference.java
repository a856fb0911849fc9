package dev.outpost.dist;

import static java.util.Objects.requireNonNull;

import dev.outpost.cli.CommandList;
import dev.outpost.cli.HelpText;
import dev.outpost.cli.output.OptionTables;
import dev.outpost.cli.output.Table;
import dev.outpost.document.Option;
import dev.outpost.document.OptionReference;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Scripts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The pages of the manual that are made from the declarations of the commands and the options. */
public final class Reference {
    private static final String GENERATED =
            "<!-- Generated from the declarations. contributing.md says how to update this page. -->\n\n";

    private Reference() {}

    /** Writes the JSON Schema of job documents into the directory that is the one argument. */
    public static void main(String[] arguments) {
        FileTrees.write(
                Path.of(arguments[0], "job.schema.json"),
                OptionReference.schema().toPrettyString() + "\n");
    }

    /** The text of each page, by its file's name. */
    static Map<String, String> pages() {
        return Map.of(
                "options.md",
                        GENERATED + Scripts.text(Reference.class, "options.md") + "\n" + OptionTables.markdown() + "\n",
                "commands.md", GENERATED + Scripts.text(Reference.class, "commands.md") + commands());
    }

    private static String commands() {
        Map<String, CommandSpec> commands = CommandList.described();
        StringBuilder page = new StringBuilder();
        for (CommandList.Section section : CommandList.SECTIONS) {
            page.append("\n## ").append(section.heading()).append('\n');
            section.names()
                    .forEach(name -> page.append('\n')
                            .append(command(requireNonNull(commands.get(name))))
                            .append('\n'));
        }
        return page.toString();
    }

    private static String command(CommandSpec command) {
        List<String> parts = new ArrayList<>(List.of(
                "### " + command.name(),
                String.join(" ", command.usageMessage().description()),
                "```sh\n" + HelpText.examples(command) + "\n```"));
        List<ArgSpec> own = Stream.<ArgSpec>concat(
                        command.positionalParameters().stream(),
                        command.options().stream().filter(HelpText::isOwn))
                .toList();
        if (!own.isEmpty()) {
            Table table = new Table(List.of("Argument", "Meaning"));
            own.forEach(
                    argument -> table.add(List.of(form(command, argument), String.join(" ", argument.description()))));
            parts.add(table.toMarkdown());
        }
        jobOptions(command).ifPresent(parts::add);
        return String.join("\n\n", parts);
    }

    private static String form(CommandSpec command, ArgSpec argument) {
        return argument instanceof OptionSpec flag
                ? CommandList.names(command, flag).stream()
                        .map(name -> "`" + name + (flag.arity().max() == 0 ? "" : " " + flag.paramLabel()) + "`")
                        .collect(Collectors.joining(", "))
                : "`" + argument.paramLabel() + (argument.isMultiValue() ? "..." : "") + "`";
    }

    /** Names those that the command takes, or those that it does not, whichever are fewer. */
    private static Optional<String> jobOptions(CommandSpec command) {
        Map<Boolean, List<String>> flags = Stream.of(Option.values())
                .filter(option -> option != Option.BRIEF)
                .collect(Collectors.partitioningBy(
                        option -> command.options().stream().anyMatch(flag -> option.equals(flag.userObject())),
                        Collectors.mapping(option -> "--" + option.key(), Collectors.toList())));
        List<String> taken = requireNonNull(flags.get(true));
        List<String> lacking = requireNonNull(flags.get(false)).stream()
                .filter(flag -> command.findOption(flag) == null)
                .toList();
        if (taken.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                taken.size() < lacking.size()
                        ? "It takes these [options of a job](options.md): " + listed(taken) + "."
                        : "It takes the [options of a job](options.md)"
                                + (lacking.isEmpty() ? "." : ", except " + listed(lacking) + "."));
    }

    private static String listed(List<String> flags) {
        return flags.stream().map(flag -> "`" + flag + "`").collect(Collectors.joining(", "));
    }
}
