package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.agent.claude.ClaudeCode;
import dev.outpost.io.FileTrees;
import dev.outpost.job.Brief;
import dev.outpost.job.Cache;
import dev.outpost.job.Job;
import dev.outpost.result.Result;
import dev.outpost.run.Delivery;
import dev.outpost.run.Run;
import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import dev.outpost.testkit.model.Gate;
import dev.outpost.testkit.model.ScriptedModel;
import dev.outpost.testkit.model.Step;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to the sandbox that has no engine. */
@Tag("engine")
class BubblewrapTest extends Scenario {
    private static final Target HERE = Bubblewrap.TARGET;

    @Test
    void nothingOfTheUsersIsInReachAndOnlyItsOwnFoldersAreWritable() throws IOException {
        user.environment().put("HOST_SECRET", "of-the-host");
        user.sh("echo key > ~/key; git init -q ../other");
        try (ServerSocketChannel agent = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            agent.bind(UnixDomainSocketAddress.of(user.directory().resolve("socket")));

            Result result = run(job(HERE, """
     for path in $USERS/home $USERS/other $USERS/socket $USERS/state $USERS/repo/README.md $USERS/repo/.git/config /run /etc/shadow /etc/ssh; do
       if [ -e $path ]; then echo sees $path; fi
     done
     for folder in / /usr /usr/bin /etc /opt $USERS/repo/.git/objects /tmp ~ .; do
       if touch $folder/probe 2>/dev/null; then rm $folder/probe; echo writes $folder; fi
     done
     if grep -qs 'of-the-[h]ost' /proc/[0-9]*/environ; then echo has the variable; fi
     if grep -qs 'surefir[e]' /proc/[0-9]*/cmdline; then echo sees the test; fi
     if unshare --user true 2>/dev/null; then echo makes namespaces; fi
     kill -9 1; grep CapEff /proc/self/status | cut -f 2
     """).env("USERS", user.directory().toString()));

            assertThat(result.text().lines())
                    .containsExactly("writes /tmp", "writes /outpost/home", "writes .", "0000000000000000");
        }
    }

    @Test
    void aToolUnderTheHomeIsShownReadOnlyWithoutWhatLiesBesideIt() {
        user.sh("""
    cd ~; mkdir -p .sdkman/candidates/build/1/bin .sdkman/candidates/build/1/lib .sdkman/candidates/build/1/conf .sdkman/etc .local/bin .local/lib
    ln -s 1 .sdkman/candidates/build/current; cd .sdkman/candidates/build/1
    printf '#!/bin/sh\\ncd "$(dirname "$(readlink -f "$0")")/.."; cat lib/says conf/settings.xml; echo; touch lib/x 2>/dev/null || echo read-only\\n' > bin/build
    echo built > lib/says; echo password > conf/settings.xml; cd ~
    printf '#!/bin/sh\\necho single\\n' > .local/bin/single
    chmod +x .sdkman/candidates/build/1/bin/build .local/bin/single; touch .sdkman/etc/secret .local/lib/secret .local/bin/secret
    """);
        user.environment()
                .merge(
                        "PATH",
                        user.home() + "/.sdkman/candidates/build/current/bin:" + user.home() + "/.local/bin",
                        (path, first) -> first + ":" + path);

        Cli.Outcome shown = outpost(
                HERE,
                "--json",
                "--tool=build",
                "--tool=single",
                "--command=build; single; find " + user.home() + " -name secret");

        assertThat(shown.expect(0).json().path("text").asString().lines())
                .containsExactly("built", "<settings/>", "read-only", "single");
        assertThat(outpost(HERE, "--command=single").expect(1).err()).contains("--tool single");
        assertThat(outpost(HERE, "--tool=~/", "--command=true").expect(2).err()).contains("holds your home");
        FileTrees.write(user.repository().resolve("outpost.toml"), "bubblewrap.tools = ['~/.local']");
        assertThat(outpost(HERE, "--command=true").expect(2).err()).contains("may not set 'tools'");
    }

