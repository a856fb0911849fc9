package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.result.Result;
import dev.outpost.run.Caches;
import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import tools.jackson.databind.JsonNode;

/** A user who has Compose and the devcontainer CLI, and a rule that fails any test whose runs leave a service, a network or a volume. */
abstract class ProjectScenario extends Scenario {
    /** Prints what this address answers. The lab's Node image has no curl. */
    static final String GET =
            "get() { node -e 'fetch(process.argv[1], {signal: AbortSignal.timeout(3000)}).then(r => r.text()).then(console.log, () => console.log(\"no answer\"))' \"$1\"; }; ";

    String engine = "docker";

    @BeforeEach
    void installTools() {
        user.environment().merge("PATH", Lab.projects("bin").toString(), (path, first) -> first + ":" + path);
        user.environment()
                .put(
                        "TMPDIR",
                        FileTrees.createPrivate(user.directory().resolve("tmp")).toString());
    }

    @AfterEach
    void noCompanionIsLeft() {
        assertThat(companions()).isEmpty();
        Caches caches = user.outpost().caches();
        caches.list().forEach(caches::clear);
        user.sh("for file in ../state/images/outpost-tools-*; do [ ! -e \"$file\" ] || " + engine
                + " volume rm \"${file##*/}\"; done");
    }

    /** The containers, networks and volumes that carry the id of one of this test's runs. */
    List<String> companions() {
        List<String> ids = runs().list().stream().map(Result::id).toList();
        return user.sh("E ps -a --format '{{.Names}}'; E network ls --format '{{.Name}}'; E volume ls -q"
                        .replace("E ", engine + " "))
                .lines()
                .filter(name -> ids.stream().anyMatch(name::contains))
                .toList();
    }

    void write(String path, String content) {
        FileTrees.write(
                user.repository().resolve(path),
                content.replace("NODE_IMAGE", Lab.nodeImage()).replace("POSTGRES_IMAGE", Lab.postgresImage()));
    }

    void commitAll() {
        user.sh("git add -A; git commit -qm project");
    }

    /** The arguments of a run in the Node image. */
    String[] arguments(String script, String... flags) {
        return Stream.concat(
                        Stream.of(
                                "run",
                                "--json",
                                "--sandbox",
                                engine,
                                "--image",
                                Lab.nodeImage(),
                                "--branch-mode=integrate",
                                "--command=set -e; " + GET + script),
                        Stream.of(flags))
                .toArray(String[]::new);
    }

    Cli.Outcome inSandbox(String script, String... flags) {
        return cli(arguments(script, flags));
    }

    static List<String> lines(Cli.Outcome outcome) {
        return outcome.expect(0).json().path("text").asString().lines().toList();
    }

    static String notes(Cli.Outcome outcome) {
        return outcome.json()
                .path("notes")
                .valueStream()
                .map(JsonNode::asString)
                .collect(Collectors.joining("\n"));
    }
}
