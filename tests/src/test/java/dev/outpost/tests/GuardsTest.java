package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.Result;
import dev.outpost.support.Cli;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The guards that a job sets, and what every guard tells the agent. */
class GuardsTest extends Scenario {
    @BeforeEach
    void addTests() {
        user.sh("mkdir tests; echo check > tests/one; git add tests; git commit -qm tests");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo weaker > tests/one",
                "rm tests/one",
                "mv tests/one moved",
                "chmod +x tests/one",
                "echo > tests/new"
            })
    void anyChangeToAProtectedFileStopsTheRun(String change) {
        Cli.Outcome run = local(
                        change + "; git add -A; git commit -qm change", "--protect=tests/", "--branch-mode=integrate")
                .expect(4);

        assertThat(run.err()).containsPattern("The work changes tests/(one|new), which the job protects");
        assertThat(subjects("main")).isEqualTo("tests,first");
    }

    @Test
    void anUncommittedChangeForTheCheckoutCountsAndTheUsersOwnPendingEditDoesNot() {
        user.sh("echo mine >> tests/one; seq 100 > long");

        run(current(Where.LOCAL, COMMIT).protect("tests").maxDiff(1));
        failure(
                ErrorCode.PROTECTED_PATH,
                current(Where.LOCAL, "echo > tests/one").protect("tests"));
        failure(ErrorCode.DIFF_TOO_LARGE, current(Where.LOCAL, "seq 5 > five").maxDiff(4));
    }

    @Test
    void eachViolationGoesBackToTheAgentWhileRetriesAreLeft() {
        Result result = run(job(Where.MOUNTED, """
            case $(cat) in
            *'holds a secret: API_TOKEN in leak'*) git rm -q leak; git commit -q --amend --no-edit ;;
            *'may not change'*tests/one*) git checkout -q HEAD~ tests; git commit -qm restore ;;
            *'adds and deletes 9 lines'*'limit is 5'*) seq 5 > long; git commit -qam shorten ;;
            *) echo "$API_TOKEN" > leak; echo > tests/one; seq 9 > long; git add -A; git commit -qm work ;;
            esac""")
                .env("API_TOKEN", "a-secret-of-some-length")
                .protect("tests/**")
                .maxDiff(5)
                .retries(3));

        assertThat(subjects("main")).isEqualTo("shorten,restore,work,tests,first");
        assertThat(result.diff().insertions()).isEqualTo(5);
        assertThat(user.sh("git log -p main")).doesNotContain("a-secret");
    }

    @Test
    void theGuardsOfTheStartHoldForEveryLaterCommandUntilTheUserOverridesThem() {
        user.sh("printf 'protect = \"tests\"\\nmax-diff = 3\\n' > outpost.toml; git add .; git commit -qm guards");
        String id = local(
                        "echo > tests/one; seq 9 > long; git add -A; git commit -qm work",
                        "--branch-mode=integrate",
                        "--json")
                .expect(4)
                .json()
                .path("id")
                .asString();
        user.sh(
                "git rm -q outpost.toml; echo '* binary' > .gitattributes; git add .; git commit -qm lifted; git init -q --bare ../remote; git remote add origin ../remote");

        cli("land", id).expect(4);
        assertThat(cli("push", id).expect(4).err()).contains("outpost push --force " + id);
        Cli.Outcome resumed = cli(
                        "run", "--resume", id, "--command=git checkout -q HEAD~ tests; git commit -qm restore")
                .expect(4);

        assertThat(resumed.err()).contains("adds and deletes 9 lines, and the limit is 3");
        assertThat(user.sh("git ls-remote origin")).isEmpty();
        assertThat(cli("land", "--force", "last").expect(0).out())
                .contains("with --force, past the limit of 3 changed lines");
    }

    @Test
    void aFileThatOnlyMovesHasNoChangedLines() {
        user.sh("seq 100 > long; git add long; git commit -qm long");

        assertThat(run(job(Where.LOCAL, "git mv long moved; git commit -qm move")
                                .maxDiff(1))
                        .integratedInto())
                .contains("main");
    }

    @Test
    void noVerifySkipsTheRepositorysCheckForOneRun() {
        user.sh("echo 'verify = \"false\"' > outpost.toml; git add .; git commit -qm check");

        assertThat(local(COMMIT, "--no-verify").expect(0).out()).contains("Its check was skipped with --no-verify.");
        cli("run", "--resume=last", "--command=" + commit("more")).expect(1);
        local(COMMIT, "--no-verify", "--verify=true").expect(2);

        assertThat(subjects("main")).startsWith("Add new,check");
    }
}
