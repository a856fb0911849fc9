package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.job.BranchMode;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.local.LocalSandboxProvider;
import dev.outpost.result.CheckState;
import dev.outpost.result.Commit;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.LandOptions;
import dev.outpost.support.Cli;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A resumed run continues the whole job: its rules, its work and what its agent was told. */
class ResumeTest extends Scenario {
    private static final String TOKEN = "npm_4f8Zk29xQp71LmB3";
    private static final String EDIT = "sed -i s/two/agent/ README.md; git commit -qam Edit";
    private static final String RESOLVE =
            "if grep -q '<<<<' README.md; then printf 'one\\nboth\\nthree\\n' > README.md; git commit -qm Resolve -i README.md; else "
                    + EDIT + "; fi";

    private Job.Builder resume(String run) {
        return Job.builder().resume(run);
    }

    private String failed(ErrorCode code, Job.Builder job) {
        return resultOf(failure(code, job)).id();
    }

    @ParameterizedTest
    @MethodSource(Where.SANDBOXES)
    void withNoBriefTheAgentCarriesOnWithItsSetupVariablesAndCheck(Where where) {
        String agent =
                "if [ -e half ]; then echo \"$MODE $(cat ~/set) $(cat)\" > whole; git add .; git commit -qm Whole; else touch half; exit 1; fi";
        String first = failed(
                ErrorCode.AGENT_FAILED,
                job(where, agent)
                        .brief(Brief.text("Finish it."))
                        .env("MODE", "fast")
                        .setup("echo up > ~/set")
                        .verify("test -e whole"));
        user.sh("rm -f ~/set");

        Result second = run(resume(first));

        assertThat(user.sh("git show main:whole")).isEqualTo("fast up Finish it.");
        assertThat(second.provider()).isEqualTo(where.provider().name());
        assertThat(second.check()).isEqualTo(CheckState.PASSED);
        assertThat(second.notes()).isEmpty();
        assertThat(failure(ErrorCode.INVALID_INPUT, resume(second.id())).message())
                .contains("nothing left to do");
    }

    @Test
    void aFailedCheckGoesBackToTheAgentOnceAndAnOverrideIsRecorded() {
        String first = failed(
                ErrorCode.CHECK_FAILED,
                job(Where.LOCAL, "cat >> told; git add .; git commit -qm Try").verify("echo no $((6*7)); false"));

        Result second = resultOf(failure(ErrorCode.CHECK_FAILED, resume(first)));
        assertThat(second.commits()).hasSize(2);
        assertThat(kept(second, "told")).contains("no 42");

        Result third = run(resume(second.id()).verify("true"));
        assertThat(third.notes()).containsExactly("You overrode these rules of run " + second.id() + ": verify.");
        assertThat(subjects("main")).isEqualTo("Try,Try,first");
    }

    @Test
    void aRunThatNeverReachedItsMarkerMustStillReachIt() {
        String first = failed(
                ErrorCode.INCOMPLETE,
                job(Where.LOCAL, "git commit -q --allow-empty -m Pass").until("ALL-DONE"));

        failure(ErrorCode.INCOMPLETE, resume(first));

        assertThat(subjects("main")).isEqualTo("first");
    }

    @Test
    void workOnANamedBranchIsTheStartOfARunThatIntegrates() {
        String first = run(job(Where.LOCAL, COMMIT).branchMode(BranchMode.named("task-a")))
                .id();
        user.sh("git commit -q --allow-empty -m Mine");

        run(job(Where.LOCAL, "cp new.txt copy; git add .; git commit -qm Copy").resume(first));

        assertThat(user.sh("cat new.txt copy; git log --first-parent --format=%s | tail -2"))
                .isEqualTo("new\nnew\nMine\nfirst");
    }

    @Test
    void keptWorkStillGoesToItsOwnBranchAfterTheUserHasSwitchedAndNothingElseComesAlong() {
        user.sh("git branch other; git commit -q --allow-empty -m OnMain");
        String withWork = failed(ErrorCode.AGENT_FAILED, job(Where.LOCAL, COMMIT + "; exit 1"));
        String withoutWork = failed(ErrorCode.AGENT_FAILED, job(Where.LOCAL, "false"));
        user.sh("git switch -q other");

        for (String earlier : List.of(withWork, withoutWork)) {
            run(resume(earlier).agent(ShellCommand.of("git commit -q --allow-empty -m More")));
        }

        assertThat(subjects("main")).isEqualTo("More,Add new,OnMain,first");
        assertThat(subjects("other")).isEqualTo("More,first");
    }

