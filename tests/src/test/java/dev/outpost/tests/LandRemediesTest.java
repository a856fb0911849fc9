package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.job.BranchMode;
import dev.outpost.job.Job;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.run.LandOptions;
import dev.outpost.support.Cli;
import org.junit.jupiter.api.Test;

/** Each command that a refused landing offers leads on, and keeps what the user had asked for. */
class LandRemediesTest extends Scenario {
    private String failed(ErrorCode code, Job.Builder job) {
        return resultOf(failure(code, job)).id();
    }

    private OutpostException refused(ErrorCode code, String run, LandOptions options) {
        return failure(code, () -> runs().land(run, options));
    }

    /** Runs the offered command that starts so, with the words that a shell makes of it. */
    private Cli.Outcome follow(OutpostException failure, String start) {
        return new Cli(user)
                .run(user.sh("printf '%s\\n' " + offered(failure, start)).split("\n"));
    }

    private static String offered(OutpostException failure, String start) {
        String remedy = failure.advice().forCommandLine();
        assertThat(remedy).contains("outpost " + start);
        return remedy.substring(remedy.indexOf("outpost " + start) + "outpost ".length())
                .lines()
                .findFirst()
                .orElseThrow();
    }

    @Test
    void theAgentIsHeldToTheCheckThatLandWasGiven() {
        String run = failed(
                ErrorCode.CONFLICT,
                meanwhile(job(Where.LOCAL, "test -e new.txt || { " + COMMIT + "; }"), "echo mine > new.txt"));
        user.sh("rm new.txt");

        OutpostException failure =
                refused(ErrorCode.CHECK_FAILED, run, LandOptions.defaults().withVerify("test ! -e 'new.txt' --force"));

        assertThat(failure.remedy())
                .contains("resume(\"" + run + "\").verify(...)\n")
                .doesNotContain("orce");
        assertThat(follow(failure, "run").expect(1).err()).contains("test ! -e 'new.txt' --force");
        assertThat(subjects("main")).isEqualTo("first");
    }

    @Test
    void anOverrideKeepsTheOnesBeforeIt() {
        String run = failed(
                ErrorCode.AGENT_FAILED,
                job(Where.LOCAL, "touch outpost.toml; exit 1").verify("false"));

        OutpostException failure = refused(
                ErrorCode.PROTECTED_PATH,
                run,
                LandOptions.defaults().withAutoCommit(true).withNoVerify(true));

        assertThat(offered(failure, "land").split(" "))
                .containsExactlyInAnyOrder("land", run, "--force", "--no-verify", "--auto-commit");
    }

    @Test
    void theAgentOfANamedBranchIsShownTheMergeThatFailed() {
        String run = run(job(
                                Where.LOCAL,
                                "if [ -e mine ]; then git rm -q new.txt; git commit -qm Mend; else " + COMMIT + "; fi")
                        .branchMode(BranchMode.named("task"))
                        .verify("test ! -e new.txt || test ! -e mine"))
                .id();
        user.sh("touch mine; git add .; git commit -qm Mine");

        follow(refused(ErrorCode.CHECK_FAILED, run, LandOptions.defaults()), "run")
                .expect(0);

        assertThat(subjects("main")).contains("Mend", "Add new", "Mine");
    }

    @Test
    void aSetupStepThatWasNotStoredIsAskedOfACommandThatTakesOne() {
        String secret = "npm_4f8Zk29xQp71LmB3";
        user.environment().put("DB", secret);
        String run = failed(
                ErrorCode.CHECK_FAILED,
                job(Where.LOCAL, COMMIT).env("DB").setup("true " + secret).verify("test -e ~/ready"));

        OutpostException failure = refused(ErrorCode.UNCHECKED, run, LandOptions.defaults());

        assertThat(offered(failure, "run")).isEqualTo("run --resume " + run + " --setup SH");
        assertThat(run(Job.builder().resume(run).setup("touch ~/ready")).integratedInto())
                .contains("main");
    }

    @Test
    void uncommittedFilesThatTheUserHasCommittedToAreMerged() {
        OutpostException failure = failure(
                ErrorCode.CONFLICT,
                meanwhile(
                        current(Where.LOCAL, "echo agent > README.md"), "echo user > README.md; git commit -qam Mine"));

        assertThat(failure.message()).contains("left uncommitted: README.md");
        assertThat(follow(failure, "land").expect(4).err()).contains("outpost run --resume");
    }
}
