package dev.outpost.cli.command;

import dev.outpost.image.Recipe;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.io.Scripts;
import dev.outpost.settings.Checkout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The settings and the recipe that suit a project, from the files at the top of its checkout. */
final class FirstSettings {
    private final Path root;
    private final List<Toolchain> toolchains;
    private final List<Path> devcontainers;
    private final Optional<String> compose;

    FirstSettings(Path root) {
        this.root = root;
        toolchains = Toolchain.in(root);
        devcontainers = new Checkout(root).devcontainers();
        compose = Toolchain.has(root, "compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml")
                .filter(any -> devcontainers.stream()
                        .limit(1)
                        .noneMatch(file -> FileTrees.readIfPresent(file).contains("\"dockerComposeFile\"")));
    }

    List<String> recognised() {
        return Stream.of(
                        toolchains.stream().map(Toolchain::name),
                        devcontainers.stream()
                                .limit(1)
                                .map(file -> root.relativize(file).toString()),
                        compose.stream())
                .flatMap(some -> some)
                .toList();
    }

    String settings() {
        List<String> checks = toolchains.stream()
                .flatMap(toolchain -> toolchain.verify().stream())
                .toList();
        String lines = String.join(
                "\n",
                devcontainer(),
                (buildsTheProject() ? "# " : "") + list("services", compose.stream(), "compose.yaml"),
                list("cache", toolchains.stream().flatMap(toolchain -> toolchain.cache().stream()), "maven"),
                list("prepare", toolchains.stream().map(Toolchain::prepare), "npm ci"),
                list(
                        "prepare-key",
                        toolchains.stream().flatMap(toolchain -> toolchain.keys().stream()),
                        "package-lock.json"),
                (checks.isEmpty()
                        ? "# verify = " + json("mvn -q verify")
                        : "verify = " + json(String.join(" && ", checks))));
        return Scripts.text(FirstSettings.class, "outpost.toml")
                .replace("{{IMAGE}}", imageName())
                .replace("{{PROJECT}}", lines);
    }

    String recipe() {
        return Recipe.dockerfile()
                + toolchains.stream()
                        .filter(toolchain ->
                                devcontainers.isEmpty() && !toolchain.recipe().isEmpty())
                        .map(toolchain -> "\n# " + toolchain.name() + "\n" + toolchain.recipe())
                        .collect(Collectors.joining());
    }

    /** What the user may still want to do. */
    List<String> advice() {
        List<String> advice = new ArrayList<>();
        if (!toolchains.isEmpty()
                && toolchains.stream().allMatch(toolchain -> toolchain.verify().isEmpty())) {
            advice.add("No tests were found, so there is no check. Name one as verify in outpost.toml.");
        }
        if (buildsTheProject()) {
            advice.add(
                    compose.orElseThrow()
                            + " builds images, so it may start the project itself. If the tests need it, uncomment services in outpost.toml.");
        }
        if (Stream.of(
                        "pom.xml",
                        "build.gradle",
                        "build.gradle.kts",
                        "gradle/libs.versions.toml",
                        "package.json",
                        "pyproject.toml",
                        "requirements-dev.txt",
                        "Cargo.toml",
                        "go.mod")
                .anyMatch(name -> Toolchain.read(root, name).contains("testcontainers"))) {
            advice.add("Testcontainers needs an engine, which only you can turn on: add --inner-engine to your runs.");
        }
        return advice;
    }

    private boolean buildsTheProject() {
        return compose.filter(name -> Pattern.compile("(?m)^\\s+build\\s*:")
                        .matcher(Toolchain.read(root, name))
                        .find())
                .isPresent();
    }

    private String devcontainer() {
        return devcontainers.isEmpty()
                ? "# devcontainer = true"
                : "devcontainer = "
                        + (devcontainers.size() == 1
                                ? "true"
                                : json(root.relativize(devcontainers.get(0)).toString()));
    }

    /** Without items, it is a comment with the example. */
    private static String list(String key, Stream<String> items, String example) {
        String values = items.distinct().map(FirstSettings::json).collect(Collectors.joining(", "));
        return values.isEmpty() ? "# " + key + " = [" + json(example) + "]" : key + " = [" + values + "]";
    }

    /** TOML reads it too. */
    private static String json(String text) {
        return Json.MAPPER.writeValueAsString(text);
    }

    /** A name of the repository's own, so that its edited recipe does not replace the image of every other. */
    private String imageName() {
        return ("outpost-agent-" + String.valueOf(root.getFileName()).toLowerCase(Locale.ROOT))
                        .replaceAll("[^a-z0-9]+", "-")
                        .replaceFirst("-$", "")
                + ":latest";
    }
}
