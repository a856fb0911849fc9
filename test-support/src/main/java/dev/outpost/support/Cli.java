package dev.outpost.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.Json;
import dev.outpost.io.Program;
import dev.outpost.io.Threads;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Runs the real command line in a child JVM, as the user of a {@link Scratch}. The test's class path must have it. */
public final class Cli {
    /** A shell that starts the build in the background makes it ignore SIGINT, and a JVM cannot undo that. */
    private static final List<String> WITH_SIGINT =
            List.of("perl", "-e", "$SIG{INT} = 'DEFAULT'; exec {$ARGV[0]} @ARGV", "--");

    static final List<String> JAVA = List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:CompileThresholdScaling=10",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData");
    static final String MAIN = "dev.outpost.cli.Main";

    private final Scratch scratch;
    private final List<String> jvmOptions = new ArrayList<>();
    private Path directory;
    private String classPath = ClassArchive.CLASS_PATH;
    private String main = MAIN;
    private byte[] input = new byte[0];

    public Cli(Scratch scratch) {
        this.scratch = scratch;
        directory = scratch.repository();
    }

    /** How a command ended. */
    public record Outcome(int status, String out, String err) {
        /** The standard output, which must be exactly one JSON document. */
        public JsonNode json() {
            if (out.isBlank()) {
                throw new AssertionError("No JSON: " + this);
            }
            return Json.MAPPER.readTree(out);
        }

        /** Fails the test, with all that the command printed, unless it exited with this status. */
        public Outcome expect(int expected) {
            if (status != expected) {
                throw new AssertionError("Expected status " + expected + ": " + this);
            }
            return this;
        }
    }

    /** Adds options such as {@code -Xmx128m}. */
    public Cli jvm(String... options) {
        jvmOptions.addAll(List.of(options));
        return this;
    }

    /** Leaves a provider's artifact off the class path. */
    public Cli without(String provider) {
        classPath = Stream.of(classPath.split(File.pathSeparator))
                .filter(entry -> !entry.matches(".*(providers/|outpost-)" + provider + "\\b.*|.*outpost-cli-.*jar"))
                .collect(Collectors.joining(File.pathSeparator));
        // The jar's manifest would name the artifact again.
        classPath += File.pathSeparator + Lab.root().resolve("cli/target/classes");
        return this;
    }

    /** Runs this class instead of the command line. */
    public Cli main(Class<?> main) {
        this.main = main.getName();
        return this;
    }

    /** The working directory. Default: the repository. */
    public Cli in(Path directory) {
        this.directory = directory;
        return this;
    }

    public Cli stdin(String text) {
        input = text.getBytes(UTF_8);
        return this;
    }

    public Outcome run(String... arguments) {
        try (Started started = start(arguments)) {
            return started.await();
        }
    }

    /** Starts the command as the leader of its own process group. */
    public Started start(String... arguments) {
        List<String> argv = new ArrayList<>(WITH_SIGINT);
        argv.addAll(JAVA);
        // With another class path the JVM does without the archive, and would say so on the standard output.
        argv.addAll(List.of(ClassArchive.OPTION, "-Xlog:disable"));
        argv.addAll(jvmOptions);
        argv.addAll(List.of("-cp", classPath, main));
        argv.addAll(List.of(arguments));
        try {
            Path streams = Files.createTempDirectory(scratch.directory(), "cli");
            Process process = new Program(scratch.environment(), argv)
                    .in(directory)
                    .builder()
                    .redirectInput(Files.write(streams.resolve("in"), input).toFile())
                    .redirectOutput(streams.resolve("out").toFile())
                    .redirectError(streams.resolve("err").toFile())
                    .start();
            return new Started(scratch, process, streams);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A command in the background. Closing ends it if it still runs. */
    public static final class Started implements AutoCloseable {
        private final Scratch scratch;
        private final Process process;
        private final Path streams;

        private Started(Scratch scratch, Process process, Path streams) {
            this.scratch = scratch;
            this.process = process;
            this.streams = streams;
        }

        public long pid() {
            return process.pid();
        }

        /** Sends {@code INT}, {@code TERM} or {@code KILL} to the whole process group, as a terminal does. */
        public void signal(String name) {
            scratch.sh("kill -s " + name + " -- -" + pid());
        }

        /** The standard output so far. */
        public String out() {
            return read("out");
        }

        /** The standard error so far. */
        public String err() {
            return read("err");
        }

        /** Waits until the standard error holds the text, and fails if the command ends without printing it. */
        public void awaitErr(String text) {
            Await.until("the command prints " + text, () -> !process.isAlive() || err().contains(text));
            if (!err().contains(text)) {
                throw new AssertionError("Never printed '" + text + "': " + await());
            }
        }

        public Outcome await() {
            try {
                return new Outcome(process.waitFor(), read("out"), err());
            } catch (InterruptedException e) {
                throw Threads.interrupted();
            }
        }

        @Override
        public void close() {
            process.destroy();
            process.onExit().completeOnTimeout(process, 30, TimeUnit.SECONDS).join();
            process.destroyForcibly();
        }

        private String read(String name) {
            try {
                return new String(Files.readAllBytes(streams.resolve(name)), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
