package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.image.Recipe;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Program;
import dev.outpost.support.Cli;
import dev.outpost.support.FileServer;
import dev.outpost.support.Lab;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The Maven project in {@code tests/projects/shop}, whose tests use PostgreSQL, with the settings that {@code init} writes. */
@Tag("engine")
class RealProjectTest extends ProjectScenario {
    private FileServer mirror;

    @BeforeEach
    void makeProject() throws IOException {
        mirror = new FileServer(Lab.projects("maven"));
        FileTrees.copy(Lab.root().resolve("tests/projects/shop"), user.repository());
        FileTrees.write(
                user.home().resolve("settings.xml"),
                "<settings><mirrors><mirror><id>own</id><mirrorOf>*</mirrorOf><url>" + mirror.url()
                        + "</url></mirror></mirrors></settings>");
        // The lab's image is what "outpost image build" makes of the recipe that init writes.
        settings("file = ['~/settings.xml:~/.m2/settings.xml']\nenv = ['MAVEN_OPTS=-XX:TieredStopAtLevel=1']");
    }

    @AfterEach
    void stopMirror() {
        mirror.close();
    }

    private void init() {
        cli("init").expect(0);
        assertThat(user.repository().resolve(".outpost/Dockerfile")).hasContent(Recipe.dockerfile());
        user.sh("docker tag " + Lab.agentImage() + " outpost-agent-repo:latest");
        commitAll();
    }

    /** Each waits for the other, so that both have their database at one time. */
    private void passTwiceAtOnce(String... flags) {
        List<Cli.Started> both = Stream.of("a", "b")
                .map(name -> new Cli(user)
                        .start(Stream.concat(
                                        Stream.of(
                                                "run",
                                                "--json",
                                                "--branch",
                                                name,
                                                "--command",
                                                "echo at work; until [ -e go ]; do sleep 0.1; done; rm go; "
                                                        + commit(name)),
                                        Stream.of(flags))
                                .toArray(String[]::new)))
                .toList();
        try {
            both.forEach(run -> run.awaitErr("at work"));
            user.sh(
                    "for tree in ../state/workspaces/*/tree; do docker exec -u $(id -u) outpost-$(basename $(dirname $tree)) touch /outpost/workspace/go; done");
            List<Cli.Outcome> outcomes = both.stream().map(Cli.Started::await).toList();

            assertThat(outcomes)
                    .allSatisfy(outcome -> assertThat(
                                    outcome.expect(0).json().path("check").asString())
                            .isEqualTo("passed"));
            assertThat(outcomes)
                    .filteredOn(outcome -> outcome.err().contains("] preparing"))
                    .hasSize(1);
        } finally {
            both.forEach(Cli.Started::close);
        }
    }

    @Test
    void itPassesItsCheckWithTheDatabaseAsAService() {
        write(
                "compose.yaml",
                "services: {db: {image: POSTGRES_IMAGE, ports: ['5432:5432'], environment: {POSTGRES_USER: test, POSTGRES_PASSWORD: test, POSTGRES_DB: shop}}}");
        write("database.url", "jdbc:postgresql://localhost:5432/shop");
        init();
        assertThat(cli("doctor", "--command=true").expect(0).out())
                .contains("The sandbox has mvn.", "reads compose.yaml: db.");

        passTwiceAtOnce();
    }

    @Test
    void itPassesItsCheckWithTestcontainersUnderAnEgressRule() throws IOException {
        write("database.url", "jdbc:tc:postgresql:17:///shop");
        init();
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getByName(Lab.hostAddress()))) {
            port = free.getLocalPort();
        }
        String address = Lab.hostAddress() + ":" + port;
        Path config = user.directory().resolve("registry.yml");
        FileTrees.write(
                config,
                "version: 0.1\nstorage: {filesystem: {rootdirectory: %s}, maintenance: {readonly: {enabled: true}, uploadpurging: {enabled: false}}}\nhttp: {addr: '%s'}\n"
                        .formatted(Lab.projects("registry"), address));
        Process registry = new Program(user.environment(), List.of("docker-registry", "serve", config.toString()))
                .builder()
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            passTwiceAtOnce(
                    "--inner-engine",
                    "--registry-mirror=http://" + address,
                    "--allow",
                    address,
                    "--allow",
                    mirror.authority());
        } finally {
            registry.destroy();
        }
    }
}
