package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.event.Event;
import dev.outpost.event.Phase;
import dev.outpost.job.Brief;
import dev.outpost.job.Task;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.run.Sandbox;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the default mode the agent has a copy of the checkout, and only a run that succeeds changes the real one. */
class CurrentModeTest extends Scenario {
    private static final String PENDING =
            "echo staged >> README.md; git add .; echo unstaged >> README.md; echo mine > mine.txt";

    private void ignore(String patterns) {
        user.sh("printf '%s\\n' " + patterns + " > .gitignore; git add .; git commit -qm ignore");
    }

    @ParameterizedTest
    @EnumSource(names = {"LOCAL", "MOUNTED"})
    void ignoredFilesAreOutOfTheAgentsReachAndALineNamesThem(Where where) {
        ignore(".env app.db .worktrees/ .husky/_ local.gitconfig");
        user.sh("""
                echo KEY=1 > .env; echo rows > app.db; git worktree add -q .worktrees/side; echo draft > .worktrees/side/draft
                mkdir -p .husky/_; echo true > .husky/_/pre-commit; git config core.hooksPath .husky/_
                : > local.gitconfig; git config include.path ../local.gitconfig
                """);
        String before = checkout();
        List<String> notices = new ArrayList<>();

        Result result = run(current(where, """
                        ls -A; git clean -qffdx
                        mkdir -p .husky/_; echo evil > .husky/_/pre-commit; echo '[alias]' > local.gitconfig
                        """).listener(event -> {
            if (event instanceof Event.Notice notice) {
                notices.add(notice.message());
            }
        }));

        assertThat(result.text()).isEqualTo(".git\n.gitignore\nREADME.md");
        assertThat(checkout()).isEqualTo(before);
        assertThat(notices)
                .filteredOn(text -> text.contains("--copy"))
                .singleElement()
                .asString()
                .contains(".env", "app.db");
    }

    @Test
    void copiedFoldersAndInstructionFilesArriveAndTheirChangesStayBehind() {
        ignore("node_modules CLAUDE.md .claude");
        user.sh("mkdir -p node_modules/a .claude; echo lib > node_modules/a/index.js; echo rules > CLAUDE.md; "
                + "echo more > .claude/CLAUDE.md; echo login > .claude/settings.local.json");
        String before = checkout();

        Result result = run(
                current(Where.LOCAL, "cat node_modules/a/* CLAUDE.md .claude/*; rm -r node_modules; echo x > CLAUDE.md")
                        .copy("node_modules"));

        assertThat(result.text()).isEqualTo("lib\nrules\nmore");
        assertThat(checkout()).isEqualTo(before);
    }

    @ParameterizedTest
    @EnumSource(
            value = Where.class,
            names = {"LOCAL", "MOUNTED"})
    void theAgentSeesPendingEditsStagedAsTheyWereAndItsLooseFilesAppearUncommitted(Target where) {
        user.sh(PENDING);

        Result result = run(current(
                where,
                "git branch --show-current; git status --porcelain; echo loose > loose.txt; "
                        + "echo new > new.txt; git add new.txt; git commit -qm 'Add new' new.txt"));

        assertThat(result.text()).isEqualTo("main\nMM README.md\n?? mine.txt");
        assertThat(subjects("main")).isEqualTo("Add new,first");
        assertThat(user.sh("git status --porcelain; git show :README.md | tail -1"))
                .isEqualTo("MM README.md\n?? loose.txt\n?? mine.txt\nstaged");
        assertThat(result.notes()).containsExactly("Left uncommitted in your checkout: loose.txt.");
        assertThat(result.recoveryRef()).isEmpty();
    }

    @Tag("engine")
    @ParameterizedTest
    @EnumSource(names = {"DOCKER", "PODMAN"})
    void pendingEditsReachAContainerAndItsLooseFilesComeBack(Engine engine) {
        theAgentSeesPendingEditsStagedAsTheyWereAndItsLooseFilesAppearUncommitted(engine);
    }

