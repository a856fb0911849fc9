package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.Json;
import dev.outpost.io.Program;
import dev.outpost.io.Scripts;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Status;
import dev.outpost.support.Await;
import dev.outpost.support.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Runs and groups whose owner is a process of its own. */
class DetachTest extends Scenario {
    private static final String UNTIL_GO = "while [ ! -e ~/go ]; do sleep 0.1; done; ";
    private static final String ADD = "name=$(cat); touch $name; git add $name; git commit -qm $name";

    private String detach(String script, String... flags) {
        return local(
                        script,
                        Stream.concat(Stream.of("--detach"), Stream.of(flags)).toArray(String[]::new))
                .expect(0)
                .out()
                .strip();
    }

    @Tag("engine")
    @Test
    void aDetachedRunReturnsBeforeItsSandboxIsUpAndLandsAfterItsCallersGroupIsKilled() throws IOException {
        Tripwire.before(user, "docker", "'run --detach'*", "while [ ! -e ~/go ]; do sleep 0.1; done");
        new Cli(user).install();
        String script = "outpost run --detach " + String.join(" ", Engine.DOCKER.flags()) + " --command "
                + Scripts.quote(COMMIT) + " > ../id; touch ../returned; sleep 600";
        Process caller = new Program(user.environment(), List.of("sh", "-ec", script))
                .in(user.repository())
                .start();
        Await.until(
                "the call has returned", () -> Files.exists(user.directory().resolve("returned")) || !caller.isAlive());
        assertThat(sandboxes()).isEmpty();

        user.sh("kill -s KILL -- -" + caller.pid() + "; touch ~/go");

        cli("wait", user.sh("cat ../id")).expect(0);
        assertThat(subjects("main")).isEqualTo("Add new,first");
    }

    @Tag("engine")
    @Test
    void aMissingImageIsFoundInTheForeground() {
        assertThat(cli("run", "--detach", "--image=outpost-agent-none", "--command=true")
                        .expect(3)
                        .err())
                .contains("has no image");
        assertThat(runs().list()).isEmpty();
    }

    @Test
    void whatARunWouldRefuseFailsInTheForegroundAndRecordsNothing() {
        assertThat(cli(
                                "run",
                                "--detach",
                                "Hello",
                                "--sandbox",
                                Where.MOUNTED.provider().name())
                        .expect(3)
                        .err())
                .contains("has no credential");
        assertThat(failure(
                                ErrorCode.UNSUPPORTED,
                                () -> user.outpost()
                                        .detach(job(Where.LOCAL, "true")
                                                .agent(new Spender("true"))
                                                .build()))
                        .message())
                .contains("Java object");
        assertThat(runs().list()).isEmpty();
    }

    @Test
    void aSecretReachesTheAgentAndNoFileOrCommandLineAndWaitHasTheRunsStatus() {
        String secret = "s3cr3t-" + UUID.randomUUID();
        String id = detach(UNTIL_GO + "printf %s \"$API_TOKEN\" | cksum; exit 7", "--env=API_TOKEN=" + secret);

        assertThat(cli("wait", id, "--timeout=200ms").expect(124).err()).contains("Nothing was cancelled");
        long owner = ownerOf(id).pid();
        assertThat(user.sh("cat /proc/" + owner + "/cmdline /proc/" + owner + "/environ"))
                .contains("DetachedOwner")
                .doesNotContain(secret);
        assertThat(user.sh("grep -rl s3cr3t- .. || :; touch ~/go")).isEmpty();

        JsonNode ended = cli("wait", "last", "--json").expect(1).json();
        assertThat(ended.at("/0/text").asString()).isEqualTo(user.sh("printf %s " + secret + " | cksum"));
        Await.until("the owner has exited", () -> ProcessHandle.of(owner).isEmpty());
    }

    @Test
    void queuedRunsShareAnOwnerWhichSavesThemAllWhenItIsToldToEnd() {
        settings("max-running = 1");
        String first = detach("touch half ~/began; " + UNTIL_GO + "git add half; git commit -qm half", "--name=first");
        String second = detach("test $A = b; " + ADD, "second", "--env=A=b");
        assertThat(detach("touch half ~/began; " + UNTIL_GO + "git add half; git commit -qm half", "--name=first"))
                .isEqualTo(first);
        ProcessHandle owner = ownerOf(first);
        assertThat(ownerOf(second)).isEqualTo(owner);
        Await.until("the agent has begun", () -> Files.exists(user.home().resolve("began")));

        // As at a reboot, the signal reaches every process at once.
        user.sh(Stream.concat(owner.descendants(), Stream.of(owner))
                .map(each -> " " + each.pid())
                .collect(Collectors.joining("", "kill", " || :")));

        assertThat(cli("wait", first, second).expect(1).out()).contains("outpost recover --all --resume");

        user.sh("touch ~/go");
        cli("recover", "--all", "--resume").expect(0);
        assertThat(subjects("main")).isEqualTo("second,half,first");
        cli("wait", "first", second).expect(0);
    }

