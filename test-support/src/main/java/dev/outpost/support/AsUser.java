package dev.outpost.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Program;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Runs a main class or a test class in a child JVM that belongs to another user. The calling test must be tagged {@code root}. */
public final class AsUser {
    private final List<String> switchUser;

    private AsUser(List<String> switchUser) {
        this.switchUser = switchUser;
    }

    /** Uid 501 and gid 20, as on a Mac. This user has no passwd entry, and may use the lab's Docker. */
    public static AsUser uid501() {
        Lab.image();
        return new AsUser(List.of("setpriv", "--reuid", "501", "--regid", "20", "--clear-groups"));
    }

    /** Fails unless the class has tests and all of them pass, none being skipped. */
    public void test(Class<?> tests) {
        Program.Exit exit = run(AsUser.class, tests.getName());
        if (!exit.ok()) {
            throw new AssertionError(tests.getSimpleName() + " failed:\n" + exit.text() + "\n" + exit.error());
        }
    }

    /** The child gets the lab's variables and a scratch home, which is also its directory and is deleted after it. */
    public Program.Exit run(Class<?> main, String... arguments) {
        try {
            // Not java.io.tmpdir, which may lie where only this user can go.
            Path directory = Files.createTempDirectory(Path.of("/tmp"), "outpost-as-user");
            try {
                Path home = Files.createDirectory(directory.resolve("home"));
                List<String> argv = new ArrayList<>(switchUser);
                argv.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
                argv.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
                argv.addAll(List.of("-Djunit.jupiter.execution.timeout.default=3m", "-Djava.io.tmpdir=" + home));
                argv.addAll(List.of("-cp", copyClassPath(directory), main.getName()));
                argv.addAll(List.of(arguments));
                require("chmod", "-R", "a+rX", directory.toString());
                require("chmod", "1777", home.toString());
                return new Program(Lab.environment(home), argv).in(home).run();
            } finally {
                FileTrees.delete(directory);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The child's side of {@link #test}. */
    public static void main(String[] arguments) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(DiscoverySelectors.selectClass(arguments[0]))
                                .build(),
                        listener);
        TestExecutionSummary summary = listener.getSummary();
        PrintWriter out = new PrintWriter(System.out, true, UTF_8);
        summary.printFailuresTo(out, 12);
        summary.printTo(out);
        boolean passed = summary.getTotalFailureCount() == 0
                && summary.getTestsFoundCount() > 0
                && summary.getTestsSucceededCount() == summary.getTestsFoundCount();
        System.exit(passed ? 0 : 1);
    }

    /** The build's own class path is usually under a home that other users cannot enter. */
    private static String copyClassPath(Path directory) {
        List<String> copies = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            if (!entry.isEmpty() && Files.exists(Path.of(entry))) {
                String copy = directory
                        .resolve(copies.size() + "-" + Path.of(entry).getFileName())
                        .toString();
                require("cp", "-RL", entry, copy);
                copies.add(copy);
            }
        }
        return String.join(File.pathSeparator, copies);
    }

    private static void require(String... argv) {
        Program.Exit exit = new Program(Map.of(), List.of(argv)).run();
        if (!exit.ok()) {
            throw new AssertionError(exit.error());
        }
    }
}