    @Test
    void whereUserNamespacesAreOffItSaysHowToTurnThemOnAndRunsNothing() {
        Tripwire.before(
                user,
                "bwrap",
                "*",
                "exec unshare -Ur sh -c 'echo 0 > /proc/sys/user/max_user_namespaces; exec bwrap \"$@\"' sh \"$@\"");

        assertThat(outpost(HERE, "--command=touch " + user.home() + "/ran")
                        .expect(3)
                        .err())
                .contains("user namespaces", "sysctl user.max_user_namespaces");
        assertThat(user.home().resolve("ran")).doesNotExist();
    }

    @Test
    void theSignalsThatItsCallerIgnoresReachTheAgent() {
        new Cli(user).install();
        String ignoring = "sed -i 's/DEFAULT/IGNORE/' ../installed/outpost; ";
        assertThat(user.sh(ignoring + "outpost run --sandbox bubblewrap --command 'grep SigIgn /proc/self/status'"))
                .containsPattern("SigIgn:.*0000\n");
    }

    @Test
    void aMissingDockerNamesIt() {
        String real = user.environment()
                .put("DOCKER_HOST", "unix://" + user.directory().resolve("none"));

        assertThat(cli("run", "--command=true").expect(3).err()).contains("--sandbox bubblewrap");
        user.environment().put("DOCKER_HOST", real);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theWorkOfAKilledOwnerIsRecoveredEvenIfItsSandboxHasStopped(boolean stopped) {
        try (Cli.Started owner = new Cli(user)
                .start(
                        "run",
                        "--sandbox=bubblewrap",
                        "--command=" + COMMIT + "; echo left > left; echo at work; sleep 600")) {
            owner.awaitErr("at work");
            if (stopped) {
                owner.killWithChildren();
            } else {
                owner.signal("KILL");
            }
        }

        Result recovered = runs().recover(runs().list().get(0).id());

        assertThat(kept(recovered, "new.txt") + kept(recovered, "left")).isEqualTo("newleft");
    }

    @Test
    void cachesAndPreparedEnvironmentsAreOverlaysOrElseSent() {
        user.sh("echo deps > .gitignore; git add .; git commit -qm Ignore");
        Function<String, Job.Builder> job = script -> job(HERE, script)
                .cache(Cache.of("tool", "~/tool"))
                .prepare("mkdir deps; head -c 20000000 /dev/zero > deps/large");
        String look =
                "echo $(cat deps/large ~/tool/* | wc -c) $(grep -c ' /outpost.* overlay ' /proc/mounts); rm deps/large; echo > ~/tool/$$-$(date +%N)";
        run(job.apply("head -c 20000000 /dev/zero > ~/tool/large"));

        assertThat(run(job.apply(look)).text()).isEqualTo("40000000 2");
        Tripwire.before(
                user,
                "bwrap",
                "*",
                "if grep -qa -e --overlay arguments; then echo 'bwrap: Unknown option --overlay-src'; exit 1; fi");
        assertThat(run(job.apply(look)).text()).isEqualTo("40000001 0");

        cli("cache", "clear").expect(0);
        assertThat(user.state().resolve("providers/bubblewrap/volumes")).isEmptyDirectory();
    }

    @Test
    void theRealClaudeCodeIsSteered() throws InterruptedException {
        user.environment().merge("PATH", Lab.hostTools() + "/bin", (path, first) -> first + ":" + path);
        user.environment().put("ANTHROPIC_API_KEY", "fake-key-1234");
        Gate gate = Gate.closed();
        try (ScriptedModel model = ScriptedModel.start(Step.run(COMMIT).heldBy(gate), Step.say("Done."))) {
            Run run = user.outpost()
                    .start(job(HERE, "true")
                            .agent(ClaudeCode.create().withBaseUrl(model.anthropicUrl()))
                            .brief(Brief.text("Work."))
                            .build());
            gate.awaitRequest(Duration.ofMinutes(2));
            assertThat(run.steer("Mind the gap.")).isEqualTo(Delivery.LIVE);
            gate.open();

            assertThat(run.await().commits()).hasSize(1);
            assertThat(model.requests().get(1).body()).contains("Mind the gap.");
        }
    }
}