    @Test
    void aResumedRunThatFailsBeforeItsAgentStillHoldsTheWork() {
        String first = failed(ErrorCode.AGENT_FAILED, job(Where.ISOLATED, COMMIT + "; echo half > half; exit 1"));
        Result second = resultOf(failure(ErrorCode.SETUP_FAILED, resume(first).setup("false")));

        run(resume(second.id()).setup("true").agent(ShellCommand.of("git add .; git commit -qm Rest")));

        assertThat(user.sh("cat new.txt half")).isEqualTo("new\nhalf");
    }

    @Test
    void theUsersPendingEditsStayTheirsWhenARunThatIncludedThemIsResumed() {
        user.sh("echo pending >> README.md");
        String first = failed(
                ErrorCode.AGENT_FAILED,
                job(Where.LOCAL, COMMIT + "; exit 1").includeUncommitted(true).autoCommit(true));

        run(resume(first).agent(ShellCommand.of("grep -q pending README.md && touch more")));

        assertThat(user.sh("git status --porcelain; git ls-files")).isEqualTo(" M README.md\nREADME.md\nmore\nnew.txt");
    }

    @Tag("engine")
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theCommitsOfAFailedRunInPlaceLandWithThoseOfTheRunThatResumesIt(boolean inPlace) {
        String first = failed(ErrorCode.AGENT_FAILED, inPlace(Engine.DOCKER, COMMIT + "; echo half > half; exit 1"));

        Result second = run(resume(first)
                .branchMode(inPlace ? BranchMode.inPlace() : BranchMode.current())
                .agent(ShellCommand.of("git status --porcelain; git add half; git commit -qm Rest")));

        assertThat(second.text()).isEqualTo("?? half");
        assertThat(subjects("main")).isEqualTo("Rest,Add new,first");
        assertThat(user.sh("git status --porcelain")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"ISOLATED, false", "MOUNTED, false", "LOCAL, true"})
    void afterAConflictTheAgentStartsInTheMergeAndTheUsersCommitStaysOnTheMainLine(Where where, boolean current) {
        user.sh("echo mine > untracked; echo draft > draft");
        String first = failed(
                ErrorCode.CONFLICT,
                meanwhile(
                        current ? current(where, RESOLVE) : job(where, RESOLVE),
                        "sed -i s/two/user/ README.md; git add README.md draft; git commit -qm Mine"));

        run(resume(first));

        assertThat(user.sh("git log --first-parent --format=%s").lines())
                .endsWith("Mine", "first")
                .doesNotContain("Edit");
        assertThat(user.sh("cat README.md draft; git status --porcelain"))
                .isEqualTo("one\nboth\nthree\ndraft\n?? untracked");
    }

    @Test
    void aMergeThatAnAgentLeftUnfinishedIsMadeAgain() {
        String first = failed(
                ErrorCode.CONFLICT,
                meanwhile(
                        job(Where.LOCAL, EDIT),
                        "sed -i s/two/user/ README.md; touch mine; git add .; git commit -qm Mine"));
        String second = failed(
                ErrorCode.AGENT_FAILED, resume(first).agent(ShellCommand.of("git rev-parse MERGE_HEAD && exit 1")));

        run(resume(second).agent(ShellCommand.of(RESOLVE)));

        assertThat(user.sh("cat README.md; ls; git status --porcelain")).isEqualTo("one\nboth\nthree\nREADME.md\nmine");
    }

    @Test
    void workIsNoLongerOfferedOnceALaterRunOrTheUserHasTakenIt() {
        String continued = failed(ErrorCode.AGENT_FAILED, job(Where.LOCAL, COMMIT + "; exit 1"));
        Result byHand = resultOf(
                failure(ErrorCode.AGENT_FAILED, job(Where.LOCAL, "git commit -q --allow-empty -m Other; exit 1")));
        assertThat(runs().list()).allMatch(Result::awaitsLanding);

        String later = failed(ErrorCode.AGENT_FAILED, resume(continued).agent(ShellCommand.of("false")));
        user.sh("git merge -q " + byHand.branch());

        assertThat(runs().list())
                .filteredOn(Result::awaitsLanding)
                .map(Result::id)
                .containsExactly(later);
        assertThat(runs().get(byHand.id()).recoveryRef()).isEmpty();
        Cli cli = new Cli(user);
        assertThat(cli.run("show", continued).out())
                .contains("Run " + later + " took its work over")
                .doesNotContain("outpost land", "--resume");
        assertThat(cli.run("show", byHand.id()).out())
                .contains("merged into main")
                .doesNotContain("outpost land", "--resume");
        runs().land(later);
        assertThat(failure(ErrorCode.INVALID_INPUT, () -> runs().land(continued))
                        .message())
                .contains(later);
    }

