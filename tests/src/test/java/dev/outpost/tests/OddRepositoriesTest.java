package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.job.BranchMode;
import dev.outpost.job.Job;
import dev.outpost.result.Result;
import dev.outpost.run.LandOptions;
import dev.outpost.run.Sandbox;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever state plain Git can commit from, saving, checking and committing work in. */
class OddRepositoriesTest extends Scenario {
    /** Makes the repository a sparse, partial clone whose remote is out of reach. */
    private void cloneSparselyWithoutContent() {
        user.sh("""
                mkdir far; echo a > far/a; echo b > far/b; git add .; git commit -qm far
                git config uploadpack.allowFilter true; cd ..; mv repo origin
                git clone -q --filter=blob:none --sparse "file://$PWD/origin" repo; rm -rf origin
                """);
    }

    @ParameterizedTest
    @CsvSource({"MOUNTED, false", "MOUNTED, true", "ISOLATED, false"})
    void aSparsePartialCloneIsCommittedToAndChecked(Where where, boolean current) {
        cloneSparselyWithoutContent();
        String script = "echo new > new.txt; mkdir far; echo c > far/c; echo over > far/a";

        run((current ? current(where, script) : job(where, script))
                .autoCommit(true)
                .verify("test -f new.txt -a -f far/c"));

        assertThat(user.sh("git diff-tree -r --name-status HEAD^ HEAD; git status --porcelain; cat new.txt"))
                .isEqualTo("M\tfar/a\nA\tfar/c\nA\tnew.txt\nnew");
    }

    @Test
    void aCheckInASparsePartialCloneKeepsTheFilesOutsideItsPatterns() {
        cloneSparselyWithoutContent();
        Job options = job(
                        Where.MOUNTED,
                        "mkdir far; echo c > far/c; git add --sparse far; git commit -qm C; echo d > far/d")
                .verify("test -f far/c -a ! -f far/d")
                .build();

        String id;
        try (Sandbox sandbox = user.outpost().open(options.options())) {
            id = sandbox.id();
            sandbox.start(options.task()).await();
            assertThat(sandbox.exec("cat far/c far/d").stdout()).isEqualTo("c\nd");
        }
        runs().land(id, LandOptions.defaults().withAutoCommit(true).withNoVerify(true));

        assertThat(user.sh("git show main:far/d")).isEqualTo("d");
    }

    static Stream<String> states() {
        return Stream.of(
                "echo more > more.txt; git add -N more.txt",
                "echo more > more.txt; git init -q empty",
                "echo more > more.txt; git init -q --object-format=sha256 other; cd other; git -c user.name=a -c user.email=a@b commit -q --allow-empty -m x",
                "echo more > more.txt; mkdir broken; echo 'gitdir: /nowhere' > broken/.git; echo x > broken/x",
                "echo more > more.txt; git bisect start",
                "mkdir d; echo f > d/f; git add d; git commit -qm D; mv d e; ln -s e d; echo more > more.txt");
    }

    @ParameterizedTest
    @MethodSource("states")
    void whatTheAgentLeavesIsSavedCheckedAndCommitted(String state) {
        String script = COMMIT + "; " + state;

        Result checked = run(job(Where.MOUNTED, script)
                .branchMode(BranchMode.named("side"))
                .verify("test -f new.txt -a ! -e more.txt"));
        run(job(Where.MOUNTED, script).autoCommit(true).verify("test -f more.txt"));

        assertThat(kept(checked, "more.txt")).isEqualTo("more");
        assertThat(user.sh("cat more.txt; git ls-files -s | grep -c ^160000 || :"))
                .isEqualTo("more\n0");
    }

    @Test
    void theConflictMarkersOfAnUnfinishedCherryPickAreNotCommitted() {
        Result run = run(job(Where.MOUNTED, """
                git switch -qc other; echo theirs > README.md; git commit -qam Theirs; git switch -q -
                echo ours > README.md; git commit -qam Ours; git cherry-pick other || :
                """).autoCommit(true).verify("grep -qx ours README.md"));

        assertThat(user.sh("cat README.md")).isEqualTo("ours");
        assertThat(kept(run, "README.md")).contains("<<<<<<<");
    }

    @ParameterizedTest
    @MethodSource(Where.SANDBOXES)
    void aNestedRepositoryWithAnotherHashFormatComesBackWithItsFilesAndItsHistory(Where where) {
        Result run = run(job(where, COMMIT + """
                ; git init -q --object-format=sha256 inner; cd inner; echo old > file; git add .
                git -c user.name=a -c user.email=a@b commit -qm Inner; echo now > file
                """));

        assertThat(kept(run, "inner/file")).isEqualTo("now");
        assertThat(user.sh("""
                git init -q --object-format=sha256 ../inner
                git show %s^2^:history.pack | git -C ../inner index-pack --stdin >/dev/null
                git -C ../inner cat-file --batch-all-objects --batch | grep -ax -e old -e Inner | sort
                """.formatted(run.recoveryRef().orElseThrow()))).isEqualTo("Inner\nold");
    }

    @ParameterizedTest
    @ValueSource(strings = {"outpost", "a'b\"c;$(d)=e&f#%s", "@/é\u2028.x", "-x", "refs/heads/tagged"})
    void anyLegalBranchNameWorks(String name) {
        user.environment().put("NAME", name);
        user.sh("git update-ref \"refs/heads/$NAME\" HEAD; git symbolic-ref HEAD \"refs/heads/$NAME\"; git tag tagged");

        run(meanwhile(job(Where.MOUNTED, COMMIT).verify("true"), "git commit -q --allow-empty -m Mine"));
        run(current(Where.MOUNTED, "echo more > more.txt").autoCommit(true).verify("test -f more.txt"));

        assertThat(user.sh("git symbolic-ref HEAD; git status --porcelain; cat new.txt more.txt"))
                .isEqualTo("refs/heads/" + name + "\nnew\nmore");
    }

    @Test
    void ignoredInstructionsAndSettingsForAgentsAreNamedWhenTheWorkspaceLacksThem() {
        user.sh("""
                printf 'CLAUDE.md\\n.mcp.json\\nAGENTS.md\\ntarget\\n' > .gitignore; git add .; git commit -qm ignore
                mkdir target; touch CLAUDE.md .mcp.json AGENTS.md target/x
                """);

        assertThat(local("true", "--branch-mode=integrate", "--copy=AGENTS.md")
                        .expect(0)
                        .err())
                .contains(
                        "The agent does not get your ignored files (.mcp.json, CLAUDE.md). To give it one: --copy PATH");
    }
}
