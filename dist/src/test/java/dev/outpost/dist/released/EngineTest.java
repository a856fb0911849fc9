package dev.outpost.dist.released;

import static dev.outpost.dist.released.User.assertEvent;
import static dev.outpost.dist.released.User.assertFields;
import static dev.outpost.dist.released.User.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import dev.outpost.testkit.model.Gate;
import dev.outpost.testkit.model.ScriptedModel;
import dev.outpost.testkit.model.Step;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The released manual's commands and JSON that need Docker or a real agent. */
@Tag("engine")
class EngineTest {
    private User user;

    @BeforeEach
    void makeARepository(@TempDir Path directory) {
        user = new User(directory);
    }

    @Test
    void theCommandForCiRunsASteeredAgentUnderAnEgressRule() throws InterruptedException {
        user.write("brief.md", "Add a file.");
        user.write("check.sh", "#!/bin/sh\ntest -f a\n");
        user.scratch.sh("chmod +x check.sh; git add .; git commit -qm Check; git switch -q --detach");
        String line = "run --brief-file brief.md --branch agent/1 --verify ./check.sh --retries 1 --egress model-only"
                + " --timeout 20m --image " + Lab.agentImage();
        assertThat(text(user.json(3, line), "error/code")).isEqualTo("credential_missing");
        Gate gate = Gate.closed();

        try (ScriptedModel model = ScriptedModel.start(
                Step.run("curl -s http://refused.invalid; touch a; git add a; git commit -qm Add")
                        .heldBy(gate),
                Step.say("Done."))) {
            user.scratch.environment().put("ANTHROPIC_API_KEY", "fake-key-for-the-scripted-model");
            try (Cli.Started started = user.start(line + " --base-url " + model.anthropicUrl())) {
                gate.awaitRequest(Duration.ofMinutes(2));
                String id = text(user.json(0, "runs"), "0/id");
                JsonNode steered = user.json(0, "steer " + id + " 'Leave the public API as it is'");
                gate.open();
                JsonNode run = started.await().expect(0).json();

                assertThat(text(steered, "id")).isEqualTo(id);
                assertThat(text(steered, "delivery")).isEqualTo("live");
                assertFields(run, "usage/costUsd commits/0");
                assertThat(user.scratch.sh("git log -1 --format=%s " + text(run, "branch")))
                        .isEqualTo("Add");
                JsonNode logs = user.json(0, "logs " + id);
                assertEvent(logs, "tool", "id name text");
                assertEvent(logs, "tool_finished", "id failed");
                assertEvent(logs, "usage", "usage/input");
                assertEvent(logs, "egress_refused", "destination text");
            }
        }
    }

    @Test
    void anImageIsBuiltAndAContainerTakesItsFlagsAndKeepsACache() {
        String image = "outpost-manual-" + UUID.randomUUID();
        user.write(".outpost/Dockerfile", "FROM " + Lab.image() + "\n");
        user.write("../supplied", "supplied\n");
        try {
            assertFields(user.json(0, "image build --sandbox docker --image " + image), "provider image recipe");

            JsonNode run = user.json(0, "run --image " + image + """
                     --isolated --depth 1 --no-bootstrap --cpus 1 --memory 512m --pids-limit 999 --network none
                    --file ../supplied:~/supplied --cache ccache:~/.cache/ccache:gcc-14
                    --command 'echo $HOME; tee ~/.cache/ccache/kept <~/supplied'""");

            assertThat(text(run, "text")).isEqualTo("/outpost/home\nsupplied");
            assertFields(user.json(0, "cache list").path(0), "name key repository provider bytes lastUsed");
            user.json(0, "cache clear ccache");
            assertThat(user.json(0, "cache list")).isEmpty();
        } finally {
            user.scratch.sh("docker rmi --no-prune " + image + " || :");
        }
    }
}
