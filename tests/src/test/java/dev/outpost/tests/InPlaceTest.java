package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.job.Job;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.run.LandOptions;
import dev.outpost.support.Cli;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** With {@code --in-place} the agent has the live checkout, but not what the user's Git runs or obeys. */
class InPlaceTest extends Scenario {
    @ParameterizedTest
    @EnumSource(value = Where.class, names = "LOCAL")
    void theAgentEditsLiveFilesAndItsCommitsLand(Target where) {
        user.sh("echo .env > .git/info/exclude; echo ignored > .env; echo pending >> README.md");

        Result result =
                run(meanwhile(inPlace(where, "cat .env; echo loose > loose.txt; " + COMMIT), "cp loose.txt ../seen"));

        assertThat(result.text()).isEqualTo("ignored");
        assertThat(user.directory().resolve("seen")).hasContent("loose");
        assertThat(subjects("main")).isEqualTo("Add new,first");
        assertThat(user.sh("git status --porcelain")).isEqualTo(" M README.md\n?? loose.txt");
        assertThat(result.notes()).containsExactly("Left uncommitted: loose.txt.");
    }

    @Tag("engine")
    @ParameterizedTest
    @EnumSource(names = {"DOCKER", "PODMAN"})
    void aContainerEditsLiveFilesAndItsCommitsLand(Engine engine) {
        theAgentEditsLiveFilesAndItsCommitsLand(engine);
    }

    @ParameterizedTest
    @EnumSource(value = Where.class, names = "LOCAL")
    void whateverWasOnDiskInATrackedFileIsInARefThatTheSummaryNames(Target where) {
        user.sh("""
                echo a > a; echo b > b; git add .; git commit -qm two
                git update-index --assume-unchanged a; git update-index --skip-worktree b; echo hidden | tee -a a >> b
                echo staged >> README.md; git add README.md; echo unstaged >> README.md; echo mine > mine.txt
                """);

        Result result = run(inPlace(where, "git reset -q --hard; git clean -qfd; echo a > a; echo b > b"));

        String ref = "refs/outpost/runs/" + result.id() + "/before";
        assertThat(result.notes()).anySatisfy(note -> assertThat(note).contains(ref, "README.md, mine.txt, a, b"));
        assertThat(user.sh(
                        "for f in :a :b :mine.txt :README.md ^2:README.md; do git show " + ref + "$f | tail -1; done"))
                .isEqualTo("hidden\nhidden\nmine\nunstaged\nstaged");
    }

    @Tag("engine")
    @ParameterizedTest
    @EnumSource(names = {"DOCKER"})
    void whatAContainerOverwritesIsInARefToo(Engine engine) {
        whateverWasOnDiskInATrackedFileIsInARefThatTheSummaryNames(engine);
    }

    @Tag("engine")
    @Test
    void aContainerCannotChangeHooksIncludesOrOtherRepositories() {
        user.sh("""
                printf '.husky/_\\nconf\\n.worktrees\\nown\\n' > .git/info/exclude
                mkdir -p .husky/_ conf; echo true | tee .husky/pre-commit > .husky/_/pre-commit; git config core.hooksPath .husky/_
                : > conf/git; git config include.path ../conf/git
                git worktree add -q .worktrees/side; git init -q own
                """);
        String files = ".husky/_/pre-commit .husky/pre-commit conf/git .worktrees/side/.git own/.git/config";
        String before = user.sh("cksum " + files);

        Result result = run(
                inPlace(
                        Engine.DOCKER,
                        "exec 2>/dev/null; for f in " + files + " .husky/_/post-merge; do "
                                + "if (echo evil >> $f); then echo wrote $f; fi; done; "
                                + "for d in .husky conf .worktrees own; do if mv $d moved; then echo moved $d; fi; done; echo tried"));

        assertThat(result.text()).isEqualTo("tried");
        assertThat(user.sh("cksum " + files)).isEqualTo(before);
    }

