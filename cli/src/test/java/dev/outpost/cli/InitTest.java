package dev.outpost.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.image.Recipe;
import dev.outpost.io.FileTrees;
import dev.outpost.support.Cli;
import dev.outpost.support.Scratch;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What {@code init} makes of each kind of project. Its settings must be ones that a repository may have. */
class InitTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        pom.xml                       | maven  | mvn -B -q dependency:go-offline                           | mvn -B -q verify                      |
        pom.xml mvnw                  | maven  | sh mvnw -B -q dependency:go-offline                       | sh mvnw -B -q verify                  |
        build.gradle.kts gradlew      | gradle | sh gradlew --no-daemon -q dependencies >/dev/null         | sh gradlew --no-daemon -q check       |
        package.json package-lock.json| npm    | npm ci                                                    | npm test                              |
        package.json pnpm-lock.yaml   |        | pnpm install --frozen-lockfile                            | pnpm test                             | corepack
        requirements.txt              | pip    | python3 -m venv .venv && .venv/bin/pip install -q -r requirements.txt pytest | .venv/bin/python -m pytest | python3-venv
        pyproject.toml uv.lock        |        | uv sync --frozen --all-extras                             | uv run --frozen python -m pytest      | uv
        Cargo.toml                    | cargo  | cargo fetch                                               | cargo test -q                         | cargo
        go.mod                        | go     | go mod download                                           | go test ./...                         | golang-go
        """)
    void itWritesCachesPreparationAndACheck(
            String files, String cache, String prepare, String verify, String tool, @TempDir Path directory) {
        Scratch user = new Scratch(directory);
        Stream.of(files.split(" "))
                .forEach(name ->
                        FileTrees.write(user.repository().resolve(name), "{\"scripts\": {\"test\": \"pytest\"}}"));

        new Cli(user).run("init").expect(0);

        JsonNode job =
                new Cli(user).run("run", "--print-job", "Work.").expect(0).json();
        assertThat(job.at("/cache/0").asString(null)).isEqualTo(cache);
        assertThat(job.at("/prepare/0").asString()).isEqualTo(prepare);
        assertThat(job.path("verify").asString()).isEqualTo(verify);
        assertThat(user.sh("cat .outpost/Dockerfile")
                        .substring(Recipe.dockerfile().length() - 1))
                .matches(tool == null ? "" : "(?s).*RUN .* " + tool + "\\b.*");
    }

    @Test
    void itNamesTheDevcontainerAndTheServicesAndOtherProvidersRefuseThem(@TempDir Path directory) {
        Scratch user = new Scratch(directory);
        user.sh(
                "mkdir .devcontainer; echo '{}' > .devcontainer/devcontainer.json; echo 'services: {}' > compose.yaml; echo testcontainers > pom.xml");
        Cli cli = new Cli(user);

        assertThat(cli.run("init").expect(0).out())
                .contains("Found Maven, .devcontainer/devcontainer.json, compose.yaml.", "--inner-engine");

        assertThat(cli.run("run", "--sandbox=local", "--command=true").expect(2).err())
                .contains("--no-devcontainer");
        assertThat(cli.run("run", "--sandbox=local", "--command=true", "--no-devcontainer")
                        .expect(2)
                        .err())
                .contains("--services none");
        cli.run("run", "--sandbox=local", "--command=true", "--no-devcontainer", "--services=none", "--no-verify")
                .expect(0);
    }

    @Test
    void doctorNamesAToolThatTheSandboxLacks(@TempDir Path directory) {
        Scratch user = new Scratch(directory);

        assertThat(new Cli(user)
                        .run(
                                "doctor",
                                "--sandbox=local",
                                "--command=true",
                                "--setup=echo pnpm; pnpm install",
                                "--verify=CI=1 uv run test && java -version")
                        .expect(3)
                        .out())
                .contains("The sandbox lacks uv, which");
    }
}
