package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.outpost.event.Phase;
import dev.outpost.io.Threads;
import dev.outpost.job.Job;
import dev.outpost.result.Commit;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Run;
import dev.outpost.run.Sandbox;
import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import dev.outpost.testkit.model.ScriptedModel;
import dev.outpost.testkit.model.Step;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

class ChecksTest extends Scenario {
    private static final String NOT_BOTH = "! { test -e a && test -e b; } || { echo both are there; exit 1; }";

    @ParameterizedTest
    @MethodSource(Where.SANDBOXES)
    void theCheckSeesWhatWasCommittedAndWhatSetupMadeAndAFailureLandsNothing(Target where) {
        user.sh("echo built > .gitignore; git add .; git commit -qm ignore");
        Job.Builder job = job(where, COMMIT + "; echo loose > loose.txt; echo edit >> new.txt")
                .setup("touch built");

        OutpostException failure = failure(ErrorCode.CHECK_FAILED, job.verify("echo looking; test -e loose.txt"));
        assertThat(failure.message()).contains("test -e loose.txt", "looking");
        assertThat(kept(resultOf(failure), "loose.txt")).isEqualTo("loose");
        assertThat(subjects("main")).isEqualTo("ignore,first");

        run(job.verify("test -e built && test \"$(cat new.txt)\" = new"));
        assertThat(subjects("main")).isEqualTo("Add new,ignore,first");
    }

    @Tag("engine")
    @ParameterizedTest
    @EnumSource(names = {"DOCKER", "DOCKER_ISOLATED"})
    void theCheckRunsInAContainer(Engine engine) {
        theCheckSeesWhatWasCommittedAndWhatSetupMadeAndAFailureLandsNothing(engine);
    }

    @Tag("engine")
    @Test
    void inTheUsersCheckoutTheCheckRunsOnACopyAndTouchesNoFile() {
        user.sh("echo built > .gitignore; git add .; git commit -qm ignore; touch built; echo mine >> README.md");

        run(inPlace(Engine.DOCKER, COMMIT)
                .verify("test -e built && test -e new.txt && ! grep mine README.md && git diff --quiet && touch made"));

        assertThat(user.sh("git status --porcelain; git log -1 --format=%s")).isEqualTo(" M README.md\nAdd new");
    }

    @ParameterizedTest
    @MethodSource(Where.SANDBOXES)
    void aRetryGetsTheOutputAndTheFilesAsTheAgentLeftThem(Where where) {
        String agent = "if grep -q 'no b2'; then git status --porcelain; " + commit("b") + "; else " + commit("a")
                + "; touch loose; fi";

        Result result = run(job(where, agent)
                .verify("touch litter; test -e b || { echo no b$((1+1)); exit 1; }")
                .retries(1));

        assertThat(result.text()).isEqualTo("?? loose");
        assertThat(subjects("main")).isEqualTo("b,a,first");
    }

    @Test
    void retriesAreBounded() {
        Job.Builder job = job(Where.LOCAL, "git commit -q --allow-empty -m Try")
                .verify("false")
                .retries(2);

        assertThat(resultOf(failure(ErrorCode.CHECK_FAILED, job)).commits()).hasSize(3);
    }

    @ParameterizedTest
    @EnumSource(names = {"MOUNTED", "ISOLATED"})
    void twoChangesThatPassAloneAndFailTogetherNeverBothLand(Place place) {
        CyclicBarrier bothDone = new CyclicBarrier(2);
        try (Place.Site site = place.open(user)) {
            List<Run> runs = Stream.of("a", "b")
                    .map(file -> user.outpost()
                            .start(at(
                                            Phase.CHECKING,
                                            job(Where.LOCAL, commit(file))
                                                    .sandboxProvider(site.provider())
                                                    .verify(NOT_BOTH),
                                            () -> Threads.join(Threads.call("wait", bothDone::await)))
                                    .build()))
                    .toList();

            assertThat(runs.stream()
                            .map(run -> catchThrowableOfType(OutpostException.class, run::await))
                            .filter(Objects::nonNull)
                            .toList())
                    .singleElement()
                    .satisfies(failure ->
                            assertThat(failure.message()).contains("On the merge with main", "both are there"));
            assertThat(user.sh("ls")).matches("README.md\n[ab]");
        }
    }

    @Tag("engine")
    @Tag("full")
    @Test
    void changesThatFailTogetherNeverBothLandFromACloud() {
        twoChangesThatPassAloneAndFailTogetherNeverBothLand(Place.CLOUD);
    }

    @ParameterizedTest
    @MethodSource(Where.SANDBOXES)
    void aFailureOrConflictOnTheMergeGoesBackToTheAgent(Where where) {
        String agent = "brief=$(cat); case $brief in *conflicts*) echo ours > b; git commit -qam Resolve;; "
                + "*'both are there'*) git rm -q a; git commit -qm Mend;; *) " + commit("b") + ";; esac";

        Result mended = run(meanwhile(job(where, agent).verify(NOT_BOTH).retries(1), commit("a")));
        assertThat(user.sh("ls")).isEqualTo("README.md\nb");
        assertThat(mended.commits())
                .extracting(Commit::subject)
                .contains("b", "Mend")
                .doesNotContain("a");

        user.sh("git rm -q b; git commit -qm Again");
        run(meanwhile(
                job(where, agent).verify("true").retries(1), "echo theirs > b; git add b; git commit -qm Theirs"));
        assertThat(user.sh("cat b; git status --porcelain; git for-each-ref refs/outpost"))
                .isEqualTo("ours");
    }

    @Test
    void aCommitDuringTheCheckOfTheMergeIsCheckedToo() {
        Job.Builder job = at(
                Phase.CHECKING,
                job(Where.MOUNTED, commit("b")).verify(NOT_BOTH),
                () -> user.sh(commit("c")),
                () -> user.sh(commit("a")));

        failure(ErrorCode.CHECK_FAILED, job);
        assertThat(subjects("main")).isEqualTo("a,c,first");
    }

    @Test
    void anOpenSandboxIntegratesOnlyWhatPasses() {
        Job job = job(Where.MOUNTED, commit("a")).verify("test -e b").build();
        try (Sandbox sandbox = user.outpost().open(job.options())) {
            failure(ErrorCode.CHECK_FAILED, () -> sandbox.dispatch(job.task()));
            failure(ErrorCode.CHECK_FAILED, sandbox::integrate);
            sandbox.exec(commit("b"));
            sandbox.integrate();
        }
        assertThat(subjects("main")).isEqualTo("b,a,first");
    }

    @Tag("engine")
    @Test
    void theRealClaudeCodeGetsAFailedChecksOutputInItsNextRequest() {
        String image = Lab.agentImage();
        user.environment().put("ANTHROPIC_API_KEY", "fake-key-1234");
        try (ScriptedModel model =
                ScriptedModel.start(Lab.hostAddress(), Step.say("Done."), Step.run(COMMIT), Step.say("Mended."))) {
            JsonNode run = new Cli(user)
                    .run(
                            "run",
                            "Work.",
                            "--image",
                            image,
                            "--base-url",
                            model.anthropicUrl().toString(),
                            "--json",
                            "--verify",
                            "test -e new.txt || { echo expected $((6*7)) files; exit 1; }",
                            "--retries",
                            "1")
                    .expect(0)
                    .json();

            assertThat(model.requests().get(1).body()).contains("Work.", "expected 42 files");
            assertThat(run.path("commits")).hasSize(1);
        }
    }
}