    @Test
    void aDetachedBatchTakesMoreBriefsAndGoesOnAfterACrashWithAllButACancelledOne() {
        user.sh("cd ..; for name in one two three; do echo $name > $name.md; done");
        Function<String, Cli.Outcome> batch = file -> cli(
                "batch",
                "../one.md",
                file,
                "--detach",
                "--name=night",
                "--sandbox=local",
                "--parallel=1",
                "--command=touch ~/began; " + UNTIL_GO + ADD);
        assertThat(batch.apply("../two.md").expect(0).out()).isEqualTo("night\n");
        Await.until("the agent has begun", () -> Files.exists(user.home().resolve("began")));
        batch.apply("../three.md").expect(0);
        assertThat(cli("show", "night").expect(0).out())
                .containsSubsequence("running", "Under way: 3", "one.md", "two.md", "three.md");

        user.sh("rm ~/began");
        cli("cancel", "last").expect(0);
        Await.until("the next agent has begun", () -> Files.exists(user.home().resolve("began")));

        ownerOf(runs().get("last").id()).destroyForcibly();

        assertThat(cli("wait", "night").expect(1).out()).contains("abandoned", "outpost recover --all --resume");
        cli("recover", "--all").expect(0);
        user.sh("touch ~/go; rm ../*.md");
        cli("recover", "--all", "--resume", "--detach").expect(0);
        assertThat(cli("wait", "night").expect(1).out())
                .containsSubsequence("Landed: 2", "Needs you: 1", "one.md", "cancelled");
        assertThat(subjects("main")).isEqualTo("three,two,first");
    }

    @Test
    void aCallThatJoinsARunByItsNameDoesNotCancelItAndItsFirstIdOutlastsARestart() {
        String[] named = {"run", "--sandbox=local", "--name=n", "--command=echo ready; sleep 600"};
        String first = cli(Stream.concat(Stream.of(named), Stream.of("--detach"))
                        .toArray(String[]::new))
                .expect(0)
                .out()
                .strip();
        try (Cli.Started joined = new Cli(user).start(named)) {
            joined.awaitErr("ready");
            joined.signal("HUP");
            assertThat(joined.await().err()).contains("The work goes on");
        }
        assertThat(runs().get(first).status()).isEqualTo(Status.RUNNING);

        ownerOf(first).destroyForcibly();
        awaitStatus(first, Status.ABANDONED);
        cli("recover", "--all", "--resume", "--detach").expect(0);

        assertThat(runs().cancel(first).resumes()).contains(first);
        cli("wait", first).expect(130);
    }

    @Test
    void aDetachedSpeculationIsCancelledByTheNameThatWasMadeUpForIt() {
        String name = cli(
                        "speculate",
                        "--detach",
                        "--sandbox=local",
                        "--verify=true",
                        "--command=touch ~/began half; sleep 600",
                        "--label=slow")
                .expect(0)
                .out()
                .strip();
        Await.until("the agent has begun", () -> Files.exists(user.home().resolve("began")));

        JsonNode cancelled = cli("cancel", name, "--json").expect(0).json();

        assertThat(name).startsWith("speculation-");
        assertThat(cancelled.at("/candidates/0/label").asString()).isEqualTo("slow");
        assertThat(cancelled.at("/candidates/0/keptUncommitted").asBoolean()).isTrue();
        cli("wait", name).expect(130);
        assertThat(cli("recover", "--all", "--resume").expect(0).out()).contains("Nothing is left");
    }

    @Test
    void theNotifyCommandGetsTheEndedRunAtHomeAndMayActOnIt() {
        new Cli(user).install();

        local(COMMIT, "--branch=topic", "--notify=cat > told.json; outpost land topic")
                .expect(0);

        JsonNode told = Json.MAPPER.readTree(user.sh("cat ~/told.json"));
        assertThat(told.path("status").asString()).isEqualTo("succeeded");
        assertThat(subjects("main")).isEqualTo("Add new,first");
    }

    @Test
    void aNotifyCommandThatFailsIsANoteAndARepositoryCannotSetOne() {
        assertThat(local("exit 3", "--notify=echo no route >&2; exit 9")
                        .expect(1)
                        .err())
                .contains("The notify command exited with status 9");
        assertThat(runs().get("last").notes()).anyMatch(note -> note.contains("no route"));

        user.sh("echo 'notify = \"touch owned\"' > outpost.toml");
        assertThat(local("true").expect(2).err()).contains("may not set 'notify'");
    }
}
