package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.outpost.job.BranchMode;
import dev.outpost.job.Job;
import dev.outpost.job.SandboxOptions;
import dev.outpost.result.Commit;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Run;
import dev.outpost.run.Sandbox;
import dev.outpost.support.Await;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RemoteTest extends Scenario {
    private Job.Builder isolated(String script) {
        return job(Where.ISOLATED, script);
    }

    @Test
    void theDefaultIsIntegrateAndCurrentIsRefused() {
        assertThat(SandboxOptions.builder()
                        .sandboxProvider(Where.ISOLATED.provider())
                        .build()
                        .branchMode()
                        .kind())
                .isEqualTo(BranchMode.Kind.INTEGRATE);
        assertThat(failure(ErrorCode.UNSUPPORTED, current(Where.ISOLATED, COMMIT))
                        .result())
                .isEmpty();
    }

    @Test
    void otherBranchesHooksCredentialsAndPendingFilesNeverGoUp() {
        String secret = user.sh("""
                git switch -qc private; echo classified > s.txt; git add .; git commit -qm P; git rev-parse HEAD:s.txt; git switch -q main
                git config http.extraHeader classified; mkdir -p .git/hooks; echo classified > .git/hooks/pre-commit; echo classified > loose.txt
                """);
        Result result =
                run(isolated("git cat-file -e " + secret + " && echo object; grep -rl classified ~/.. || echo none"));
        assertThat(result.text()).isEqualTo("none");
    }

    @Test
    void aDepthSendsOnlyTheNewestCommitsAndTheirTags() {
        user.sh(
                "git tag old; for n in 1 2 3; do echo $n > n; git add n; git commit -qm $n; done; git tag -a -m v new HEAD~1; git repack -adbq");
        Result result = run(isolated("git rev-list --count HEAD; git tag; git fsck >&2; " + COMMIT)
                .depth(2));
        assertThat(result.text()).isEqualTo("2\nnew");
        assertThat(user.sh("git fsck --no-dangling; git rev-parse --is-shallow-repository; git rev-list --count HEAD"))
                .isEqualTo("false\n5");
    }

    @Test
    void uncommittedChangesGoUpOnRequestAndLandWhereTheAgentCommitsThemUnchanged() {
        user.sh("echo pending >> README.md; echo mine > mine.txt");
        Result result = run(
                isolated("git status --porcelain; git add README.md; " + COMMIT).includeUncommitted(true));
        assertThat(result.text()).isEqualTo(" M README.md\n?? mine.txt");
        assertThat(user.sh("git status --porcelain; git show HEAD:README.md | tail -1"))
                .isEqualTo("?? mine.txt\npending");
    }

    @Test
    void damagedAndCutTransfersAreRetried() {
        Tap tap = new Tap();
        tap.damagedUploads.set(1);
        tap.damagedPacks.set(1);
        tap.cutPacks.set(1);
        run(isolated(COMMIT).sandboxProvider(tap.on(Where.ISOLATED.provider())));
        assertThat(List.of(tap.damagedUploads.get(), tap.damagedPacks.get(), tap.cutPacks.get()))
                .containsOnly(0);
        assertThat(user.sh("git fsck; cat new.txt")).isEqualTo("new");
    }

    @ParameterizedTest
    @EnumSource(value = Where.class, names = "ISOLATED")
    void aSandboxWhoseWorkCannotBeFetchedIsKeptAndNothingChangesOnTheHost(Target where) {
        String objects = "find .git/objects -type f | sort; git rev-parse main";
        String before = user.sh(objects);
        Tap tap = new Tap();
        tap.cutPacks.set(100);
        OutpostException failure =
                failure(ErrorCode.TRANSFER_FAILED, job(where, COMMIT).sandboxProvider(tap.on(where.provider())));
        String id = resultOf(failure).id();

        assertThat(failure.advice().forCommandLine()).contains("outpost recover " + id);
        assertThat(user.sh(objects)).isEqualTo(before);
        assertThat(sandboxes()).hasSize(1);
        assertThat(user.outpost().runs().needingRecovery())
                .extracting(Result::id)
                .containsExactly(id);

        if (where instanceof Engine) {
            user.sh(where.client() + " stop outpost-" + id);
        }
        assertThat(kept(user.outpost().runs().recover(id), "new.txt")).isEqualTo("new");
        assertThat(user.outpost().runs().needingRecovery()).isEmpty();
    }

    @Tag("engine")
    @ParameterizedTest
    @EnumSource(names = {"DOCKER_ISOLATED"})
    void workIsFetchedLaterFromAContainerThatHasStopped(Engine engine) {
        aSandboxWhoseWorkCannotBeFetchedIsKeptAndNothingChangesOnTheHost(engine);
    }

    @ParameterizedTest
    @EnumSource(value = Where.class, names = "ISOLATED")
    void aSandboxThatVanishesLeavesItsLastCheckpoint(Target where) {
        Run run = startUntilReady(job(where, COMMIT + "; echo half > half.txt; echo ready; sleep 600")
                .checkpointInterval(Duration.ofMillis(300)));
        Await.until(
                "a checkpoint has the file",
                () -> user.sh("git show refs/outpost/runs/" + run.id() + "/work:half.txt 2>/dev/null || true")
                        .equals("half"));
        removeSandbox(where, run.id());

        Result result = resultOf(catchThrowableOfType(OutpostException.class, run::await));
        assertThat(result.commits()).extracting(Commit::subject).containsExactly("Add new");
        assertThat(kept(result, "half.txt")).isEqualTo("half");
        assertThat(result.notes()).anySatisfy(note -> assertThat(note).contains("last checkpoint"));
    }

    @Tag("engine")
    @ParameterizedTest
    @EnumSource(names = {"DOCKER_ISOLATED"})
    void aContainerThatVanishesLeavesItsLastCheckpoint(Engine engine) {
        aSandboxThatVanishesLeavesItsLastCheckpoint(engine);
    }

    @ParameterizedTest
    @EnumSource(value = Where.class, names = "MOUNTED")
    void aMountedWorkspaceOutlivesItsSandbox(Target where) {
        Run run = startUntilReady(job(where, COMMIT + "; echo half > half.txt; echo ready; sleep 600"));
        removeSandbox(where, run.id());
        assertThat(kept(resultOf(catchThrowableOfType(OutpostException.class, run::await)), "half.txt"))
                .isEqualTo("half");
    }

    @Tag("engine")
    @ParameterizedTest
    @EnumSource(names = {"DOCKER"})
    void aMountedWorkspaceOutlivesItsContainer(Engine engine) {
        aMountedWorkspaceOutlivesItsSandbox(engine);
    }

    @Test
    void aMountedWorkspaceIsKeptUntilItsPackHasPassed() {
        Tap tap = new Tap();
        tap.damagedPacks.set(1);
        run(job(Where.MOUNTED, COMMIT).sandboxProvider(tap.on(Where.MOUNTED.provider())));
        assertThat(tap.damagedPacks).hasValue(0);
        assertThat(subjects("main")).isEqualTo("Add new,first");

        tap.cutPacks.set(100);
        Result failed = resultOf(failure(
                ErrorCode.TRANSFER_FAILED,
                job(Where.MOUNTED, "seq 1000 > uncommitted").sandboxProvider(tap.on(Where.MOUNTED.provider()))));
        assertThat(kept(user.outpost().runs().recover(failed.id()), "uncommitted"))
                .endsWith("\n1000");
    }

    @Test
    void aSecondTurnTransfersOnlyItsOwnChange() {
        Tap tap = new Tap();
        try (Sandbox sandbox = user.outpost()
                .open(isolated("true")
                        .sandboxProvider(tap.on(Where.ISOLATED.provider()))
                        .build()
                        .options())) {
            sandbox.dispatch(isolated(
                            "for f in big loose; do head -c 5000000 /dev/urandom > $f; done; git add big; git commit -qm Big")
                    .build()
                    .task());
            assertThat(tap.bytesDown.getAndSet(0)).isGreaterThan(10_000_000);
            sandbox.dispatch(isolated(COMMIT).build().task());
            assertThat(tap.bytesDown.get()).isBetween(200L, 2000L);
            sandbox.integrate();
        }
        assertThat(subjects("main")).isEqualTo("Add new,Big,first");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void randomHistoriesRoundTripWithIdenticalIds(long seed) {
        Random random = new Random(seed);
        user.sh(RandomHistory.commits(random, "host"));
        String log = "git log --topo-order --format='%H %T %P'";
        Result result = run(isolated("{\n" + RandomHistory.commits(random, "agent") + RandomHistory.changes(random)
                + "} >&2\n" + "GIT_INDEX_FILE=~/all git add -A; GIT_INDEX_FILE=~/all git write-tree; " + log));

        String work = result.recoveryRef().orElse("HEAD");
        assertThat(user.sh("git rev-parse " + work + "^{tree}; " + log)).isEqualTo(result.text());
        assertThat(user.sh("git fsck --strict --no-dangling; git status --porcelain"))
                .isEmpty();
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(longs = {3, 4, 5, 6})
    void moreRandomHistoriesRoundTrip(long seed) {
        randomHistoriesRoundTripWithIdenticalIds(seed);
    }
}