    @Test
    void aSecretIsStoredByNameAndAskedForByName() {
        String first = failed(
                ErrorCode.AGENT_FAILED,
                job(Where.MOUNTED, "test -e half || { touch half; exit 1; }; echo ${#DB}")
                        .branchMode(BranchMode.named("task"))
                        .env("DB", TOKEN)
                        .brief(Brief.text("Use " + TOKEN)));
        assertThat(user.sh("grep -rl " + TOKEN + " ../state || true")).isEmpty();

        user.environment().put("DB", "the-production-database");
        OutpostException refusal = failure(ErrorCode.INVALID_INPUT, resume(first));
        assertThat(refusal.message()).contains("DB");
        assertThat(refusal.advice().forCommandLine()).contains("--env DB");

        assertThat(run(resume(first).env("DB", "12345").branchMode(BranchMode.named("other")))
                        .text())
                .isEqualTo("5");
        user.environment().put("DB", TOKEN);
        assertThat(run(resume(first)).text()).isEqualTo("20");
    }

    @Test
    void anEnvFilesValueDoesNotTakeThePlaceOfTheSecretThatOverrodeIt() {
        user.sh("echo DB=the-production-database > ../vars.env");
        String first = failed(
                ErrorCode.AGENT_FAILED,
                job(Where.LOCAL, "false")
                        .envFile(user.directory().resolve("vars.env"))
                        .env("DB", TOKEN));

        assertThat(failure(ErrorCode.INVALID_INPUT, resume(first)).message()).contains("DB");
    }

    @ParameterizedTest
    @ValueSource(strings = {TOKEN, "letmein"})
    void aCheckThatHoldsASecretMustBeGivenAgain(String secret) {
        String first = failed(
                ErrorCode.CHECK_FAILED,
                job(Where.LOCAL, COMMIT).env("DB_PASSWORD", secret).verify("false " + secret));

        assertThat(failure(ErrorCode.INVALID_INPUT, resume(first).env("DB_PASSWORD", secret))
                        .getMessage())
                .contains("holds a secret", "verify(...)");
        failure(ErrorCode.UNCHECKED, () -> runs().land(first));
        runs().land(first, LandOptions.defaults().withEnv("DB_PASSWORD", secret).withVerify("true " + secret));
        assertThat(user.sh("grep -rl " + secret + " ../state || true")).isEmpty();
    }

    @Test
    void aProviderThatIsOnlyAJavaObjectRunsAndSaysWhyItCannotBeStored() {
        SandboxProvider real = LocalSandboxProvider.create();
        SandboxProvider own = (SandboxProvider) java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {SandboxProvider.class},
                (proxy, method, arguments) ->
                        method.getName().equals("settings") ? Optional.empty() : method.invoke(real, arguments));
        Job.Builder job = job(Where.LOCAL, "test -e new.txt || { " + COMMIT + "; exit 1; }")
                .sandboxProvider(own);
        String first = failed(ErrorCode.AGENT_FAILED, job);

        assertThat(failure(ErrorCode.UNSUPPORTED, () -> job.build().toJson()).message())
                .contains("Java object");
        assertThat(failure(ErrorCode.INVALID_INPUT, resume(first)).getMessage())
                .contains("Java object", "sandboxProvider(...)");
        assertThat(run(resume(first).sandboxProvider(own)).commits()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "rm ../vars.env", "echo NPM_TOKEN=another-91xQ27 > ../vars.env"})
    void recoveryMasksAnEnvFilesValuesOrStoresNoTextAtAll(String meanwhile) {
        user.sh("echo NPM_TOKEN=" + TOKEN + " > ../vars.env");
        Tripwire.set(user, "git", "index-pack*", 1, false);
        localKilled("git commit -q --allow-empty -m \"Use $NPM_TOKEN\"; touch $NPM_TOKEN", "--env-file=../vars.env");
        user.sh(meanwhile);

        Result run = runs().recover(runs().needingRecovery().get(0).id());

        assertThat(user.sh("grep -rl " + TOKEN + " ../state || true")).isEmpty();
        assertThat(run.commits())
                .map(Commit::subject)
                .containsExactly(meanwhile.equals("true") ? "Use ***" : "(not stored)");
        assertThat(run.notes().toString().contains("could not mask NPM_TOKEN")).isEqualTo(!meanwhile.equals("true"));
        failure(ErrorCode.SECRET_FOUND, () -> runs().land(run.id()));
    }
}