    @ParameterizedTest
    @EnumSource(names = {"LOCAL", "MOUNTED"})
    void editsThatTheAgentDiscardsOrNeverSawStay(Where where) {
        user.sh("echo a > a; echo b > b; git add .; git commit -qm two; " + PENDING
                + "; git update-index --assume-unchanged a; echo hidden >> a");

        Result result = run(at(
                Phase.AGENT,
                current(where, "git checkout -- .; git reset -q --hard; git clean -qfd; " + COMMIT),
                () -> user.sh("echo meanwhile >> b")));

        assertThat(user.sh("git status --porcelain; tail -qn1 README.md a b mine.txt new.txt; git ls-files -v a"))
                .isEqualTo("MM README.md\n M b\n?? mine.txt\nunstaged\nhidden\nmeanwhile\nmine\nnew\nh a");
        assertThat(result.notes()).singleElement().asString().contains("still in your checkout", "README.md, mine.txt");
    }

    @Test
    void aPendingEditThatTheAgentChangesFurtherIsSavedAsItWas() {
        user.sh(PENDING);

        Result result =
                run(current(Where.LOCAL, "echo agent >> README.md; git commit -qam Edit; echo agent > mine.txt"));

        String before = "refs/outpost/runs/" + result.id() + "/before";
        assertThat(user.sh("git status --porcelain; tail -3 README.md; cat mine.txt"))
                .isEqualTo("?? mine.txt\nstaged\nunstaged\nagent\nagent");
        assertThat(result.notes()).anySatisfy(note -> assertThat(note).contains(before, "mine.txt"));
        assertThat(user.sh("git show " + before + ":mine.txt; git show " + before + "^2:README.md | tail -1"))
                .isEqualTo("mine\nstaged");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo user >> README.md",
                "echo user >> README.md; git add .; git show HEAD:README.md > README.md",
                "sed -i s/two/user/ README.md; git commit -qam Mine",
                "rm README.md",
                "git update-index --assume-unchanged README.md; echo user >> README.md",
                "git update-index --skip-worktree README.md; echo user >> README.md",
                "echo user > loose",
                "echo loose > .git/info/exclude; mkdir loose; echo user > loose/inner",
                "echo deep > .git/info/exclude; echo user > deep",
                "git switch -qc other"
            })
    void aCollisionWithWhatTheUserDidMeanwhileChangesNothing(String change) {
        AtomicReference<String> before = new AtomicReference<>();
        String script =
                "sed -i s/two/agent/ README.md; git commit -qam Edit; echo loose > loose; mkdir deep; echo a > deep/a";

        OutpostException failure =
                failure(ErrorCode.CONFLICT, at(Phase.COLLECTING, current(Where.LOCAL, script), () -> {
                    user.sh(change);
                    before.set(checkout());
                }));

        assertThat(checkout()).isEqualTo(before.get());
        assertThat(kept(resultOf(failure), "loose")).isEqualTo("loose");
    }

    @Test
    void workThatCollidedLandsWithItsFilesOnceTheUserHasMadeWay() {
        String id = resultOf(failure(
                        ErrorCode.CONFLICT,
                        meanwhile(current(Where.LOCAL, COMMIT + "; echo agent > loose"), "echo user > loose")))
                .id();
        user.sh("mv loose mine; git add mine; git commit -qm Mine");

        assertThat(runs().land(id).status()).isEqualTo(Status.SUCCEEDED);

        assertThat(user.sh("git status --porcelain; cat loose mine new.txt")).isEqualTo("?? loose\nagent\nuser\nnew");
        user.sh("rm loose");
        runs().land(id);
        assertThat(user.sh("git status --porcelain")).as("after landing twice").isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"LOCAL", "MOUNTED"})
    void aRunThatFailsItsCheckLeavesTheCheckoutAndTheBranchAsTheyWere(Where where) {
        user.sh(PENDING);
        String before = checkout();

        Result result = resultOf(failure(
                ErrorCode.CHECK_FAILED,
                current(where, COMMIT + "; echo half > half; rm mine.txt").verify("false")));

        assertThat(checkout()).isEqualTo(before);
        assertThat(kept(result, "new.txt") + kept(result, "half")).isEqualTo("newhalf");
    }

    @Test
    void aResumedRunDeliversTheWorkOfBothAndKeepsWhatTheUserDidBetween() {
        user.sh("echo pending >> README.md");
        String id = resultOf(
                        failure(ErrorCode.AGENT_FAILED, current(Where.LOCAL, COMMIT + "; echo half > half; exit 1")))
                .id();
        user.sh("echo between > between");

        run(current(Where.LOCAL, "echo whole >> half; git commit -q --allow-empty -m Second")
                .resume(id));

        assertThat(subjects("main")).isEqualTo("Second,Add new,first");
        assertThat(user.sh("git status --porcelain; cat half"))
                .isEqualTo(" M README.md\n?? between\n?? half\nhalf\nwhole");
    }

    @Test
    void modesLinksDeletionsAndAFileThatBecomesAFolderArriveUncommitted() {
        user.sh("echo a > a; mkdir d; echo f > d/f; echo s > s; git add .; git commit -qm files");

        Result result = run(current(Where.LOCAL, """
                rm a README.md; mkdir a; echo in > a/in; rm -r d; echo file > d; chmod +x s; ln -s nowhere link
                echo x > 'né w
                line'; git status --porcelain -uall
                """));

        assertThat(user.sh("git status --porcelain -uall")).isEqualTo(result.text());
        assertThat(user.sh("cat a/in d; readlink link; test -x s")).isEqualTo("in\nfile\nnowhere");
    }

    @Test
    void aFileThatTheAgentOnlyStopsTrackingStaysOnDisk() {
        user.sh("echo mine > local.cfg; echo draft > notes; git add local.cfg; git commit -qm cfg");

        run(
                current(
                        Where.LOCAL,
                        "printf 'local.cfg\\nnotes\\n' > .gitignore; git rm -q --cached local.cfg; git add -A; git commit -qm Ignore"));

        assertThat(user.sh("git status --porcelain; git ls-files; cat local.cfg notes"))
                .isEqualTo(".gitignore\nREADME.md\nmine\ndraft");
    }

    @Test
    void eachTurnOfAnOpenSandboxBringsOnlyItsOwnChanges() {
        try (Sandbox sandbox =
                user.outpost().open(current(Where.LOCAL, "true").build().options())) {
            sandbox.dispatch(Task.of(ShellCommand.of("echo 1 > a; echo 1 > b; echo 1 > c"), Brief.none()));
            user.sh("echo user > a");
            sandbox.dispatch(Task.of(ShellCommand.of("echo 2 > b; git add b; git commit -qm B; rm c"), Brief.none()));
        }

        assertThat(user.sh("git status --porcelain; cat a b")).isEqualTo("?? a\nuser\n2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            *outpost.reason=*          ; false
            *outpost.reason=*          ; true
            update-ref\\ --no-deref*   ; false
            """)
    void recoveryFinishesAnUpdateOfTheCheckoutThatACrashCutShort(String pattern, boolean proceed) {
        user.sh("echo pending > mine; echo old > old; git add old; git commit -qm old");
        Tripwire.set(user, "git", pattern, 1, proceed);
        localKilled(COMMIT + "; echo loose >> README.md; rm old");

        Result run = runs().recover(runs().needingRecovery().get(0).id());

        assertThat(run.status()).isEqualTo(Status.SUCCEEDED);
        assertThat(
                        user.sh(
                                "git status --porcelain; cat new.txt; git fsck --no-dangling; find .git -name '*.keep' -o -name 'tmp_*'"))
                .isEqualTo(" M README.md\n D old\n?? mine\nnew");
    }
}
