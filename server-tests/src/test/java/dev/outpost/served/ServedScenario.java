package dev.outpost.served;

import dev.outpost.io.FileTrees;
import dev.outpost.result.Result;
import dev.outpost.run.Runs;
import dev.outpost.support.Cli;
import dev.outpost.support.Scratch;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A scratch machine with a server, whose agent runs its brief as a script, and commits the text of a review. */
@Execution(ExecutionMode.CONCURRENT)
abstract class ServedScenario {
    static final String AGENT = """
            set -e; brief=$(cat)
            case $brief in
              Please*) printf '%s\\n' "$brief" > review.txt; git add review.txt; git commit -qm Review ;;
              *) eval "$brief" ;;
            esac""";

    Scratch user;
    Served server;

    @BeforeEach
    void makeUser(@TempDir Path directory) {
        user = new Scratch(directory);
    }

    @AfterEach
    void stop() {
        if (server != null) {
            server.close();
        }
        runs().list().stream().filter(run -> !run.status().hasEnded()).forEach(run -> runs().cancel(run.id()));
        runs().list().forEach(run -> ended(run.id()));
    }

    Api serve(String... flags) {
        Stream<String> port =
                Stream.of(flags).anyMatch(flag -> flag.startsWith("--port")) ? Stream.of() : Stream.of("--port=0");
        server = new Served(
                user,
                Stream.of(
                                Stream.of("serve", "--sandbox=stand-in-mounted", "--command=" + AGENT),
                                port,
                                Stream.of(flags))
                        .flatMap(some -> some)
                        .toArray(String[]::new));
        return server.api;
    }

    Runs runs() {
        return user.outpost().runs();
    }

    /** The run once its owner has gone. */
    Result ended(String id) {
        runs().follow(id, event -> {});
        return runs().get(id);
    }

    /** A run of the command line, which is held unless it fails. */
    String typed(String brief, String... flags) {
        return new Cli(user)
                .run(Stream.concat(
                                Stream.of(
                                        "run",
                                        "--json",
                                        "--review",
                                        "--branch-mode=integrate",
                                        "--sandbox=stand-in-mounted",
                                        "--command=" + AGENT,
                                        brief),
                                Stream.of(flags))
                        .toArray(String[]::new))
                .json()
                .path("id")
                .asString();
    }

    static String commit(String file) {
        return "echo " + file + " > " + file + "; git add " + file + "; git commit -qm " + file;
    }

    /** A script that waits until the test calls {@link #open}. */
    String until(String gate) {
        return "until [ -e " + user.directory().resolve(gate) + " ]; do sleep 0.05; done";
    }

    void open(String gate) {
        FileTrees.write(user.directory().resolve(gate), "");
    }
}
