package dev.outpost.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.Scripts;
import dev.outpost.support.Lab;
import dev.outpost.support.Scratch;
import dev.outpost.testkit.model.ScriptedModel;
import dev.outpost.testkit.model.Step;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("engine")
class FixLinksTest {
    @Test
    void theExampleBringsBackTheCommitOfTheRealClaudeCode(@TempDir Path directory) {
        String image = Lab.agentImage();
        Scratch scratch = new Scratch(directory);
        try (ScriptedModel model = ScriptedModel.start(
                Lab.hostAddress(),
                Step.run("echo '[guide](guide.md)' > README.md && git commit -qam 'Fix the link'"),
                Step.say("The link is fixed."))) {
            scratch.environment().put("ANTHROPIC_BASE_URL", model.anthropicUrl().toString());
            scratch.environment().put("ANTHROPIC_API_KEY", "fake-key-for-the-scripted-model");
            scratch.environment().put("CLASSPATH", System.getProperty("java.class.path"));
            String java = Scripts.quote(System.getProperty("java.home") + "/bin/java");

            String output = scratch.sh(java + " " + FixLinks.class.getName() + " . " + image);

            assertThat(output).isEqualTo("The link is fixed.\n" + scratch.sh("git rev-parse main") + " Fix the link");
            assertThat(scratch.sh("cat README.md")).isEqualTo("[guide](guide.md)");
            assertThat(model.requests().get(0).body()).contains("Fix the broken links in the README");
        }
    }
}
