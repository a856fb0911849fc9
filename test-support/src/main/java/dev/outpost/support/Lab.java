package dev.outpost.support;

import static java.util.Objects.requireNonNull;

import dev.outpost.io.FileTrees;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The engines and images that {@code .ci/lab} provides. A test that asks for one outside the lab fails. */
public final class Lab {
    /** Holds the {@code PATH} of a stand-in's commands, so that what a test adds to the host's stays outside. */
    static final String SANDBOX_PATH = "OUTPOST_TEST_SANDBOX_PATH";

    private Lab() {}

    /** One of the lab's {@code OUTPOST_TEST_*} variables. */
    public static String require(String variable) {
        String value = System.getenv(variable);
        if (value == null) {
            throw new AssertionError(
                    variable + " is not set. Tag this test \"engine\", and run it with: .ci/lab exec mvn ...");
        }
        return value;
    }

    /** A stock image with Git and the core utilities, in every engine. */
    public static String image() {
        return require("OUTPOST_TEST_IMAGE");
    }

    /** An image with Node, npm and Git, and no agent. */
    public static String nodeImage() {
        return require("OUTPOST_TEST_NODE_IMAGE");
    }

    /** The image built from the product's recipe. */
    public static String agentImage() {
        return require("OUTPOST_TEST_AGENT_IMAGE");
    }

    /** PostgreSQL, in Docker and in rootful Podman. */
    public static String postgresImage() {
        return require("OUTPOST_TEST_POSTGRES_IMAGE");
    }

    /** One of the folders with what real projects need, which {@code .ci/lab} lists. */
    public static Path projects(String folder) {
        return Path.of(require("OUTPOST_TEST_PROJECTS"), folder);
    }

    /** Where a container reaches a server that a test starts. */
    public static String hostAddress() {
        return require("OUTPOST_TEST_HOST_ADDRESS");
    }

    /** The project's root directory. */
    public static Path root() {
        return Path.of(requireNonNull(System.getProperty("outpost.root")));
    }

    /** The way to the lab's engines, a scratch home, and nothing else of this process's environment. */
    public static Map<String, String> environment(Path home) {
        Map<String, String> environment = new HashMap<>();
        System.getenv().forEach((name, value) -> {
            if (name.matches("PATH|JAVA_HOME|XDG_RUNTIME_DIR|DOCKER_HOST|KUBECONFIG|CONTAINERS_.*|OUTPOST_TEST_.*")) {
                environment.put(name, value);
            }
        });
        environment.putIfAbsent(SANDBOX_PATH, environment.getOrDefault("PATH", "/usr/bin:/bin"));
        environment.put("HOME", home.toString());
        environment.put("LC_ALL", "C.UTF-8");
        return environment;
    }

    /** A Node installation on the host, whose {@code bin} also has Claude Code and Codex. */
    public static Path hostTools() {
        return Path.of(require("OUTPOST_TEST_HOST_TOOLS"));
    }

    /** The README and the pages under docs. */
    public static List<Path> manual() {
        return Stream.concat(Stream.of(root().resolve("README.md")), FileTrees.list(root().resolve("docs")).stream())
                .filter(file -> file.toString().endsWith(".md"))
                .toList();
    }
}
