package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.result.Commit;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.run.Run;
import dev.outpost.run.Runs;
import dev.outpost.support.Cli;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The owner is killed with SIGKILL at each step of the lifecycle, and another process recovers the run. */
class CrashTest extends Scenario {
    private static final String WORK = COMMIT + "; echo half > half.txt";

    /** Stands for {@link Target#client}. */
    private static final String CLIENT = "client";

    /** What exists by the time of the crash. */
    enum Reached {
        NOTHING,
        WORK,
        LANDING
    }

    enum Crash {
        PINNING(Reached.NOTHING, "git", "update-ref*", 1, true),
        CREATING(Reached.NOTHING, CLIENT, "run*", 1, true),
        FILLING(Reached.NOTHING, CLIENT, "exec*", 1, true),
        SETUP(Reached.NOTHING),
        AGENT(Reached.WORK),
        RECEIVING(Reached.WORK, "git", "index-pack*", 1, true),
        STORING(Reached.WORK, "git", "update-ref*", 2, false),
        BEFORE_THE_MOVE(Reached.LANDING, "git", "'merge -q'*|'update-ref --no-deref'*", 1, false),
        DURING_THE_MOVE(Reached.LANDING, "git", "'merge -q'*|'update-ref --no-deref'*", 1, true),
        REMOVING(Reached.LANDING, CLIENT, "rm*", 1, false),
        TIDYING(Reached.LANDING, "git", "'update-ref --stdin'", 3, false);

        final Reached reached;
        final String program;
        final String pattern;
        final int call;
        final boolean proceed;

        Crash(Reached reached) {
            this(reached, "", "", 0, false);
        }

        Crash(Reached reached, String program, String pattern, int call, boolean proceed) {
            this.reached = reached;
            this.program = program;
            this.pattern = pattern;
            this.call = call;
            this.proceed = proceed;
        }
    }

    /** Each step once, on one placement or another. */
    static Stream<Arguments> crashes() {
        Set<Crash> remote = EnumSet.of(Crash.FILLING, Crash.AGENT, Crash.RECEIVING, Crash.REMOVING);
        return Stream.concat(
                Stream.of(Crash.values())
                        .map(crash -> Arguments.of(
                                remote.contains(crash) ? Where.ISOLATED : Where.MOUNTED, "integrate", crash)),
                Stream.of(
                        Arguments.of(Where.MOUNTED, "current", Crash.AGENT),
                        Arguments.of(Where.MOUNTED, "current", Crash.DURING_THE_MOVE),
                        Arguments.of(Where.LOCAL, "integrate", Crash.AGENT)));
    }

    static Stream<Arguments> allCrashes() {
        return Stream.of(
                        Stream.of(Crash.values()).map(crash -> Arguments.of(Where.MOUNTED, "integrate", crash)),
                        Stream.of(Crash.values()).map(crash -> Arguments.of(Where.ISOLATED, "integrate", crash)),
                        Stream.of(Crash.AGENT, Crash.BEFORE_THE_MOVE, Crash.DURING_THE_MOVE)
                                .map(crash -> Arguments.of(Where.MOUNTED, "current", crash)),
                        Stream.of(Crash.SETUP, Crash.AGENT, Crash.DURING_THE_MOVE)
                                .map(crash -> Arguments.of(Where.LOCAL, "integrate", crash)))
                .flatMap(some -> some);
    }

