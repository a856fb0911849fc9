package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import dev.outpost.support.StandIn;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Types the commands that Outpost prints, and finds the job's check, isolation and egress rule still in force. */
class PrintedRemediesTest extends Scenario {
    private static final Pattern COMMAND =
            Pattern.compile("outpost (run --resume|land|recover)( --[a-z-]+)* [0-9a-f]{10}( --[a-z-]+ \\w+)*");

    /** How a first run ends, by what its agent does after a commit that fails the check. */
    enum Ending {
        FAILED_CHECK("true"),
        FAILED_AGENT("exit 7"),
        UNCOMMITTED_FILES("git reset -q HEAD~1"),
        MISSING_MARKER("true", "--until=ALL-DONE"),
        CRASH("echo ready$((1+1)); sleep 600");

        final String script;
        final String flag;

        Ending(String script) {
            this(script, "--timeout=5m");
        }

        Ending(String script, String flag) {
            this.script = script;
            this.flag = flag;
        }
    }

    @ParameterizedTest
    @EnumSource
    void onTheStandIn(Ending ending) {
        follow(
                ending,
                List.of("--sandbox", StandIn.REMOTE.name()),
                "test -f ~/../egress && " + StandIn.SHOW_EGRESS + " | grep -q only");
    }

    @Tag("engine")
    @ParameterizedTest
    @EnumSource(names = {"FAILED_CHECK", "CRASH"})
    void inAnIsolatedContainer(Ending ending) {
        follow(
                ending,
                List.of("--image", Lab.image(), "--isolated"),
                "! grep -q /outpost/workspace /proc/mounts && ! grep -q eth0 /proc/net/dev");
    }

    /** The probe succeeds only in a sandbox that is isolated and cut off. Setup runs it, in every sandbox that a command starts. */
    private void follow(Ending ending, List<String> sandbox, String probe) {
        List<String> first = new ArrayList<>(List.of(
                "run",
                "--egress=deny-all",
                "--setup=" + probe,
                "--verify=echo checked $((6*7)); test ! -e broken",
                ending.flag,
                "--command=if [ -e broken ]; then git add .; git commit -q --allow-empty -m Again; echo ALL-DONE; "
                        + "else touch broken; git add .; git commit -qm Broken; " + ending.script + "; fi"));
        first.addAll(sandbox);
        Cli cli = new Cli(user);
        String printed;
        try (Cli.Started owner = cli.start(first.toArray(String[]::new))) {
            if (ending == Ending.CRASH) {
                owner.awaitErr("ready2");
                owner.signal("KILL");
            }
            Cli.Outcome outcome = owner.await();
            printed = outcome.out() + outcome.err();
        }
        if (ending == Ending.CRASH) {
            printed = cli.run(commands(cli.run("runs").err()).get(0)).expect(0).out();
        }
        // Settings that would loosen every rule, if a continued job read them.
        FileTrees.write(
                user.home().resolve(".config/outpost/config.toml"),
                "sandbox = 'local'\nverify = 'true'\negress = 'open'\nsetup = []");

        assertThat(commands(printed)).as(printed).isNotEmpty().allSatisfy(command -> {
            Cli.Outcome outcome = cli.run(command);

            assertThat(outcome.err()).as(String.join(" ", command)).contains("setup", "checked 42", "test ! -e broken");
            assertThat(outcome.status()).isEqualTo(1);
            assertThat(subjects("main")).isEqualTo("first");
        });
    }

    /** All but the one that says that it skips the check. */
    private static List<String[]> commands(String printed) {
        return COMMAND.matcher(printed)
                .results()
                .map(command -> command.group().substring("outpost ".length()))
                .filter(command -> !command.contains("--no-verify"))
                .distinct()
                .map(command -> command.split(" "))
                .toList();
    }
}
