package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.Outpost;
import dev.outpost.job.Job;
import dev.outpost.provider.Placement;
import dev.outpost.result.Commit;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Result;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RepositoriesTest extends Scenario {
    @ParameterizedTest
    @MethodSource(Where.SANDBOXES)
    void aSubdirectoryOfALinkedWorktreeWorksLikeTheRoot(Target where) {
        user.sh("git worktree add -q -b topic ../linked; mkdir ../linked/deep");
        Path deep = user.directory().resolve("linked/deep");
        run(job(where, COMMIT).repository(deep));
        if (where.provider().capabilities().placement() != Placement.REMOTE) {
            run(current(where, "git rm -q README.md; git commit -qm Remove").repository(deep));
            assertThat(subjects("topic")).startsWith("Remove");
        }
        // In place, the mounted stand-in would need real mounts.
        if (where == Where.LOCAL || where instanceof Engine) {
            run(inPlace(where, "git commit -q --allow-empty -m Live").repository(deep));
            assertThat(subjects("topic")).startsWith("Live,Remove");
        }
        assertThat(user.sh("cd ../linked; cat new.txt; git status --porcelain")).isEqualTo("new");
        assertThat(subjects("main")).isEqualTo("first");
    }

    @Tag("engine")
    @ParameterizedTest
    @EnumSource(names = {"DOCKER"})
    void aLinkedWorktreeCanBeMounted(Engine engine) {
        aSubdirectoryOfALinkedWorktreeWorksLikeTheRoot(engine);
    }

    @ParameterizedTest
    @EnumSource
    void aShallowCloneStaysShallow(Where where) {
        user.sh(
                "git commit -q --allow-empty -m second; git clone -q --depth 1 file://$PWD ../clone; git -C ../clone remote set-url origin /nowhere");
        Result result = run(job(where, COMMIT + "; git rev-list --count HEAD")
                .repository(user.directory().resolve("clone")));
        assertThat(result.text()).isEqualTo("2");
        assertThat(user.sh("cd ../clone; git fsck; git rev-parse --is-shallow-repository; cat new.txt"))
                .isEqualTo("true\nnew");
    }

    @ParameterizedTest
    @EnumSource
    void aPartialSparseCloneWorksWithWhatItHas(Where where) {
        user.sh("""
                mkdir far; echo far > far/file; git add .; git commit -qm far; echo more >> README.md; git commit -qam more
                git config uploadpack.allowFilter true
                git clone -q --filter=blob:none --sparse file://$PWD ../clone
                git -C ../clone remote set-url origin /nowhere
                """);
        run(job(where, COMMIT).repository(user.directory().resolve("clone")));
        assertThat(user.sh("cd ../clone; git ls-tree --name-only HEAD; ls"))
                .isEqualTo("README.md\nfar\nnew.txt\nREADME.md\nnew.txt");
    }

    @ParameterizedTest
    @MethodSource(Where.SANDBOXES)
    void aCloneThatBorrowsItsObjectsAndOneWithSha256Work(Target where) {
        user.sh(
                "git clone -q --shared . ../borrower; git init -q --object-format=sha256 ../sha; git -C ../sha commit -q --allow-empty -m first");
        for (String name : List.of("borrower", "sha")) {
            run(job(where, COMMIT).repository(user.directory().resolve(name)));
            assertThat(user.sh("cd ../" + name + "; git fsck; git log --format=%s"))
                    .isEqualTo("Add new\nfirst");
        }
    }

    @Tag("engine")
    @ParameterizedTest
    @EnumSource(names = {"DOCKER"})
    void borrowedObjectsAreMountedToo(Engine engine) {
        aCloneThatBorrowsItsObjectsAndOneWithSha256Work(engine);
    }

    private void addNestedSubmodules() {
        user.sh("""
                for r in inner outer; do git init -q ../$r; (cd ../$r; echo $r > $r.txt; git add .; git commit -qm $r); done
                (cd ../outer; git submodule -q add ../inner in; git commit -qm in)
                git submodule -q add ../outer 'lib/o ut'; git submodule -q update --init --recursive; git commit -qm sub
                """);
    }

    @ParameterizedTest
    @EnumSource
    void submodulesAreReadableAndTheirLinksStayIntact(Where where) {
        addNestedSubmodules();
        Result result = run(
                job(where, "cat lib/*/in/inner.txt; git status --porcelain; echo n > n; git add -A; git commit -qm N"));
        assertThat(result.text()).isEqualTo("inner");
        assertThat(result.recoveryRef()).isEmpty();
        assertThat(user.sh("git show --format= --name-only; git status --porcelain"))
                .isEqualTo("n");
    }

    private static final String COMMIT_INSIDE =
            "(cd lib/*/in; " + COMMIT + "; cd ..; git commit -qam Bump; echo loose > loose.txt); git commit -qam Bump";

    @ParameterizedTest
    @MethodSource(Where.SANDBOXES)
    void commitsAndFilesInsideSubmodulesReturn(Target where) {
        addNestedSubmodules();
        Result result = run(job(where, COMMIT_INSIDE));
        assertThat(user.sh("git submodule -q update --recursive --no-fetch; cat lib/*/in/new.txt"))
                .isEqualTo("new");
        assertThat(user.sh("cd lib/*; git show " + result.recoveryRef().orElseThrow() + ":loose.txt"))
                .isEqualTo("loose");
    }

    @Tag("engine")
    @ParameterizedTest
    @EnumSource(names = {"DOCKER"})
    void theObjectsOfSubmodulesAreMountedToo(Engine engine) {
        commitsAndFilesInsideSubmodulesReturn(engine);
    }

    @Test
    void commitsInsideSubmodulesLandInCurrentMode() {
        assertCommitsInsideSubmodulesLand(script -> current(Where.MOUNTED, script));
    }

    @Tag("engine")
    @Test
    void commitsInsideSubmodulesLandInPlace() {
        assertCommitsInsideSubmodulesLand(script -> inPlace(Engine.DOCKER, script));
    }

    private void assertCommitsInsideSubmodulesLand(Function<String, Job.Builder> job) {
        addNestedSubmodules();

        run(job.apply(COMMIT_INSIDE));
        assertThat(user.sh("rm lib/*/loose.txt; git status --porcelain; git -C lib/*/in log -1 --format=%s"))
                .isEqualTo("Add new");
    }

    static Stream<Target> hostAndDocker() {
        return Stream.of(Where.LOCAL, Engine.DOCKER, Engine.DOCKER_ISOLATED);
    }

    /** It is in the engine tier because the lab installs Git LFS on the host. */
    @Tag("engine")
    @ParameterizedTest
    @MethodSource("hostAndDocker")
    void lfsFilesHaveTheirRealBytesBothWays(Target where) {
        user.sh(
                "git lfs install >/dev/null; git lfs track '*.bin'; echo one > a.bin; echo two > b.bin; git add .; git commit -qm lfs");
        Result result = run(job(where, "cat a.bin; echo changed > b.bin; git commit -qam Change"));
        assertThat(result.text()).isEqualTo("one");
        assertThat(user.sh("cat b.bin; git status --porcelain")).isEqualTo("changed");
        assertThat(user.sh("git show HEAD:b.bin")).startsWith("version https://git-lfs");
    }

    @Tag("engine")
    @Test
    void anExportHasTheLfsContentOfEveryCommit() {
        user.sh(
                "git lfs install >/dev/null; git lfs track '*.bin'; echo one > a.bin; git add .; git commit -qm lfs; git clone -q . ../elsewhere");
        Result held = run(job(
                        Where.LOCAL,
                        "echo two > b.bin; git add .; git commit -qm Add; echo three > b.bin; git commit -qam Change")
                .review(true));

        user.outpost().runs().export(held.id(), user.directory().resolve("work.bundle"));

        assertThat(user.sh("""
        cd ../elsewhere; git fetch -q ../work.bundle HEAD; git remote remove origin; tar -xf ../work.lfs.tar -C .git
        git checkout -q FETCH_HEAD; cat b.bin; git checkout -q HEAD^; cat b.bin
        """)).isEqualTo("three\ntwo");
    }

    @ParameterizedTest
    @EnumSource
    void mergesEmptyCommitsModesAndOddNamesKeepTheirIds(Where where) {
        Result result = run(job(where, """
                git switch -qc side; git commit -q --allow-empty -m Empty; git switch -q -
                head -c 3000000 /dev/urandom > big.bin; ln -s nowhere link; git rm -q README.md
                for name in 'café' '日本語' 'new
                line' -dash 'q"uo\\te'; do echo x > "./$name"; done
                chmod +x ./-dash; git add -A; git commit -qm Files; git merge -q --no-ff -m Merge side
                git log --topo-order --format='%H %T %P'
                """));
        assertThat(result.commits())
                .hasSize(3)
                .last()
                .extracting(Commit::subject)
                .isEqualTo("Merge");
        assertThat(user.sh("git log --topo-order --format='%H %T %P'; git status --porcelain"))
                .isEqualTo(result.text());
        assertThat(user.repository().resolve("new\nline")).hasContent("x");
    }

    @ParameterizedTest
    @EnumSource
    void commitsOnADetachedHeadOrAnotherBranchLand(Where where) {
        run(job(where, "git checkout -q --detach; " + COMMIT));
        run(job(where, "git switch -qc mine; git commit -q --allow-empty -m Switched"));
        run(job(where, "git commit -q --allow-empty -m Looked; git checkout -q HEAD~2"));
        assertThat(subjects("main")).isEqualTo("Looked,Switched,Add new,first");
    }

    @ParameterizedTest
    @EnumSource
    void rewrittenHistoryIsKeptAndMovesNothing(Where where) {
        Result result =
                resultOf(failure(ErrorCode.HISTORY_REWRITTEN, job(where, "git commit -q --amend -m Rewritten")));
        assertThat(subjects("main")).isEqualTo("first");
        assertThat(subjects(result.recoveryRef().orElseThrow())).isEqualTo("Rewritten");
    }

    @ParameterizedTest
    @EnumSource
    void nestedRepositoriesStashesAndSideBranchesAreInTheRecoveryRef(Where where) {
        Result result = run(job(where, """
                git switch -qc side; git commit -q --allow-empty -m Side; git switch -q -
                git switch -q --detach; git commit -q --allow-empty -m Abandoned; git switch -q -
                for n in 1 2; do echo $n >> README.md; git stash -q -m "Stash $n"; done
                git init -q 'né sted'; git init -q unborn; echo u > unborn/u.txt
                cd 'né sted'; echo n > n.txt; git add .; git -c user.name=n -c user.email=n@example.com commit -qm Nested
                echo loose > loose.txt
                """));
        assertThat(subjects(result.recoveryRef().orElseThrow()))
                .contains("Side", "Abandoned", "Stash 1", "Stash 2", "Nested");
        assertThat(kept(result, "'né sted/loose.txt'")).isEqualTo("loose");
        assertThat(kept(result, "unborn/u.txt")).isEqualTo("u");
        assertThat(subjects("main")).isEqualTo("first");
    }

    @Tag("engine")
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theUsersGitDirectoryCannotBeChangedFromAContainer(boolean inPlace) {
        user.sh("git branch other; git gc -q");
        String state = "git for-each-ref refs/heads/other; cat .git/config; ls .git/hooks; git fsck";
        String before = user.sh(state);
        String vandal =
                "git branch -D other || true; git config core.fsmonitor evil; mkdir -p .git/hooks; touch .git/hooks/evil; "
                        + "rm -rf " + user.repository()
                        + "/.git 2>/dev/null || true; git config --unset core.fsmonitor; git config a.b c; "
                        + "git worktree prune; git gc -q --prune=now; " + COMMIT;
        run(inPlace ? inPlace(Engine.DOCKER, vandal) : current(Engine.DOCKER, vandal));
        assertThat(user.sh(state)).isEqualTo(before);
        assertThat(subjects("main")).isEqualTo("Add new,first");
    }

    @Test
    void currentInAContainerIsRefusedWhenFilesUseAFilter() {
        user.sh("git config filter.crypt.clean rev; echo 'README.md filter=crypt' > .gitattributes");
        assertThat(failure(ErrorCode.UNSUPPORTED, current(Where.MOUNTED, COMMIT))
                        .message())
                .contains("crypt", "README.md");
    }

    @Test
    void aMissingRepositoryOrCommitIsNamed() {
        assertThat(failure(ErrorCode.INVALID_INPUT, job(Where.LOCAL, COMMIT).repository(user.home()))
                        .message())
                .contains("not in a Git repository");
        user.sh("git init -q ../empty");
        assertThat(failure(
                                ErrorCode.INVALID_INPUT,
                                job(Where.LOCAL, COMMIT)
                                        .repository(user.directory().resolve("empty")))
                        .message())
                .contains("no commit yet");
    }

    @ParameterizedTest
    @EnumSource
    void withoutAnIdentityCommitsAreOutposts(Where where) {
        user.sh("git config --global --remove-section user; git config --global user.useConfigOnly true");
        run(meanwhile(
                job(where, COMMIT), "git -c user.name=u -c user.email=u@example.com commit -q --allow-empty -m Mine"));
        assertThat(user.sh("git log -1 --format=%an; git log -1 --format=%an HEAD^2"))
                .isEqualTo("Outpost\nOutpost");
    }

    @ParameterizedTest
    @MethodSource(Where.SANDBOXES)
    void unusualSettingsPathsAndVariablesChangeNothing(Target where) {
        user.sh("""
                git clone -q . '../wé ird, "p:ath"'
                printf '*.tmp\\n' > ~/ignored
                for setting in color.ui=always merge.ff=false branch.main.mergeOptions=--squash merge.autoStash=true \\
                  commit.gpgSign=true log.showSignature=true diff.renames=copies status.showUntrackedFiles=no \\
                  core.splitIndex=true core.quotePath=false i18n.logOutputEncoding=latin1 'core.excludesFile=~/ignored' \\
                  merge.verifySignatures=true 'user.name=Zoë "Z" \\ Y'; do
                  git config --global "${setting%%=*}" "${setting#*=}"
                done
                """);
        Map<String, String> environment = new HashMap<>(user.environment());
        environment.putAll(
                Map.of("GIT_DIR", "/nowhere", "GIT_INDEX_FILE", "/nowhere/index", "LC_ALL", "tr_TR.ISO-8859-9"));
        Path odd = user.directory().resolve("wé ird, \"p:ath\"");
        Result result = Outpost.create(environment)
                .dispatch(job(where, "touch x.tmp; echo n > n; git add -A; git commit -qm Déjà")
                        .repository(odd)
                        .build());

        assertThat(result.commits()).extracting(Commit::subject).containsExactly("Déjà");
        assertThat(result.recoveryRef()).isEmpty();
        assertThat(user.sh("cd ../w*; git ls-files; git rev-list --count HEAD")).isEqualTo("README.md\nn\n2");
    }

    @Tag("engine")
    @ParameterizedTest
    @EnumSource(names = {"DOCKER", "PODMAN"})
    void anUnusualPathCanBeMounted(Engine engine) {
        unusualSettingsPathsAndVariablesChangeNothing(engine);
    }

    @ParameterizedTest
    @EnumSource
    void theSandboxHasReachableTagsAndNoOtherBranchOrRemote(Where where) {
        user.sh(
                "git tag -a -m v v1; git switch -qc private; git commit -q --allow-empty -m P; git tag v2; git switch -q main; "
                        + "git remote add origin https://user:secret@example.com/r");
        Result result = run(
                job(where, "git describe; git for-each-ref --format='%(refname:short)' | grep -v job-; git remote"));
        assertThat(result.text()).isEqualTo("v1\nmain\nv1");
    }
}