    @ParameterizedTest
    @MethodSource("crashes")
    void recoveryLeavesAllWorkReachableAndTheCheckoutConsistent(Target chosen, String mode, Crash crash) {
        Target where = crash.program.equals(CLIENT) ? Where.withClient(chosen) : chosen;
        user.sh("echo mine >> README.md");
        String wait = "; echo ready$((1+1)); sleep 600";
        String[] command = arguments(
                where,
                "--branch-mode=" + mode,
                "--setup=true" + (crash == Crash.SETUP ? wait : ""),
                "--command=" + WORK + (crash == Crash.AGENT ? wait : ""));
        if (crash == Crash.REMOVING) {
            // A check keeps the sandbox until the work has landed.
            command = Stream.concat(Stream.of(command), Stream.of("--verify=true"))
                    .toArray(String[]::new);
        }
        if (!crash.program.isEmpty()) {
            Tripwire.set(
                    user,
                    crash.program.equals(CLIENT) ? where.client() : crash.program,
                    crash.pattern,
                    crash.call,
                    crash.proceed);
        }
        try (Cli.Started owner = new Cli(user).start(command)) {
            if (crash.program.isEmpty()) {
                owner.awaitErr("ready2");
                owner.signal("KILL");
            }
            owner.await().expect(137);
        }

        Runs runs = user.outpost().runs();
        assertThat(runs.needingRecovery()).extracting(Result::status).containsExactly(Status.ABANDONED);
        String id = runs.list().get(0).id();
        if (crash == Crash.SETUP) {
            assertThat(user.state().resolve("runs/" + id + "/record.json"))
                    .as("recovery would wait for the setup step, as for a sandbox that is still being made")
                    .content()
                    .containsIgnoringCase("\"acquired\"");
        }
        Result run = runs.recover(id);

        assertThat(runs.needingRecovery()).isEmpty();
        assertThat(subjects("main")).isEqualTo(crash.reached == Reached.LANDING ? "Add new,first" : "first");
        assertThat(run.status()).isEqualTo(crash.reached == Reached.LANDING ? Status.SUCCEEDED : Status.ABANDONED);
        if (crash.reached == Reached.NOTHING) {
            assertThat(user.sh("git for-each-ref --format='%(refname)'")).isEqualTo("refs/heads/main");
        } else {
            assertThat(run.commits()).extracting(Commit::subject).containsExactly("Add new");
            boolean inTheCheckout = mode.equals("current") && crash.reached == Reached.LANDING;
            assertThat(
                            inTheCheckout
                                    ? user.sh("cat half.txt new.txt")
                                    : kept(run, "half.txt") + "\n" + kept(run, "new.txt"))
                    .isEqualTo("half\nnew");
        }
        assertThat(user.sh("git fsck --no-dangling; git status --porcelain -uno; tail -1 README.md"))
                .isEqualTo(" M README.md\nmine");
        assertThat(user.sh("find .git -name '*.lock' -o -name 'tmp_*'")).isEmpty();
    }

    @Tag("full")
    @ParameterizedTest
    @MethodSource("allCrashes")
    void recoveryWorksAfterEveryStepOnEveryPlacement(Where where, String mode, Crash crash) {
        recoveryLeavesAllWorkReachableAndTheCheckoutConsistent(where, mode, crash);
    }

    @Tag("engine")
    @ParameterizedTest
    @CsvSource({
        "DOCKER, CREATING",
        "DOCKER, AGENT",
        "DOCKER_ISOLATED, AGENT",
        "DOCKER_ISOLATED, REMOVING",
        "PODMAN, AGENT"
    })
    void recoveryFindsAndRemovesARealContainer(Engine engine, Crash crash) {
        recoveryLeavesAllWorkReachableAndTheCheckoutConsistent(engine, "integrate", crash);
    }

    @ParameterizedTest
    @EnumSource(
            value = Where.class,
            names = {"MOUNTED", "ISOLATED"})
    void workSurvivesACrashWhileItsSandboxGoesBesideTheLanding(Target chosen) {
        Target where = Where.withClient(chosen);
        Tripwire.set(user, where.client(), "rm*", 1, true);
        new Cli(user).inChild().run(arguments(where, "--command=" + WORK)).expect(137);

        Runs runs = user.outpost().runs();
        Result run = runs.recover(runs.list().get(0).id());
        assertThat(kept(run, "half.txt") + kept(run, "new.txt")).isEqualTo("halfnew");

        if (run.status() == Status.ABANDONED) {
            runs.land(run.id());
        }
        assertThat(subjects("main")).isEqualTo("Add new,first");
    }

    @Tag("engine")
    @ParameterizedTest
    @EnumSource(names = {"DOCKER", "DOCKER_ISOLATED"})
    void workSurvivesACrashWhileTheEngineRemovesItsContainer(Engine engine) {
        workSurvivesACrashWhileItsSandboxGoesBesideTheLanding(engine);
    }

