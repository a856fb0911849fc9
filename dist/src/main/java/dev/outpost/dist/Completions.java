package dev.outpost.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.outpost.cli.CommandList;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Scripts;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Writes the completions for bash and zsh. Each is a fixed script, followed by tables made from the parser's model. */
public final class Completions {
    private Completions() {}

    /** The one argument is the directory to write to. */
    public static void main(String[] args) {
        Map<String, CommandSpec> commands = CommandList.described();
        FileTrees.write(Path.of(args[0], "outpost.bash"), fill("outpost.bash", bash(commands)));
        FileTrees.write(Path.of(args[0], "_outpost"), fill("outpost.zsh", zsh(commands)));
    }

    private static String fill(String template, String cases) {
        try (InputStream text = requireNonNull(Completions.class.getResourceAsStream(template))) {
            return new String(text.readAllBytes(), UTF_8).replace("    # The build puts the commands here.\n", cases);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The words that may follow the start of a command, each with its description. The empty start is included. */
    private static Map<String, Map<String, String>> menus(Map<String, CommandSpec> commands) {
        Map<String, Map<String, String>> menus = new LinkedHashMap<>();
        commands.forEach((name, command) -> {
            String start = "";
            for (String word : name.split(" ")) {
                menus.computeIfAbsent(start, key -> new LinkedHashMap<>())
                        .merge(word, command.usageMessage().description()[0], (a, b) -> a + " " + b);
                start = (start + " " + word).strip();
            }
        });
        return menus;
    }

    private static String bash(Map<String, CommandSpec> commands) {
        StringBuilder cases = new StringBuilder();
        menus(commands)
                .forEach((start, menu) -> cases.append("    '%s') menu='%s' options='%s' ;;\n"
                        .formatted(
                                start,
                                String.join(" ", menu.keySet()),
                                start.isEmpty() ? "--help --version" : "--help")));
        commands.forEach((name, command) -> {
            List<String> options = new ArrayList<>();
            StringBuilder values = new StringBuilder();
            for (OptionSpec option : command.options()) {
                options.addAll(CommandList.names(command, option));
                if (option.arity().min() > 0) {
                    values.append(
                            "        %s) value='%s' ;;\n".formatted(String.join(" | ", option.names()), bash(option)));
                }
            }
            String arguments = command.positionalParameters().stream()
                    .map(Completions::bash)
                    .findFirst()
                    .orElse("");
            cases.append("    '%s')\n      options='%s' arguments='%s'\n"
                            .formatted(name, String.join(" ", options), arguments))
                    .append(values.isEmpty() ? "" : "      case $previous in\n" + values + "      esac\n")
                    .append("      ;;\n");
        });
        return cases.toString();
    }

    private static String bash(ArgSpec argument) {
        Values values = Values.of(argument);
        return values.kind() == Values.Kind.WORDS
                ? String.join(" ", values.words())
                : values.kind().name();
    }

    private static String zsh(Map<String, CommandSpec> commands) {
        StringBuilder cases = new StringBuilder();
        menus(commands)
                .forEach((start, menu) -> cases.append(zshCase(
                        start,
                        "menu",
                        menu.entrySet().stream()
                                .map(word -> word.getKey() + ":" + word.getValue())
                                .toList())));
        commands.forEach((name, command) -> {
            List<String> specs = new ArrayList<>();
            for (OptionSpec option : command.options()) {
                boolean takesValue = option.arity().min() > 0;
                for (String flag : CommandList.names(command, option)) {
                    specs.add((option.isMultiValue() ? "*" : "") + flag + (takesValue ? "=" : "")
                            + "[" + zshText(String.join(" ", option.description())) + "]"
                            + (takesValue ? zsh(option) : ""));
                }
            }
            for (PositionalParamSpec argument : command.positionalParameters()) {
                specs.add((argument.isMultiValue() ? "*" : argument.required() ? "" : ":") + zsh(argument));
            }
            cases.append(zshCase(name, "specs", specs));
        });
        return cases.toString();
    }

    private static String zshCase(String name, String array, List<String> items) {
        return items.stream()
                .map(item -> "      " + Scripts.quote(item) + "\n")
                .collect(Collectors.joining("", "    '" + name + "') " + array + "=(\n", "    ) ;;\n"));
    }

    private static String zsh(ArgSpec argument) {
        Values values = Values.of(argument);
        return ":" + zshText(argument.paramLabel()) + ":"
                + switch (values.kind()) {
                    case FILES -> "_files";
                    case DIRECTORIES -> "_files -/";
                    case WORDS -> "( " + String.join(" ", values.words()) + ")";
                };
    }

    private static String zshText(String text) {
        return text.replaceAll("[\\[\\]:\\\\]", "\\\\$0");
    }
}
