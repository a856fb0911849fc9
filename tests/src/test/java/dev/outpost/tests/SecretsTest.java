package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.job.BranchMode;
import dev.outpost.job.Job;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.LandOptions;
import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import dev.outpost.testkit.model.ScriptedModel;
import dev.outpost.testkit.model.Step;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Work that holds a secret of the run does not land. */
class SecretsTest extends Scenario {
    private static final String TOKEN = "npm_4f8Zk29xQp71LmB3";
    private static final String DUMP = "env > debug.txt; git add -A; git commit -qm Debug";

    @BeforeEach
    void exportTheToken() {
        user.environment().put("NPM_TOKEN", TOKEN);
    }

    private Job.Builder withToken(Target where, String script) {
        return job(where, script).env("NPM_TOKEN", TOKEN).env("NODE_ENV", "production");
    }

    @ParameterizedTest
    @MethodSource(Where.SANDBOXES)
    void aCommitWithASecretStopsTheRunAndIsKeptOnNoBranch(Where where) {
        OutpostException failure = failure(ErrorCode.SECRET_FOUND, withToken(where, DUMP));

        assertThat(failure.message()).contains("NPM_TOKEN in debug.txt").doesNotContain(TOKEN, "NODE_ENV");
        assertThat(user.sh("git log --branches --format=%s")).isEqualTo("first");
        assertThat(kept(resultOf(failure), "debug.txt")).contains(TOKEN);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                DUMP + "; git rm -q debug.txt; git commit -qm Tidy",
                "git commit -q --allow-empty -m \"Use $NPM_TOKEN\"",
                "touch $NPM_TOKEN; git add -A; git commit -qm Name",
                "{ head -c 65530 /dev/zero; echo $NPM_TOKEN; } > binary; git add -A; git commit -qm Binary",
                "env > uncommitted.txt"
            })
    void aSecretIsFoundWhereverTheWorkHoldsIt(String script) {
        String before = checkout();

        OutpostException failure =
                failure(ErrorCode.SECRET_FOUND, withToken(Where.LOCAL, script).branchMode(BranchMode.current()));

        assertThat(failure.message()).contains("NPM_TOKEN");
        assertThat(checkout()).isEqualTo(before);
        assertThat(user.sh("grep -rl " + TOKEN + " ../state || true")).isEmpty();
    }

    @Test
    void anOrdinarySettingAndAValueThatTheRepositoryHoldsAlreadyLand() {
        user.sh("echo test-key-123456 > fixture; git add .; git commit -qm fixture");

        run(withToken(Where.LOCAL, "echo NODE_ENV=$NODE_ENV $TEST_KEY > notes; git add -A; git commit -qm Notes")
                .env("TEST_KEY", "test-key-123456"));

        assertThat(user.sh("cat notes")).isEqualTo("NODE_ENV=production test-key-123456");
    }

    @ParameterizedTest
    @ValueSource(strings = {"echo '!.env' > .gitignore", "cp .env example.txt"})
    void aCopiedFileDoesNotLandUnderItsOwnNameOrAnother(String script) {
        user.sh("echo .env > .gitignore; git add .; git commit -qm ignore; echo DB_PASSWORD=hunter2-x91 > .env");

        OutpostException failure = failure(
                ErrorCode.SECRET_FOUND,
                job(Where.LOCAL, script + "; git add -A; git commit -qm All").copy(".env"));

        assertThat(failure.message()).contains("DB_PASSWORD from .env");
        assertThat(subjects("main")).isEqualTo("ignore,first");
    }

    @Test
    void aBundleGetsNoSecretUnlessTheUserForcesIt() {
        String run = resultOf(failure(ErrorCode.AGENT_FAILED, withToken(Where.LOCAL, "env > debug.txt; exit 1")))
                .id();

        assertThat(new Cli(user)
                        .run("export", run, "-o", "../work.bundle")
                        .expect(4)
                        .err())
                .contains("NPM_TOKEN in debug.txt");
        assertThat(user.directory().resolve("work.bundle")).doesNotExist();

        new Cli(user).run("export", "--force", run, "-o", "../work.bundle").expect(0);
        assertThat(user.directory().resolve("work.bundle")).isNotEmptyFile();
    }

    @Tag("engine")
    @Test
    void theKeyOfAnAgentThatHasItInsideDoesNotLand() {
        user.environment().put("ANTHROPIC_API_KEY", "sk-ant-fake-4f8Zk29xQp71");
        try (ScriptedModel model = ScriptedModel.start(Lab.hostAddress(), Step.run(DUMP), Step.say("Done."))) {
            Cli.Outcome outcome = new Cli(user)
                    .run(
                            "run",
                            "Debug.",
                            "--no-broker-key",
                            "--image",
                            Lab.agentImage(),
                            "--base-url",
                            model.anthropicUrl().toString())
                    .expect(4);

            assertThat(outcome.err()).contains("ANTHROPIC_API_KEY in debug.txt");
        }
        assertThat(subjects("main")).isEqualTo("first");
    }

    @Test
    void laterCommandsThatLackTheSecretStillRefuseTheWorkUntilTheUserForcesIt() {
        user.environment().remove("NPM_TOKEN");
        String id = resultOf(failure(ErrorCode.AGENT_FAILED, withToken(Where.LOCAL, DUMP + "; exit 1")))
                .id();

        failure(ErrorCode.SECRET_FOUND, () -> runs().land(id));
        failure(
                ErrorCode.SECRET_FOUND,
                job(Where.LOCAL, "git rm -q debug.txt; git commit -qm Tidy")
                        .env("NPM_TOKEN", "another")
                        .resume(id));
        assertThat(subjects("main")).isEqualTo("first");

        Result forced = runs().land(id, LandOptions.defaults().withForce(true));
        assertThat(subjects("main")).isEqualTo("Debug,first");
        assertThat(forced.notes()).anySatisfy(note -> assertThat(note).contains("--force", "secrets"));
    }

    @Test
    void afterACrashWorkThatCannotBeSearchedDoesNotLand() {
        user.environment().remove("NPM_TOKEN");
        user.sh("echo NPM_TOKEN=" + TOKEN + " > ../vars.env");
        Tripwire.set(user, "git", "index-pack*", 1, false);
        localKilled(DUMP, "--env-file=../vars.env");
        String id = runs().recover(runs().needingRecovery().get(0).id()).id();

        assertThat(failure(ErrorCode.SECRET_FOUND, () -> runs().land(id)).message())
                .contains("NPM_TOKEN");
        assertThat(subjects("main")).isEqualTo("first");
    }

    @Test
    void theCommandLineMasksSecretsInTheAgentsTextAndLeavesSettingsAlone() {
        Cli.Outcome outcome = local(
                        "echo $NPM_TOKEN $NODE_ENV", "--env=NPM_TOKEN", "--env=NODE_ENV=production", "--json")
                .expect(0);

        assertThat(outcome.json().path("text").asString()).isEqualTo("*** production");
        assertThat(outcome.out() + outcome.err()).doesNotContain(TOKEN);
    }
}
