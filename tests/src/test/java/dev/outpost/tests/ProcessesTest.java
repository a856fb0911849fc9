package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.event.Event;
import dev.outpost.event.Phase;
import dev.outpost.io.Sha256;
import dev.outpost.job.Brief;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.run.Run;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProcessesTest extends Scenario {
    @ParameterizedTest
    @EnumSource(names = "ISOLATED")
    void aLargeBriefArrivesWholeWhileTheAgentPrints(Where where) {
        String brief = "{{X}} `id` $(id) \"q\" 'é' \\n\r\n".repeat(170_000);
        Result result = run(job(where, "seq 100000 >&2; sha256sum").brief(Brief.text(brief)));
        assertThat(result.text()).startsWith(Sha256.of(brief));
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource(names = {"LOCAL", "MOUNTED"})
    void aLargeBriefArrivesOnTheOtherPlacements(Where where) {
        aLargeBriefArrivesWholeWhileTheAgentPrints(where);
    }

    @ParameterizedTest
    @EnumSource(Where.class)
    void setupVariablesCopiesAndFilesReachTheSandbox(Target where) {
        user.sh(
                "printf '.env\\nconf\\n' > .gitignore; git add .; git commit -qm ignore; echo copied > .env; mkdir conf; echo deep > conf/c; echo login > ../settings.xml");
        Result result = run(job(
                        where,
                        "printf '%s|' \"$VALUE\"; cat made .env conf/c ~/.m2/settings.xml; rm made; git rm -q .gitignore; git add -A; git commit -qm All")
                .env("VALUE", "a 'b'\n$(c)")
                .setup("echo setup > made")
                .copy(".env")
                .copy("conf")
                .file(user.directory().resolve("settings.xml"), "~/.m2/settings.xml"));

        assertThat(result.text()).isEqualTo("a 'b'\n$(c)|setup\ncopied\ndeep\nlogin");
        assertThat(user.sh("git ls-files")).isEqualTo("README.md");
        assertThat(user.home().resolve(".m2/settings.xml")).doesNotExist();
    }

    @Tag("engine")
    @ParameterizedTest
    @EnumSource(names = {"DOCKER", "DOCKER_ISOLATED"})
    void setupVariablesCopiesAndFilesReachAContainer(Engine engine) {
        setupVariablesCopiesAndFilesReachTheSandbox(engine);
    }

    @Tag("engine")
    @Test
    void aFileCanBeSuppliedWhereTheContainersUserMayNotWrite() {
        user.sh("echo authority > ../ca.pem");
        assertThat(run(job(Engine.DOCKER, "cat /etc/company/ca.pem")
                                .file(user.directory().resolve("ca.pem"), "/etc/company/ca.pem"))
                        .text())
                .isEqualTo("authority");
    }

    @Test
    void onTheHostASuppliedFileNeverReplacesTheUsers() {
        failure(
                ErrorCode.UNSUPPORTED,
                job(Where.LOCAL, "true").file(user.repository().resolve("README.md"), "~/.gitconfig"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"README.md", "../home", "missing", "."})
    void onlyIgnoredFilesOfTheCheckoutCanBeCopied(String path) {
        assertThat(failure(ErrorCode.INVALID_INPUT, job(Where.LOCAL, "true").copy(path))
                        .message())
                .contains(path);
    }

    @ParameterizedTest
    @EnumSource
    void aFailedSetupStepIsShownAndTheAgentNeverStarts(Where where) {
        OutpostException failure =
                failure(ErrorCode.SETUP_FAILED, job(where, COMMIT).setup("echo no compiler; exit 1"));
        assertThat(failure.message()).contains("`echo no compiler; exit 1`", "status 1:\nno compiler");
        assertThat(user.sh("git for-each-ref --format='%(refname)'")).isEqualTo("refs/heads/main");
    }

    @Test
    void aSetupStepThatNeverExitsIsShownAtTheLimit() {
        assertThat(failure(
                                ErrorCode.TIMED_OUT,
                                job(Where.LOCAL, COMMIT)
                                        .setup("seq 41 42; sleep 600")
                                        .timeout(Duration.ofSeconds(5)))
                        .message())
                .contains("sleep 600", "41\n42");
    }

    @ParameterizedTest
    @EnumSource
    void deathBySignalIsAFailureThatKeepsTheCommits(Where where) {
        OutpostException failure = failure(ErrorCode.AGENT_FAILED, job(where, COMMIT + "; kill -9 $$"));
        assertThat(failure.message()).contains("SIGKILL");
        assertThat(kept(resultOf(failure), "new.txt")).isEqualTo("new");
    }

    @ParameterizedTest
    @EnumSource
    void aChildThatKeepsStdoutOpenDoesNotHoldTheRun(Where where) {
        assertThat(run(job(where, "sleep 600 & echo done")).text()).isEqualTo("done");
    }

    @Test
    void silenceEndsTheRunAndNoiseDoesNot() {
        Duration idle = Duration.ofSeconds(2);
        OutpostException silent = failure(
                ErrorCode.IDLE_TIMED_OUT,
                job(Where.LOCAL, "echo said; sleep 600").idleTimeout(idle));
        assertThat(resultOf(silent).text()).isEqualTo("said");
        failure(
                ErrorCode.TIMED_OUT,
                job(Where.LOCAL, "while :; do printf .; sleep 0.1; done")
                        .idleTimeout(idle)
                        .timeout(Duration.ofSeconds(6)));
    }

    @Test
    void cancellingOnTheHostKillsAGrandchildInAnotherSession() {
        Run run = startUntilReady(
                job(
                        Where.LOCAL,
                        "(setsid sh -c 'trap \"\" TERM; echo $$ > ~/pid; echo ready; while :; do echo x; sleep 0.1; done' &); sleep 600"));
        run.cancel();
        assertThat(resultOf(failure(ErrorCode.CANCELLED, run::await)).status()).isEqualTo(Status.CANCELLED);
        assertThat(user.sh("ps -o stat= -p $(cat ~/pid) | grep -v Z || true")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void interruptingTheWaitingThreadCancelsAndSavesTheWork(Where where) {
        Run run = startUntilReady(job(where, COMMIT + "; echo half > half.txt; echo ready; sleep 600"));
        Thread.currentThread().interrupt();
        OutpostException failure = failure(ErrorCode.CANCELLED, run::await);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(kept(resultOf(failure), "half.txt")).isEqualTo("half");
        assertThat(subjects("main")).isEqualTo("first");
    }

    @Test
    void secretsAreInNoRecordLogEventOrError() {
        List<String> lines = new CopyOnWriteArrayList<>();
        OutpostException failure = failure(
                ErrorCode.AGENT_FAILED,
                job(Where.LOCAL, "echo \"$DB\"; echo \"$PEM\" >&2; git commit -q --allow-empty -m \"$DB\"; exit 1")
                        .env("DB", "hunter2-hunter2")
                        .env("PEM", "first-line-of-key\nsecond-line-of-key")
                        .brief(Brief.text("Use hunter2-hunter2"))
                        .listener(event -> lines.add(event instanceof Event.Text text ? text.text() : "")));
        assertThat(lines).contains("***");
        assertThat(failure.getMessage()).contains("***").doesNotContain("of-key");
        assertThat(user.sh("cat ../state/runs/*/*")).contains("***").doesNotContain("hunter2", "of-key");
    }

    @Test
    void aListenerHearsThePhasesInOrderAndCannotFailTheRun() {
        List<Phase> phases = new CopyOnWriteArrayList<>();
        run(job(Where.LOCAL, COMMIT).setup("true").listener(event -> {
            if (event instanceof Event.PhaseStarted started) {
                phases.add(started.phase());
                throw new IllegalStateException("a listener's own fault");
            }
        }));
        assertThat(phases)
                .containsExactly(
                        Phase.STARTING, Phase.SETUP, Phase.AGENT, Phase.COLLECTING, Phase.LANDING, Phase.CLOSING);
    }
}
