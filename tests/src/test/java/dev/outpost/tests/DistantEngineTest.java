package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.io.Program;
import dev.outpost.io.Threads;
import dev.outpost.support.Await;
import dev.outpost.support.Lab;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Docker as if on another machine. Outpost reaches it over TCP, and runs in a mount namespace of its own, with its home,
 * state and repository at a path where the engine sees nothing.
 */
@Tag("engine")
class DistantEngineTest extends Scenario {
    private static final String HIDDEN = """
            mount --bind "$1" "$2"
            cd "$2/repo"
            export HOME="$2/home" OUTPOST_HOME="$2/state"
            shift 2
            exec setpriv --inh-caps=-all --ambient-caps=-all "$@"
            """;

    @TempDir
    private Path unseen;

    @BeforeEach
    void needDocker() {
        Lab.image();
    }

    /** Asked to relabel a path that it lacks, Docker makes it, as root. */
    @AfterEach
    void removeWhatTheEngineMade() {
        if (!FileTrees.list(unseen).isEmpty()) {
            user.sh("docker run --rm --network none --volume " + unseen + ":/made " + Lab.image()
                    + " find /made -mindepth 1 -delete");
        }
    }

    @Test
    void anIsolatedRunMountsNothingAndItsCommitsReturn() throws Exception {
        String agent = "until [ -e /tmp/go ]; do sleep 0.05; done; head -c 3000000 /dev/urandom > big; git add big; "
                + COMMIT + "; git rev-parse HEAD";
        CompletableFuture<Program.Exit> run = Threads.call("outpost", () -> outpost(Engine.DOCKER_ISOLATED, agent));
        Await.until("the container runs", () -> run.isDone() || !running().isEmpty());
        assertThat(run).isNotDone();
        String mounts = user.sh("docker inspect --format '{{len .Mounts}}' " + running() + "; docker exec " + running()
                + " touch /tmp/go");

        Program.Exit exit = Threads.join(run);
        assertThat(exit.status()).as(exit.error()).isZero();
        assertThat(mounts).isEqualTo("0");
        assertThat(subjects("main")).isEqualTo("Add new,first");
        assertThat(Json.MAPPER.readTree(exit.text()).path("text").asString()).isEqualTo(user.sh("git rev-parse main"));
        assertThat(user.repository().resolve("big")).hasSize(3_000_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"disable", "relabel"})
    void aMountedRunIsRefusedAndPointsToIsolated(String selinux) throws IOException {
        Program.Exit exit = outpost(Engine.DOCKER, COMMIT, "--selinux", selinux);
        assertThat(exit.status()).as(exit.error()).isEqualTo(2);
        assertThat(exit.text()).contains("cannot see this machine's files", "--isolated");
        assertThat(subjects("main")).isEqualTo("first");
    }

    private String running() {
        return sandboxes().stream()
                .map(name -> user.sh("docker ps --quiet --filter name=" + name))
                .findFirst()
                .orElse("");
    }

    private Program.Exit outpost(Engine where, String agent, String... more) throws IOException {
        List<String> argv = new ArrayList<>(
                List.of("unshare", "--map-current-user", "--keep-caps", "--mount", "sh", "-ec", HIDDEN, "sh"));
        argv.addAll(List.of(user.directory().toString(), unseen.toString()));
        argv.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path")));
        argv.addAll(List.of("dev.outpost.cli.Main", "run", "--json", "--timeout", "2m", "--command", agent));
        argv.addAll(where.flags());
        argv.addAll(List.of(more));
        try (TcpRelay relay = new TcpRelay(Lab.require("DOCKER_HOST").replace("unix://", ""))) {
            Map<String, String> environment = new HashMap<>(user.environment());
            environment.put("DOCKER_HOST", relay.url());
            return new Program(environment, argv).run();
        }
    }
}
