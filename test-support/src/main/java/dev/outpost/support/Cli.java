package dev.outpost.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.io.Program;
import dev.outpost.io.Scripts;
import dev.outpost.io.Threads;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Runs the real command line as the user of a {@link Scratch}. The test's class path must have it.
 *
 * <p>Starting a JVM costs more than most commands do, so {@link #run} stays in the test's own unless the command needs a
 * process to itself, or {@code OUTPOST_TEST_CHILD_JVMS} is set.
 */
public final class Cli {
    /** A build in the background ignores SIGINT, one under nohup ignores SIGHUP, and a JVM cannot undo either. */
    private static final List<String> WITH_SIGNALS =
            List.of("perl", "-e", "$SIG{INT} = $SIG{HUP} = 'DEFAULT'; exec {$ARGV[0]} @ARGV", "--");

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
    private final List<String> leftOut = new ArrayList<>();
    private String main = MAIN;
    private byte[] input = new byte[0];
    private boolean inChild = System.getenv("OUTPOST_TEST_CHILD_JVMS") != null;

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

    /** Gives each command a JVM of its own, which one needs that is to be killed. */
    public Cli inChild() {
        inChild = true;
        return this;
    }

    /** Adds options such as {@code -Xmx128m}. */
    public Cli jvm(String... options) {
        jvmOptions.addAll(List.of(options));
        return inChild();
    }

    /** Leaves a provider's artifact off the class path. */
    public Cli without(String provider) {
        leftOut.add(provider);
        return inChild();
    }

    /** Runs this class instead of the command line. */
    public Cli main(Class<?> main) {
        this.main = main.getName();
        return inChild();
    }

    /** The working directory. Default: the repository. */
    public Cli in(Path directory) {
        this.directory = directory;
        return this;
    }

    public Cli stdin(String text) {
        input = text.getBytes(UTF_8);
        return inChild();
    }

    public Outcome run(String... arguments) {
        if (!inChild) {
            return runHere(List.of(arguments));
        }
        try (Started started = start(arguments)) {
            return started.await();
        }
    }

    /** The command line's own tests use this class, so it cannot depend on that module. */
    private Outcome runHere(List<String> arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        try {
            Object status = Class.forName(MAIN)
                    .getMethod("run", List.class, Map.class, Path.class, OutputStream.class, OutputStream.class)
                    .invoke(null, arguments, Map.copyOf(scratch.environment()), directory.toRealPath(), out, err);
            return new Outcome((int) requireNonNull(status), out.toString(UTF_8), err.toString(UTF_8));
        } catch (ReflectiveOperationException | IOException e) {
            throw new LinkageError("Could not run " + arguments, e);
        }
    }

    private String classPath() {
        if (leftOut.isEmpty()) {
            return ClassArchive.CLASS_PATH;
        }
        // The manifest of the command line's jar would name the artifacts again.
        String unwanted = ".*(providers/|outpost-)(" + String.join("|", leftOut) + ")\\b.*|.*outpost-cli-.*jar";
        return Stream.concat(
                        Stream.of(ClassArchive.CLASS_PATH.split(File.pathSeparator))
                                .filter(entry -> !entry.matches(unwanted)),
                        Stream.of(Lab.root().resolve("cli/target/classes").toString()))
                .collect(Collectors.joining(File.pathSeparator));
    }

    /** Puts the command on the user's {@code PATH} as {@code outpost}, for scripts. */
    public void install() {
        Path bin = scratch.directory().resolve("installed");
        FileTrees.write(
                bin.resolve("outpost"),
                command().stream()
                        .map(Scripts::quote)
                        .collect(Collectors.joining(" ", "#!/bin/sh\nexec ", " \"$@\"\n")));
        scratch.sh("chmod +x ../installed/outpost");
        scratch.environment().merge("PATH", bin.toString(), (path, first) -> first + ":" + path);
    }

    private List<String> command() {
        List<String> argv = new ArrayList<>(WITH_SIGNALS);
        argv.addAll(JAVA);
        // With another class path the JVM does without the archive, and would say so on the standard output.
        argv.addAll(List.of(ClassArchive.OPTION, "-Xlog:disable"));
        argv.addAll(jvmOptions);
        argv.addAll(List.of("-cp", classPath(), main));
        return argv;
    }

    /** Starts the command as the leader of its own process group. */
    public Started start(String... arguments) {
        List<String> argv = command();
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

        /** Kills the command and every process below it at one moment, as a power cut would. */
        public void killWithChildren() {
            Set<ProcessHandle> frozen = new HashSet<>();
            // A stopped process starts no other, so the search ends.
            for (List<ProcessHandle> found = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                            .toList();
                    !found.isEmpty();
                    found = process.descendants()
                            .filter(child -> !frozen.contains(child))
                            .toList()) {
                frozen.addAll(found);
                scratch.sh(found.stream()
                        .map(each -> " " + each.pid())
                        .collect(Collectors.joining("", "kill -s STOP", " || :")));
            }
            frozen.forEach(ProcessHandle::destroyForcibly);
        }

        public boolean isAlive() {
            return process.isAlive();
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
