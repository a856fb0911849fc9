package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.job.Job;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.run.LandOptions;
import dev.outpost.support.Cli;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Nothing lands around a run's check, unless the user says so. */
class UncheckedWorkTest extends Scenario {
    @ParameterizedTest
    @ValueSource(strings = {"true", "exit 1"})
    void landRefusesWorkThatFailsItsCheckAndRecordsAnOverride(String ending) {
        Cli cli = new Cli(user);
        Cli.Outcome run = local(COMMIT + "; " + ending, "--verify=false").expect(1);
        String id = runs().list().get(0).id();

        assertThat(run.out() + run.err() + cli.run("show", id).out())
                .contains("--resume")
                .doesNotContain("Merge the commits", "--no-verify");
        assertThat(cli.run("land", id).expect(1).err()).contains("outpost land --no-verify " + id);
        cli.run("land", "--force", id).expect(1);
        assertThat(subjects("main")).isEqualTo("first");

        cli.run("land", "--no-verify", id).expect(0);
        assertThat(subjects("main")).isEqualTo("Add new,first");
        JsonNode shown = cli.run("show", id, "--json").json();
        assertThat(shown.path("check").asString()).isEqualTo("not_passed");
        assertThat(shown.path("notes").toString()).contains("--no-verify");
    }

    @Test
    void workThatPassedLandsLaterButNotAsAMergeOrWithFilesThatFail() {
        Job.Builder job = meanwhile(
                job(Where.LOCAL, COMMIT + "; touch loose").verify("test ! -e moved && test ! -e loose"),
                "echo mine > new.txt");
        String id = resultOf(failure(ErrorCode.CONFLICT, job)).id();

        user.sh("rm new.txt; touch moved; git add moved; git commit -qm Moved");
        failure(ErrorCode.CHECK_FAILED, () -> runs().land(id));
        user.sh("git reset -q --hard HEAD~1");
        failure(
                ErrorCode.CHECK_FAILED,
                () -> runs().land(id, LandOptions.defaults().withAutoCommit(true)));

        runs().land(id);
        assertThat(subjects("main")).isEqualTo("Add new,first");
    }

    @Test
    void aResumedRunKeepsTheCheck() {
        String id = resultOf(
                        failure(ErrorCode.CHECK_FAILED, job(Where.LOCAL, COMMIT).verify("test -e mended")))
                .id();

        failure(ErrorCode.CHECK_FAILED, job(Where.LOCAL, "true").resume(id));
        run(job(Where.LOCAL, "touch mended; git add .; git commit -qm Mend").resume(id));

        assertThat(subjects("main")).isEqualTo("Mend,Add new,first");
    }

    @Test
    void aCheckInTheSettingsDoesNotReplaceThatOfAResumedRun() {
        user.sh("echo 'verify = \"true\"' > outpost.toml; git add .; git commit -qm settings");
        String id = local(COMMIT, "--verify=test -e mended", "--json")
                .expect(1)
                .json()
                .path("id")
                .asString();

        assertThat(local("true", "--resume", id).expect(1).err()).contains("test -e mended");
        assertThat(subjects("main")).isEqualTo("settings,first");
    }

    @ParameterizedTest
    @CsvSource({"LOCAL, true", "MOUNTED, " + COMMIT})
    void theCheckSeesTheUncommittedFilesThatWouldReachTheCheckout(Where where, String commits) {
        String before = checkout();

        OutpostException failure = failure(
                ErrorCode.CHECK_FAILED,
                current(where, commits + "; echo broken >> README.md").verify("! grep broken README.md"));

        assertThat(failure.message()).contains("With the uncommitted files");
        assertThat(checkout()).isEqualTo(before);
    }

    @Test
    void uncommittedFilesDoNotHideThatTheCommitsFail() {
        failure(
                ErrorCode.CHECK_FAILED,
                current(Where.LOCAL, COMMIT + "; touch needed").verify("test -e needed"));

        run(current(Where.LOCAL, "touch needed").verify("test -e needed"));
        assertThat(user.sh("git status --porcelain")).isEqualTo("?? needed");
    }

    @Test
    void uncommittedFilesAreCheckedWithTheUsersNewCommitsToo() {
        failure(
                ErrorCode.CHECK_FAILED,
                meanwhile(
                        current(Where.LOCAL, "touch a").verify("! { test -e a && test -e b; }"),
                        "touch b; git add b; git commit -qm b"));

        assertThat(user.repository().resolve("a")).doesNotExist();
    }
}