    @Tag("engine")
    @ParameterizedTest
    @ValueSource(strings = {";", "&"})
    void recoveryReadsTheWorkspaceOfAContainerThatIsRemovedAfterItWasFound(String thenOrMeanwhile) {
        abandon(Engine.DOCKER, "--command=" + WORK + "; echo ready$((1+1)); sleep 600");
        String id = user.outpost().runs().list().get(0).id();
        user.sh("docker kill outpost-" + id);
        Tripwire.before(user, "docker", "start*", "docker rm --force \"$2\" >/dev/null 2>&1 " + thenOrMeanwhile);

        assertThat(kept(user.outpost().runs().recover(id), "half.txt")).isEqualTo("half");
    }

    @Tag("engine")
    @Test
    void recoveryEndsOnlyWhenARemovalThatWasUnderWayHasFinished() {
        abandon(Engine.DOCKER, "--command=" + WORK + "; echo ready$((1+1)); sleep 600");
        Tripwire.before(user, "docker", "rm*", """
            mkdir "$0.answered" 2>/dev/null && echo "removal of container $4 is already in progress" >&2 && exit 1
            """);

        runs().recover(runs().list().get(0).id());

        assertThat(sandboxes()).isEmpty();
    }

    @Tag("engine")
    @Test
    void recoveryFetchesTheWorkOfAPausedContainer() {
        abandon(Engine.DOCKER_ISOLATED, "--command=" + WORK + "; echo ready$((1+1)); sleep 600");
        String id = runs().list().get(0).id();
        user.sh("docker pause outpost-" + id);

        assertThat(kept(runs().recover(id), "half.txt")).isEqualTo("half");
    }

    @Tag("engine")
    @Test
    void anOwnerFetchesTheWorkOfAPausedContainerWhenItIsCancelled() {
        Run run = startUntilReady(job(Engine.DOCKER_ISOLATED, WORK + "; echo ready; sleep 600"));
        user.sh("docker pause outpost-" + run.id());

        run.cancel();

        assertThat(kept(resultOf(failure(ErrorCode.CANCELLED, run::await)), "half.txt"))
                .isEqualTo("half");
    }

    @Test
    void recoveringOneOwnersRunLeavesALiveRunAlone() {
        Run live = startUntilReady(
                job(Where.MOUNTED, "echo ready; until [ -e go ]; do sleep 0.05; done; rm go; " + COMMIT));
        abandon(Where.MOUNTED, "--command=echo dead > dead.txt; echo ready$((1+1)); sleep 600");

        Runs runs = user.outpost().runs();
        failure(ErrorCode.BUSY, () -> runs.recover(live.id()));
        assertThat(kept(runs.recover(runs.needingRecovery().get(0).id()), "dead.txt"))
                .isEqualTo("dead");

        assertThat(sandboxes()).containsExactly("outpost-" + live.id());
        user.sh("touch ../state/workspaces/" + live.id() + "/tree/go");
        assertThat(live.await().integratedInto()).contains("main");
    }

    @Tag("engine")
    @Tag("full")
    @Test
    void anAbandonedSandboxStopsAtItsLimitAndKeepsItsDisk() {
        abandon(Engine.DOCKER_ISOLATED, "--timeout=20s", "--command=" + WORK + "; echo ready$((1+1)); sleep 600");
        String id = user.outpost().runs().list().get(0).id();

        user.sh("docker wait outpost-" + id);

        assertThat(kept(user.outpost().runs().recover(id), "half.txt")).isEqualTo("half");
    }

    private void abandon(Target where, String... flags) {
        try (Cli.Started owner = new Cli(user).start(arguments(where, flags))) {
            owner.awaitErr("ready2");
            owner.signal("KILL");
            owner.await().expect(137);
        }
    }

    private static String[] arguments(Target where, String... flags) {
        List<String> all = new ArrayList<>(List.of("run"));
        all.addAll(where.flags());
        all.addAll(List.of(flags));
        if (all.stream().noneMatch(flag -> flag.startsWith("--branch-mode"))) {
            all.add("--branch-mode=integrate");
        }
        return all.toArray(String[]::new);
    }
}
