package dev.outpost.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine.Model.CommandSpec;

class HelpTest {
    private static final Pattern WORD = Pattern.compile("'[^']*'|\"[^\"]*\"|\\S+");

    static List<String> commands() {
        return CommandList.NAMES;
    }

    @ParameterizedTest
    @MethodSource("commands")
    void helpListsEachFlagOnceFitsATerminalAndEndsWithItsExamples(String name) {
        CommandSpec command = CommandList.described(name);

        String help = HelpText.of(command);

        assertThat(command.options())
                .allSatisfy(flag -> assertThat(help.lines())
                        .as(flag.longestName())
                        .filteredOn(line -> line.matches(" {2,6}(-\\w, )?(--[\\w-]+, )*--(\\[no-])?"
                                + flag.longestName().substring(2) + "(?![\\w-]).*"))
                        .hasSize(1));
        assertThat(help.lines()).allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(100));
        assertThat(help).endsWith("Examples:\n" + HelpText.examples(command).indent(2));
    }

    @ParameterizedTest
    @MethodSource("commands")
    void everyExampleIsAcceptedByItsCommand(String name) {
        List<String> examples = HelpText.examples(CommandList.described(name))
                .lines()
                .filter(line -> !line.startsWith("#"))
                .toList();

        assertThat(examples).isNotEmpty().allSatisfy(example -> {
            assertThat(example).startsWith("outpost " + name);
            String[] words = WORD.matcher(example.substring(("outpost " + name).length()))
                    .results()
                    .map(word -> word.group().replaceAll("^['\"]|['\"]$", ""))
                    .toArray(String[]::new);
            assertThat(CommandList.parser(name, CommandList.create(name))
                            .parseArgs(words)
                            .unmatched())
                    .isEmpty();
        });
    }

    @Test
    void theCommonOptionsOfARunComeFirstAndTheRestByTopic() {
        assertThat(HelpText.of(CommandList.described("run")))
                .containsSubsequence(
                        "Common options:",
                        "--detach",
                        "--verify",
                        "--[no-]review",
                        "The agent:",
                        "--model",
                        "The sandbox:",
                        "--image",
                        "The network:",
                        "--egress",
                        "Examples:");
    }
}
