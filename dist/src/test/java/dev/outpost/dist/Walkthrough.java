package dev.outpost.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.support.Scratch;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;

/**
 * Types the commands of a page's {@code console} blocks into one shell, and holds them to the output that the page shows. Each
 * line that is shown must be printed, in that order. Ids, times and sizes may differ, and a line of dots stands for any lines.
 */
final class Walkthrough {
    private static final Pattern BLOCK = Pattern.compile("(?s)```console\n(.*?)```");
    private static final Pattern COMMAND = Pattern.compile("(?ms)^\\$ ((?:[^\n]*\\\\\n)*[^\n]*)\n(.*?)(?=^\\$ |\\z)");
    private static final String HOME_ON_THE_PAGE = "/home/me";

    private final Scratch user;
    private final Map<String, Runnable> before = new HashMap<>();
    private final Set<String> leftOut = new HashSet<>();
    private final StringBuilder transcript = new StringBuilder();

    Walkthrough(Scratch user) {
        this.user = user;
    }

    /** Acts before the first command that starts with these words. */
    Walkthrough before(String start, Runnable action) {
        before.put(start, action);
        return this;
    }

    Walkthrough without(String start) {
        leftOut.add(start);
        return this;
    }

    /** Leaves all that was printed in {@code target}, for whoever updates the page. */
    void follow(Path page) {
        List<MatchResult> commands = BLOCK.matcher(FileTrees.readIfPresent(page))
                .results()
                .flatMap(block -> COMMAND.matcher(block.group(1)).results())
                .filter(command -> leftOut.stream().noneMatch(command.group(1)::startsWith))
                .toList();
        assertThat(commands).isNotEmpty();
        SoftAssertions shown = new SoftAssertions();
        try {
            for (MatchResult command : commands) {
                List<String> printed = comparable(type(command.group(1)));
                List<String> expected = comparable(command.group(2));
                if (!expected.isEmpty()) {
                    shown.assertThat(printed).as(command.group(1)).containsSubsequence(expected);
                }
            }
        } finally {
            FileTrees.write(Path.of("target", "walkthroughs", page.getFileName() + ".txt"), transcript.toString());
        }
        shown.assertAll();
        assertThat(before).as("Actions whose command is no longer on the page").isEmpty();
    }

    private String type(String command) {
        List.copyOf(before.keySet()).stream()
                .filter(command::startsWith)
                .forEach(start -> before.remove(start).run());
        String output = user.sh("""
        cd; if [ -f .directory ]; then cd "$(cat .directory)"; fi
        { %s
        } 2>&1
        pwd > ~/.directory
        """.formatted(command)).replace(user.home().toString(), HOME_ON_THE_PAGE);
        transcript.append("$ ").append(command).append('\n').append(output.isEmpty() ? "" : output + "\n");
        return output;
    }

    private static List<String> comparable(String output) {
        return output.lines()
                .map(line -> line.replaceAll("\\b[0-9a-f]{7,40}\\b", "ID")
                        .replaceAll("\\d{4}-\\d\\d-\\d\\d[ T][\\d:]+Z?|\\d\\d:\\d\\d:\\d\\d", "MOMENT")
                        .replaceAll("\\b(\\d+m)?[\\d.]+m?s\\b|\\b\\d+m\\b", "TIME")
                        .replaceAll("-{3,}", "---")
                        .replaceAll("\\s+", " ")
                        .strip())
                .filter(line -> !line.isEmpty() && !line.equals("..."))
                .toList();
    }
}
