package dev.outpost.tests.agent;

import dev.outpost.support.Lab;
import dev.outpost.support.Scratch;
import dev.outpost.testkit.model.ScriptedModel;
import dev.outpost.testkit.model.Step;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** A scratch machine for each test of a real CLI, and a scripted model that ends with the test. */
@Tag("engine")
abstract class AgentScenario {
    Scratch user;
    ScriptedModel model;

    @BeforeEach
    void makeUser(@TempDir Path directory) {
        Lab.agentImage();
        user = new Scratch(directory);
    }

    @AfterEach
    void stopModel() {
        if (model != null) {
            model.close();
        }
    }

    void script(Step... steps) {
        model = ScriptedModel.start(Lab.hostAddress(), steps);
    }
}
