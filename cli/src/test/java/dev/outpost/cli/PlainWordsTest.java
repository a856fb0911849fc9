package dev.outpost.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.support.Cli;
import dev.outpost.support.Scratch;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How a run stands, in words that need no manual. */
class PlainWordsTest {
    private static final String COMMIT = "echo four >> README.md; git commit -qam 'Add four'";

    private Scratch scratch;
    private Cli cli;

    @BeforeEach
    void machine(@TempDir Path directory) {
        scratch = new Scratch(directory);
        cli = new Cli(scratch);
    }

    private static String[] local(String script) {
        return new String[] {"run", "--sandbox=local", "--branch-mode=integrate", "--command", script};
    }

    private String out(String... arguments) {
        return cli.run(arguments).expect(0).out();
    }

    @Test
    void aRunningRunSaysForHowLongAndWhatItIsDoing() {
        try (Cli.Started run = cli.start(local("echo reading the code; until [ -e ~/go ]; do sleep 0.05; done"))) {
            run.awaitErr("  reading the code");

            assertThat(out("show", "last"))
                    .containsPattern("has been running for [0-9.]+s")
                    .contains("Now: agent working (reading the code)");
            assertThat(out("runs")).containsPattern("running +\\| agent working");

            scratch.sh("touch ~/go");
            run.await().expect(0);
        }
        assertThat(out("show", "last")).doesNotContain("Now:");
    }

    @Test
    void theListSaysThatAFailedRunsCommitIsNotMergedUntilItIs() {
        cli.run(local(COMMIT + "; exit 7")).expect(1);
        assertThat(out("runs")).contains("1 commit, not merged");

        out("land", "last");
        assertThat(out("runs")).contains("1 commit").doesNotContain("not merged");
    }

    @Test
    void theUsersOwnEditIsToldApartFromAMergeConflict() {
        String edit = COMMIT + "; cd " + scratch.repository() + "; echo mine >> README.md";
        assertThat(cli.run(local(edit)).expect(4).out()).contains("was blocked by your changes");
        assertThat(out("runs")).contains("blocked by your changes").doesNotContain("failed");

        scratch.sh("git checkout -q README.md");
        assertThat(cli.run(local(edit + "; git commit -qam Mine")).expect(4).out())
                .contains("was blocked by a merge conflict");
    }

    @Test
    void aHeldRunSaysWhyItsLastLandingFailedUntilOneSucceeds() {
        out("run", "--sandbox=local", "--review", "--command", COMMIT);
        scratch.sh("echo mine >> README.md");
        cli.run("land", "last").expect(4);
        cli.run("land", "last").expect(4);
        cli.run("land", "--into=mian", "last").expect(2);

        assertThat(out("show", "last"))
                .contains("is held")
                .containsOnlyOnce("The last try")
                .containsPattern("The last try to deliver it failed\\. .*README\\.md");

        scratch.sh("git checkout -q README.md");
        out("land", "last");
        assertThat(out("show", "last")).doesNotContain("The last try");
    }

    @Test
    void aDiscardedRunDoesNotSayWhyItCouldNotLand() {
        out("run", "--sandbox=local", "--review", "--command", COMMIT);
        scratch.sh("echo mine >> README.md");
        cli.run("land", "last").expect(4);
        out("discard", "last");

        assertThat(out("show", "last")).doesNotContain("The last try");
    }

    @Test
    void aCommandWithNoBriefIsListedByItsFirstCommit() {
        out(local(COMMIT + "; git commit -q --allow-empty -m Later"));

        assertThat(out("runs")).contains("| Add four |");
    }

    @Test
    void workThatAGuardStoppedIsShownWithTheEditsOfYoursThatItCommitted() {
        scratch.sh("echo mine >> README.md; echo draft > notes");
        Cli.Outcome run = cli.run(
                        "run",
                        "--sandbox=local",
                        "--protect=rules",
                        "--retries=1",
                        "--command=echo new > rules; git add rules; git commit -qam Rules || :")
                .expect(4);

        assertThat(run.err()).containsPattern("The work changes rules.* The agent gets another turn");
        assertThat(out("diff", "last")).contains("+mine", "+new").doesNotContain("+draft");
    }

    @Test
    void aRepeatedNameAndAnEmptyDiffSaySo() {
        String[] named = {"run", "--sandbox=local", "--name=once", "--command=true"};

        assertThat(cli.run(named).expect(0).err()).doesNotContain("Nothing new");
        assertThat(cli.run(named).expect(0).err()).contains("Nothing new was started");
        assertThat(cli.run("diff", "once").expect(0).err()).contains("has changed nothing.");
    }

    @Test
    void aMistypedNameGetsASuggestion() {
        cli.run("run", "--sandbox=local", "--name=discount", "--command=true").expect(0);

        assertThat(cli.run("show", "discuont").expect(2).err()).contains("Did you mean discount? List them");
        assertThat(cli.run("show", "shipping").expect(2).err()).doesNotContain("Did you mean");
    }

    @Test
    void aRunWhoseAgentNeverBeganIsToBeTriedAgain() {
        assertThat(cli.run("run", "--sandbox=local", "--setup=false", "--command=true")
                        .expect(1)
                        .out())
                .contains("Try it again: outpost run --resume")
                .doesNotContain("carry on");
    }
}
