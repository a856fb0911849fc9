package dev.outpost.testkit.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A child JVM on a real pseudo-terminal of 100 columns and 30 rows, as a user's shell would start it. Needs Linux. */
public final class PseudoTerminal implements AutoCloseable {
    private static final Pattern CONTROL = Pattern.compile("\033(\\[[0-?]*[ -/]*[@-~]|][^\007\033]*\007?|[^\\[\\]])");

    private final Path notes;
    private final Process script;

    /**
     * Runs the class's {@code main} on this JVM's class path, with exactly these variables.
     *
     * @param scratch a directory in which it may make its own
     */
    public PseudoTerminal(
            Path scratch, Path directory, Map<String, String> environment, Class<?> main, List<String> arguments)
            throws IOException {
        notes = Files.createTempDirectory(scratch, "terminal");
        // A shell that starts the build in the background makes it ignore SIGINT.
        List<String> argv = new ArrayList<>(List.of(
                "env",
                "--default-signal",
                "sh",
                "-c",
                login(),
                "login",
                notes.toString(),
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        argv.addAll(arguments);
        String line = argv.stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" ", "exec ", ""));
        ProcessBuilder builder = new ProcessBuilder("script", "--quiet", "--command", line, "/dev/null")
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(notes.resolve("screen").toFile());
        builder.environment().clear();
        builder.environment().put("PATH", "/usr/bin:/bin");
        builder.environment().putAll(environment);
        script = builder.start();
    }

    /** Sends the keys, in which {@code \r} is Enter. */
    public void type(String keys) throws IOException {
        script.getOutputStream().write(keys.getBytes(UTF_8));
        script.getOutputStream().flush();
    }

    /**
     * Change one dimension at a time, and wait for its effect. Unlike a window, {@code stty} signals each on its own, and
     * Podman can miss the second of two signals.
     */
    public void resize(int columns, int rows) throws Exception {
        stty("cols", Integer.toString(columns), "rows", Integer.toString(rows));
    }

    /** All that was shown so far, without escape sequences. */
    public String screen() throws IOException {
        return CONTROL.matcher(note("screen")).replaceAll("");
    }

    /** Waits until the text is shown, and fails if the JVM exits first. Spaces count for nothing, as a program may skip over them. */
    public void awaitText(String text) throws Exception {
        Callable<Boolean> shown = () -> screen().replace(" ", "").contains(text.replace(" ", ""));
        await(text + " is shown", () -> shown.call() || !note("status").isEmpty());
        if (!shown.call()) {
            awaitExit();
            assertThat(shown.call()).as("%s is shown in:%n%s", text, screen()).isTrue();
        }
    }

    /** The child JVM. */
    public ProcessHandle process() throws Exception {
        return ProcessHandle.of(Long.parseLong(awaitNote("pid"))).orElseThrow();
    }

    /** Waits for the JVM's exit status, and checks that the terminal has its settings back and that the shell gets the next keys. */
    public int awaitExit() throws Exception {
        int status = Integer.parseInt(awaitNote("status"));
        assertThat(stty("-g"))
                .as("the terminal's settings after:%n%s", screen())
                .isEqualTo(awaitNote("settings"));
        type("next keys\r");
        await("the shell reads the next keys", () -> screen().contains("next keys>"));
        return status;
    }

    /** Ends all that still runs on the terminal. The JVM has time to clean up. */
    @Override
    public void close() {
        script.children().flatMap(ProcessHandle::children).toList().forEach(child -> {
            child.destroy();
            child.onExit().completeOnTimeout(child, 30, TimeUnit.SECONDS).join();
        });
        script.descendants().forEach(ProcessHandle::destroyForcibly);
        script.destroyForcibly();
    }

    private String stty(String... arguments) throws Exception {
        List<String> argv = new ArrayList<>(List.of("stty", "-F", awaitNote("device")));
        argv.addAll(List.of(arguments));
        Process stty = new ProcessBuilder(argv).redirectErrorStream(true).start();
        String output = new String(stty.getInputStream().readAllBytes(), UTF_8).strip();
        assertThat(stty.waitFor()).as(output).isZero();
        return output;
    }

    private String awaitNote(String name) throws Exception {
        await("the shell notes the " + name, () -> note(name).endsWith("\n"));
        return note(name).strip();
    }

    private void await(String what, Callable<Boolean> condition) throws Exception {
        try {
            Waiting.await(what, condition);
        } catch (AssertionError e) {
            throw new AssertionError("Waited in vain until " + what + ". The screen:\n" + screen(), e);
        }
    }

    private String note(String name) throws IOException {
        Path file = notes.resolve(name);
        return Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
    }

    private static String login() throws IOException {
        try (InputStream in = requireNonNull(PseudoTerminal.class.getResourceAsStream("login.sh"))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
