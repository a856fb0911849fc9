package dev.outpost.image;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the recipe's last step with a stand-in for npm 12, which leaves a stub unless the package may run its scripts. */
class RecipeTest {
    @TempDir
    Path directory;

    @Test
    void eachAgentMayRunItsInstallScriptAndOneThatDoesNotStartFailsTheBuild() {
        assertThat(install("@anthropic-ai/claude-code@2.1.358").text()).endsWith("the real CLI");
        assertThat(install("@anthropic-ai/broken@1.0.0").status()).isEqualTo(126);
    }

    private Program.Exit install(String agents) {
        FileTrees.write(directory.resolve("npm"), """
        #!/bin/sh
        echo 'exit 126' >"${0%/*}/claude"
        [ "${npm_config_allow_scripts-}" != @anthropic-ai/claude-code ] || echo 'echo the real CLI' >"${0%/*}/claude"
        chmod +x "${0%/*}/claude"
        """);
        String tools =
                "chmod +x npm; mkdir -p tmp; for tool in chmod mkdir rm sed; do ln -sf \"$(command -v $tool)\" .; done; PATH=$PWD\n";
        String recipe = Recipe.dockerfile();
        String step = recipe.substring(recipe.lastIndexOf("\nRUN ") + "\nRUN ".length())
                .replace("/tmp/", "./tmp/");
        return new Program(Map.of("PATH", "/usr/bin:/bin", "AGENTS", agents), List.of("sh", "-c", tools + step))
                .in(directory)
                .run();
    }
}
