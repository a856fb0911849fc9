package dev.outpost.cli.command;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What {@code init} writes for one kind of project.
 *
 * @param cache as the option takes it
 * @param keys the files on which the preparation depends
 * @param recipe what the image needs beyond Outpost's own recipe
 */
record Toolchain(
        String name,
        Optional<String> cache,
        String prepare,
        List<String> keys,
        Optional<String> verify,
        String recipe) {
    /** Those whose files lie at the top of the checkout. */
    static List<Toolchain> in(Path root) {
        return Stream.of(maven(root), gradle(root), node(root), python(root), cargo(root), go(root))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<Toolchain> maven(Path root) {
        String mvn = wrapper(root, "mvnw").orElse("mvn") + " -B -q ";
        return has(root, "pom.xml")
                .map(any -> new Toolchain(
                        "Maven",
                        Optional.of("maven"),
                        mvn + "dependency:go-offline",
                        List.of("pom.xml", ".mvn"),
                        Optional.of(mvn + "verify"),
                        ""));
    }

    private static Optional<Toolchain> gradle(Path root) {
        Optional<String> wrapper = wrapper(root, "gradlew");
        String gradle = wrapper.orElse("gradle") + " --no-daemon -q ";
        return has(root, "settings.gradle.kts", "settings.gradle", "build.gradle.kts", "build.gradle")
                .map(any -> new Toolchain(
                        "Gradle",
                        Optional.of("gradle"),
                        gradle + "dependencies >/dev/null",
                        List.of("*.gradle", "*.gradle.kts", "gradle.properties", "/gradle"),
                        Optional.of(gradle + "check"),
                        wrapper.isPresent() ? "" : apt("gradle")));
    }

    private static Optional<Toolchain> node(Path root) {
        String lock = has(root, "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock")
                .orElse("");
        String manager = lock.startsWith("pnpm") ? "pnpm" : lock.startsWith("yarn") ? "yarn" : "npm";
        String install = !manager.equals("npm")
                ? manager + " install --frozen-lockfile"
                : lock.isEmpty() ? "npm install --no-package-lock" : "npm ci";
        Optional<String> test = Json.parseObject(read(root, "package.json"))
                .map(json -> json.at("/scripts/test").asString(""))
                .filter(script -> !script.isBlank() && !script.contains("no test specified"));
        return has(root, "package.json")
                .map(
                        any -> new Toolchain(
                                manager,
                                Optional.of("npm").filter(manager::equals),
                                install,
                                Stream.of("package.json", lock, ".npmrc")
                                        .filter(key -> !key.isEmpty())
                                        .toList(),
                                test.map(script -> manager + " test"),
                                manager.equals("npm")
                                        ? ""
                                        : "RUN npm install --global --force corepack && corepack enable\nENV COREPACK_ENABLE_DOWNLOAD_PROMPT=0\n"));
    }

    private static Optional<Toolchain> python(Path root) {
        List<String> lists = Stream.of(
                        "requirements.txt", "requirements-dev.txt", "requirements-test.txt", "dev-requirements.txt")
                .filter(name -> has(root, name).isPresent())
                .toList();
        boolean pytest = Stream.concat(lists.stream(), Stream.of("pyproject.toml", "setup.cfg"))
                .anyMatch(name -> read(root, name).contains("pytest"));
        Optional<String> test = pytest
                ? Optional.of("python -m pytest")
                : Stream.of("tests", "test")
                        .filter(name -> Files.isDirectory(root.resolve(name)))
                        .findFirst()
                        .map(folder -> "python -m unittest discover -s " + folder);
        String tools = apt("build-essential python3 python3-dev python3-pip python3-venv");
        if (has(root, "uv.lock").isPresent()) {
            return Optional.of(new Toolchain(
                    "uv",
                    Optional.empty(),
                    "uv sync --frozen --all-extras",
                    List.of("pyproject.toml", "uv.lock", ".python-version"),
                    test.map(command -> "uv run --frozen " + command),
                    tools + "RUN pip install --break-system-packages --no-cache-dir uv\n"));
        }
        String wanted = lists.isEmpty()
                ? " -e ."
                : lists.stream().map(name -> " -r " + name).collect(Collectors.joining());
        return lists.stream()
                .findFirst()
                .or(() -> has(root, "pyproject.toml", "setup.py"))
                .map(any -> new Toolchain(
                        "pip",
                        Optional.of("pip"),
                        "python3 -m venv .venv && .venv/bin/pip install -q" + wanted + (pytest ? " pytest" : ""),
                        List.of("*requirements*.txt", "pyproject.toml", "setup.py", "setup.cfg"),
                        test.map(command -> ".venv/bin/" + command),
                        tools));
    }

    private static Optional<Toolchain> cargo(Path root) {
        return has(root, "Cargo.toml")
                .map(any -> new Toolchain(
                        "Cargo",
                        Optional.of("cargo"),
                        "cargo fetch",
                        List.of("Cargo.toml", "Cargo.lock"),
                        Optional.of("cargo test -q"),
                        apt("build-essential cargo pkg-config")));
    }

    private static Optional<Toolchain> go(Path root) {
        return has(root, "go.mod")
                .map(any -> new Toolchain(
                        "Go",
                        Optional.of("go"),
                        "go mod download",
                        List.of("go.mod", "go.sum", "go.work"),
                        Optional.of("go test ./..."),
                        apt("build-essential golang-go")));
    }

    private static String apt(String packages) {
        return "RUN apt-get update -qq && apt-get install -y -qq --no-install-recommends " + packages
                + " && rm -rf /var/lib/apt/lists/*\n";
    }

    /** A wrapper that was committed on Windows is not executable. */
    private static Optional<String> wrapper(Path root, String name) {
        return has(root, name).map(any -> (Files.isExecutable(root.resolve(name)) ? "./" : "sh ") + name);
    }

    /** The first of these that is there. */
    static Optional<String> has(Path root, String... names) {
        return Stream.of(names)
                .filter(name -> Files.isRegularFile(root.resolve(name), LinkOption.NOFOLLOW_LINKS))
                .findFirst();
    }

    static String read(Path root, String name) {
        return has(root, name)
                .map(any -> FileTrees.readIfPresent(root.resolve(name)).replace("\uFEFF", ""))
                .orElse("");
    }
}
