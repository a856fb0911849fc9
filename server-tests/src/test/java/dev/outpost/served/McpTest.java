package dev.outpost.served;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.Json;
import dev.outpost.io.Scripts;
import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import tools.jackson.databind.JsonNode;

/** The official npm client against the real command. It runs alone, since a container that starts makes Chromium drop requests. */
@Isolated
@Tag("engine")
class McpTest extends ServedScenario {
    private List<String> tools;

    /** Each call is a tool's name, a space, and its arguments as JSON with backticks for quotes. */
    private List<String> connect(List<String> flags, String... calls) {
        new Cli(user).install();
        String list = Stream.of(calls)
                .map(call -> call.replaceFirst("(\\w+) ", "[`$1`, ").replace('`', '"') + "]")
                .collect(Collectors.joining(",", "[", "]"));
        Stream<String> words = Stream.of(
                "node",
                Lab.root() + "/server-tests/src/test/resources/dev/outpost/served/client.mjs",
                Lab.require("OUTPOST_TEST_WEB"),
                list,
                "outpost",
                "mcp",
                "--command=" + AGENT);
        String command =
                Stream.concat(words, flags.stream()).map(Scripts::quote).collect(Collectors.joining(" "));
        JsonNode answer =
                Json.MAPPER.readTree(user.sh("PATH=$PATH:" + Lab.require("OUTPOST_TEST_WEB") + "/node/bin " + command));
        tools = answer.path("tools").valueStream().map(JsonNode::asString).toList();
        return answer.path("results").valueStream().map(JsonNode::asString).toList();
    }

    @Test
    void anAssistantTakesATaskFromItsBriefToItsDiffAndLandsItOnlyIfAllowed() {
        List<String> docker = List.of("--image=" + Lab.image());
        List<String> results = connect(
                docker,
                "start_task {`name`: `task`, `brief`: `" + commit("one")
                        + "; echo café`, `options`: {`verify`: `test -e /.dockerenv`}}",
                "wait {`run`: `task`}",
                "diff {`run`: `task`}",
                "read_log {`run`: `task`}",
                "resume {`run`: `task`, `brief`: `" + commit("two") + "`}",
                "wait {`run`: `task`}",
                "diff {`run`: `task`, `only_last_step`: true}",
                "list_runs {}",
                "land {`run`: `task`}",
                "start_task {`brief`: `true`, `options`: {`review`: false}}",
                "start_task {`brief`: `true`, `options`: {`sandbox`: `local`}}",
                "show_run {}");

        assertThat(results.get(1)).contains("\"status\":\"held\"", "\"reply\":\"café\"", "\"passed\":true");
        assertThat(results.get(2)).isEqualTo("added \"one\", +1 -0\n@@ -0,0 +1 @@\n+one\n");
        assertThat(results.get(3)).contains("text: café\n", "ended: held");
        assertThat(results.get(6)).contains("+two").doesNotContain("one");
        assertThat(results.get(7)).hasLineCount(1).contains("held");
        assertThat(results.subList(8, 12)).allMatch(result -> result.startsWith("error: "));
        assertThat(results.get(10)).contains("invalid_input", "may not set 'sandbox'");
        assertThat(tools).doesNotContain("land");
        assertThat(user.sh("git log --format=%s main")).isEqualTo("first");

        assertThat(connect(List.of("--allow-landing"), "land {`run`: `task`}").get(0))
                .contains("\"deliveredTo\":\"main\"");
        assertThat(user.sh("cat one two")).isEqualTo("one\ntwo");
    }

    @Test
    void aRunOutlivesTheConnectionAndNoResultIsLargerThanItsBound() {
        List<String> flags = List.of("--sandbox=stand-in-mounted");
        String brief = until("go") + "; seq 30000 | tee large; git add large; git commit -qm Large";
        List<String> first = connect(
                flags,
                "start_task {`name`: `task`, `brief`: `" + brief + "`}",
                "wait {`run`: `task`, `seconds`: 0}",
                "steer {`run`: `task`, `text`: `Hurry.`}",
                "start_task {`name`: `slow`, `brief`: `sleep 600`}",
                "cancel {`run`: `slow`}");
        assertThat(first.get(1)).contains("\"status\":\"running\"");
        assertThat(first.get(2)).startsWith("error: ").contains("unsupported");
        assertThat(first.get(4)).contains("\"status\":\"cancelled\"");
        open("go");

        List<String> later = connect(
                flags,
                "wait {`run`: `task`}",
                "read_log {`run`: `task`}",
                "diff {`run`: `task`}",
                "diff {`run`: `task`, `offset`: 190000}");
        assertThat(later).allSatisfy(result -> assertThat(result.length()).isLessThanOrEqualTo(40_000));
        assertThat(later.get(0)).contains("\"status\":\"held\"");
        assertThat(later.get(1)).containsPattern("There is more. To go on: after=\\d+$");
        assertThat(later.get(2)).endsWith("To go on: offset=39800");
        assertThat(later.get(3)).endsWith("+30000\n");
    }
}
