package dev.outpost.tests.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.agent.Agent;
import dev.outpost.agent.codex.Codex;
import dev.outpost.agent.driver.AgentSettings;
import dev.outpost.io.FileTrees;
import dev.outpost.result.ErrorCode;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import org.junit.jupiter.api.Test;

class CodexTest extends RealAgentTest {
    @Override
    Agent agent(AgentSettings settings) {
        return Codex.create().withSettings(settings);
    }

    @Override
    URI baseUrl() {
        return model.openAiUrl();
    }

    @Override
    String keyVariable() {
        return "OPENAI_API_KEY";
    }

    @Override
    void logIn() {
        String claims =
                "{\"https://api.openai.com/auth\":{\"chatgpt_plan_type\":\"plus\",\"chatgpt_account_id\":\"a\"}}";
        String idToken =
                "e30." + Base64.getUrlEncoder().withoutPadding().encodeToString(claims.getBytes(UTF_8)) + ".fake";
        FileTrees.write(scratch.home().resolve(".codex/auth.json"), """
                {"auth_mode": "chatgpt", "OPENAI_API_KEY": null, "last_refresh": "%s", "tokens": {"id_token": "%s",
                 "access_token": "%s", "refresh_token": "fake-refresh-token", "account_id": "a"}}
                """.formatted(Instant.now(), idToken, SECRET));
    }

    @Test
    void aSuppliedConfigFileStillApplies() {
        Path config = scratch.directory().resolve("config.toml");
        FileTrees.write(config, "model = \"from-the-file\"\n");
        dispatch(job(script(DONE)).file(config, "~/.codex/config.toml"));

        assertThat(model.requests().get(0).body()).contains("\"model\":\"from-the-file\"");
    }

    @Test
    void anUnreachableModelFailsAfterSixVisibleRetries() {
        AgentSettings settings = script(DONE);
        model.close();
        failure(job(settings), ErrorCode.MODEL_UNAVAILABLE);

        assertThat(notices())
                .filteredOn(notice -> notice.contains("trying the model again"))
                .hasSize(6);
    }
}
