package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.job.Job;
import dev.outpost.result.CheckState;
import dev.outpost.result.ErrorCode;
import dev.outpost.support.Cli;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class JobDocumentTest extends Scenario {
    private static final String TOKEN = "npm_4f8Zk29xQp71LmB3";

    @Test
    void thePrintedJobHoldsTheSettingsAndNoSecretAndRunsAsItIs() {
        user.sh("echo 'verify = \"test -e new.txt\"' > outpost.toml; git add .; git commit -qm settings");
        String printed = local(
                        "echo $MODE ${#NPM_TOKEN}; " + COMMIT,
                        "--env=MODE=fast",
                        "--env=NPM_TOKEN=" + TOKEN,
                        "--print-job")
                .expect(0)
                .out();
        assertThat(printed)
                .contains("test -e new.txt", "\"MODE=fast\"", "\"NPM_TOKEN\"")
                .doesNotContain(TOKEN);
        assertThat(runs().list()).isEmpty();

        Cli elsewhere = new Cli(user).in(user.home()).stdin(printed);
        assertThat(elsewhere.run("run", "--job", "-").expect(2).err()).contains("NPM_TOKEN is not set");
        user.environment().put("NPM_TOKEN", TOKEN);
        JsonNode run = elsewhere
                .run("run", "--job", "-", "--env=MODE=slow", "--json")
                .expect(0)
                .json();

        assertThat(run.path("text").asString()).isEqualTo("slow 20");
        assertThat(run.path("check").asString()).isEqualTo("passed");
    }

    @Test
    void anUnknownKeyIsExit2AndIsNamed() {
        FileTrees.write(user.directory().resolve("job.json"), "{\"brief\": \"Go.\", \"verfy\": \"true\"}");

        assertThat(new Cli(user).run("run", "--job", "../job.json").expect(2).err())
                .contains("job.json, key 'verfy'", "Did you mean verify?");
    }

    @Test
    void aJavaJobTakesTheSettingsOnlyOnRequest() {
        user.sh("echo 'verify = \"false\"' > outpost.toml; git add .; git commit -qm settings");
        Job job = Job.fromJson(
                job(Where.LOCAL, "git commit -q --allow-empty -m Work").build().toJson());

        failure(
                ErrorCode.CHECK_FAILED,
                () -> user.outpost().dispatch(user.outpost().withSettings(job)));
        assertThat(user.outpost().dispatch(job).check()).isEqualTo(CheckState.NONE);
    }
}
