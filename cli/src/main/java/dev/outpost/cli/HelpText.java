package dev.outpost.cli;

import dev.outpost.document.Option;
import dev.outpost.document.Topic;
import dev.outpost.provider.ProviderKey;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** What {@code --help} prints: the commands by what they are for, or one command's options by topic and then its examples. */
public final class HelpText {
    /** Up to this many options are easier to read as one list. */
    private static final int FEW_OPTIONS = 16;

    private HelpText() {}

    static String overview() {
        StringBuilder text = new StringBuilder("""
        Usage: outpost COMMAND [OPTIONS]

        Outpost hands a brief to a coding agent, runs it in a sandbox, and brings its commits back.
        """);
        for (CommandList.Section section : CommandList.SECTIONS) {
            text.append('\n').append(section.heading()).append(":\n");
            for (String name : section.names()) {
                Command about = CommandList.create(name).getClass().getAnnotation(Command.class);
                text.append(String.format("  %-13s %s\n", name, about.description()[0]));
            }
        }
        return text + """

        For a command's options: outpost COMMAND --help. For the version: outpost --version.

        Examples:
          # Try it, with no account and no container engine
          outpost demo --sandbox local
          # Hand over a task, read the result, and merge it
          outpost run --review "Fix the importer"
          outpost diff last
          outpost land last""";
    }

    static String of(CommandSpec command) {
        Help help = new Help(command, Help.defaultColorScheme(Help.Ansi.OFF));
        StringBuilder text = new StringBuilder("Usage: " + synopsis(command) + "\n\n" + help.description());
        if (!command.positionalParameters().isEmpty()) {
            text.append('\n').append(help.parameterList());
        }
        sections(command)
                .forEach((heading, options) -> text.append('\n')
                        .append(heading)
                        .append(":\n")
                        .append(help.optionListExcludingGroups(options)));
        return text + "\nExamples:\n" + examples(command).indent(2);
    }

    public static String synopsis(CommandSpec command) {
        return new Help(command, Help.defaultColorScheme(Help.Ansi.OFF))
                .abbreviatedSynopsis()
                .strip();
    }

    /** A command's footer holds its examples, as lines for a shell. */
    public static String examples(CommandSpec command) {
        return String.join("\n", command.usageMessage().footer());
    }

    /** Whether the flag is the command's own, and neither an option of a job nor one that every command has. */
    public static boolean isOwn(OptionSpec flag) {
        return topic(flag).isEmpty() && !isUniversal(flag);
    }

    private static Map<String, List<OptionSpec>> sections(CommandSpec command) {
        List<OptionSpec> flags = command.options().stream()
                .sorted(Comparator.comparing(HelpText::isUniversal).thenComparing(flag -> !isOwn(flag)))
                .toList();
        if (flags.size() <= FEW_OPTIONS) {
            return Map.of("Options", flags);
        }
        Map<String, List<OptionSpec>> sections = new LinkedHashMap<>();
        sections.put("Common options", flags.stream().filter(HelpText::isCommon).toList());
        for (Topic topic : Topic.values()) {
            sections.put(
                    topic.heading(),
                    flags.stream()
                            .filter(flag -> !isCommon(flag) && topic(flag).equals(Optional.of(topic)))
                            .toList());
        }
        sections.values().removeIf(List::isEmpty);
        return sections;
    }

    private static boolean isCommon(OptionSpec flag) {
        return flag.userObject() instanceof Option option
                ? option.isCommon()
                : topic(flag).isEmpty();
    }

    private static boolean isUniversal(OptionSpec flag) {
        return flag.usageHelp() || flag.longestName().equals("--json");
    }

    private static Optional<Topic> topic(OptionSpec flag) {
        return flag.userObject() instanceof Option option
                ? Optional.of(option.topic())
                : Optional.of(Topic.SANDBOX).filter(topic -> flag.userObject() instanceof ProviderKey);
    }
}
