package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.agent.claude.ClaudeCode;
import dev.outpost.event.Event;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Threads;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.run.Run;
import dev.outpost.support.StandIn;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Scripts stand in for npm, for Node and for versions of Claude Code. */
class OutdatedCliTest extends Scenario {
    /** Answers each message as 2.1.19 does, with a result that names none of them. */
    private static final String CLAUDE = """
        #!/bin/sh
        [ "$1" != --version ] || { echo 'VERSION (Claude Code)'; exit; }
        echo '{"type":"system","subtype":"init","session_id":"0e9c3a52-6f0b-4c57-9a55-3f1f0d3f8a11"}'
        while read -r message; do
          case $message in *Wait.*)
            echo '{"type":"assistant","message":{"content":[{"type":"text","text":"ready"}]}}'
            read -r message
          esac
          echo '{"type":"result","subtype":"success","result":"I am VERSION","num_turns":1}'
        done
        """;

    private final List<String> notices = new CopyOnWriteArrayList<>();

    @BeforeEach
    void makeImage() {
        user.environment().put("ANTHROPIC_API_KEY", "fake-key-1234");
        program("pinned", CLAUDE.replace("VERSION", "pinned"));
        program("node", "#!/bin/sh\necho v20.19.2");
        program("npm", """
        #!/bin/sh
        [ "$1" = install ] || exit 0
        mkdir -p "$4/bin" "$4/lib/node_modules/@anthropic-ai/claude-code"
        echo '    "node": ">=22.19.0"' >"$4/lib/node_modules/@anthropic-ai/claude-code/package.json"
        cp "${0%/*}/pinned" "$4/bin/claude"
        """);
        user.sh("for tool in sh sed cat cp head mkdir readlink rm; do ln -s $(command -v $tool) ../image; done");
    }

    @Test
    void aRemoteSandboxGetsThePinnedVersionInPlaceOfAnOlderOneButNotOfANewerOne() {
        program("claude", CLAUDE.replace("VERSION", "2.1.19"));
        assertThat(run(claude("Work.")).text()).isEqualTo("I am pinned");
        assertThat(notices).anyMatch(notice -> notice.contains("2.1.19, older than"));

        program("claude", CLAUDE.replace("VERSION", "2.10.0"));
        assertThat(run(claude("Work.")).text()).isEqualTo("I am 2.10.0");
    }

    @Test
    void anOlderVersionThatMustStayFinishesASteeredTurn() {
        program("claude", CLAUDE.replace("VERSION", "2.1.19"));
        Run run = startUntilReady(claude("Wait.").bootstrap(false).idleTimeout(Duration.ofSeconds(20)));

        var unused = Threads.call("steer", () -> run.steer("Mind the gap."));

        assertThat(run.await().text()).isEqualTo("I am 2.1.19");
    }

    @Test
    void aNodeThatIsTooOldForTheCliIsNamed() {
        program("pinned", "#!/bin/sh\necho 'SyntaxError: no export named zstdCompressSync' >&2; exit 1");

        OutpostException failure = failure(ErrorCode.TOOL_MISSING, claude("Work."));

        assertThat(failure.message()).contains("needs Node 22 or later, and the sandbox has Node 20");
        assertThat(failure.remedy()).doesNotContain("registry");
    }

    private void program(String name, String script) {
        FileTrees.write(user.directory().resolve("image").resolve(name), script);
        user.sh("chmod +x ../image/" + name);
    }

    private Job.Builder claude(String brief) {
        return job(Where.LOCAL, "")
                .sandboxProvider(StandIn.REMOTE)
                .agent(ClaudeCode.create())
                .brief(Brief.text(brief))
                .env("PATH", user.directory().resolve("image").toString())
                .listener(event -> {
                    if (event instanceof Event.Notice notice) {
                        notices.add(notice.message());
                    }
                });
    }
}
