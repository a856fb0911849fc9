package dev.outpost.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import dev.outpost.support.Scratch;
import dev.outpost.testkit.model.ScriptedModel;
import dev.outpost.testkit.model.Step;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@Timeout(120)
@Tag("engine")
class AcpCommandLineTest {
    @Test
    void anyAcpAgentRunsByItsCommandLine(@TempDir Path directory) {
        Scratch user = new Scratch(directory);
        try (ScriptedModel model = ScriptedModel.start(
                Lab.hostAddress(), Step.run("git commit -q --allow-empty -m Hello"), Step.say("Done."))) {
            JsonNode run = new Cli(user)
                    .run(
                            "run",
                            "Greet.",
                            "--json",
                            "--image",
                            Lab.agentImage(),
                            "--acp",
                            "COPILOT_OFFLINE=true copilot --acp --model 'scripted'",
                            "--env",
                            "COPILOT_PROVIDER_BASE_URL=" + model.openAiUrl())
                    .expect(0)
                    .json();

            assertThat(run.path("text").asString()).isEqualTo("Done.");
            assertThat(user.sh("git log -1 --format=%s")).isEqualTo("Hello");
        }
    }
}