    @Test
    void anIncludeThatTheAgentCouldCreateIsRefused() {
        user.sh("git config include.path ../absent.gitconfig");

        assertThat(failure(ErrorCode.UNSUPPORTED, inPlace(Where.MOUNTED, COMMIT))
                        .message())
                .contains("absent.gitconfig");
    }

    @Tag("engine")
    @Test
    void whatTheUserStagesDuringTheRunStaysStaged() {
        run(meanwhile(
                inPlace(Engine.DOCKER, "echo agent >> README.md; git commit -qam Edit; " + COMMIT),
                "echo user >> README.md; git add README.md"));

        assertThat(user.sh("git status --porcelain; git show :README.md | tail -1"))
                .isEqualTo("M  README.md\nuser");
    }

    @Tag("engine")
    @Test
    void aFailedRunMovesNoBranchAndLandsLaterWhetherItsFilesStayedOrWereCleared() {
        String script = "echo a > a; echo b > b; git add .; git commit -qm Two; echo later >> a; exit 1";
        String id = resultOf(failure(ErrorCode.AGENT_FAILED, inPlace(Engine.DOCKER, script)))
                .id();
        assertThat(user.sh("git log --format=%s; git status --porcelain; rm b")).isEqualTo("first\n?? a\n?? b");

        runs().land(id);

        assertThat(user.sh("git status --porcelain; cat a b")).isEqualTo(" M a\na\nlater\nb");
    }

    @Tag("engine")
    @Test
    void aRepositoryThatTheAgentMadeIsReportedAndNoRunOpensItUntilTheUserAcceptsIt() {
        user.sh("mkdir src; echo s > src/s; git add .; git commit -qm src; git init -q own");

        Result result = run(inPlace(
                Engine.DOCKER,
                "git init -q fresh; cd src; git init -q; git add .; "
                        + "git -c user.name=a -c user.email=a@example.com commit -qm Planted"));

        assertThat(result.notes())
                .anySatisfy(note ->
                        assertThat(note).contains("appeared", "fresh, src").doesNotContain("own"));
        Job.Builder inside =
                job(Where.LOCAL, "true").repository(user.repository().resolve("src"));
        assertThat(failure(ErrorCode.PROTECTED_PATH, inside).advice().forCommandLine())
                .contains("outpost land --force " + result.id());
        runs().land(result.id(), LandOptions.defaults().withForce(true));
        assertThat(run(inside).status()).isEqualTo(Status.SUCCEEDED);
    }

    @Test
    void settingsThatTheAgentLeavesBehindAreNotObeyedUntilTheUserAcceptsOrUndoesThem() {
        String plant = "echo 'setup = \"touch ../../../../obeyed\"' > outpost.toml";
        local(plant, "--in-place").expect(0);

        assertThat(local("true").expect(4).err()).contains("outpost.toml", "outpost land --force");
        user.sh("rm outpost.toml");
        local("true").expect(0);

        localKilled(plant + "; kill -9 $(cat ../owner)", "--in-place", "--setup=" + findOwner());
        String id = runs().needingRecovery().get(0).id();
        local("true", "--branch=other").expect(4);
        runs().recover(id);
        local("true").expect(4);
        assertThat(user.directory().resolve("obeyed")).doesNotExist();

        new Cli(user).run("land", "--force", id).expect(0);
        local("true").expect(0);
        assertThat(user.directory().resolve("obeyed")).exists();
    }

    /** A script that writes the id of the nearest Java process above it, which is the run's owner. */
    private static String findOwner() {
        return "p=$$; until [ \"$(ps -o comm= -p $p)\" = java ]; do p=$(ps -o ppid= -p $p | tr -d ' '); done; echo $p > ../owner";
    }

    @Test
    void theFlagGoesWithNoOtherBranchMode() {
        assertThat(local("true", "--in-place", "--branch=topic").expect(2).err())
                .contains("--in-place");
    }
}
