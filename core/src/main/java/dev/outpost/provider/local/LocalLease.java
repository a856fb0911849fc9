package dev.outpost.provider.local;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Program;
import dev.outpost.io.Scripts;
import dev.outpost.provider.Host;
import dev.outpost.provider.shell.HostTerminal;
import dev.outpost.provider.shell.ShellLease;
import dev.outpost.provider.sweep.Marks;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** A directory on the host, and the processes that carry its mark. */
final class LocalLease extends ShellLease {
    private static final String WATCHDOG = Scripts.load(LocalLease.class, "watchdog.sh") + Marks.SWEEP;
    private static final String FOREGROUND = Scripts.load(LocalLease.class, "foreground.sh");

    /** With these, the agent's Git would work on the repository whose hook or alias started Outpost. */
    private static final Pattern REPOSITORY_VARIABLES = Pattern.compile("GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE"
            + "|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|NAMESPACE|PREFIX"
            + "|INTERNAL_SUPER_PREFIX|GRAFT_FILE|SHALLOW_FILE|NO_REPLACE_OBJECTS|REPLACE_REF_BASE|CONFIG"
            + "|CONFIG_PARAMETERS)");

    private final Map<String, String> environment;
    private final Marks marks;

    LocalLease(Host host, String name, Path directory) {
        super(name, host.variable("HOME").orElseGet(() -> System.getProperty("user.home")), directory.toString());
        environment = new HashMap<>(host.environment());
        environment.keySet().removeIf(REPOSITORY_VARIABLES.asMatchPredicate());
        marks = new Marks(name);
    }

    /** Starts a process that ends the sandbox's commands after this time, whether or not the JVM still lives. */
    void watch(Duration time) throws IOException {
        String seconds = Long.toString(time.plusMillis(999).toSeconds());
        ProcessBuilder watchdog = shell(Marks.shownIn(WATCHDOG, Set.of(marks.watchdog())), marks.commands(), seconds)
                .builder()
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        watchdog.environment().put(marks.watchdog(), "1");
        watchdog.start().getOutputStream().close();
    }

    void stopWatching() {
        end(marks.watchdog());
    }

    @Override
    protected Process connect(String script) throws IOException {
        return shell(script).start();
    }

    @Override
    protected void connectTerminal(String script) throws IOException, InterruptedException {
        HostTerminal.lendTo(shell(FOREGROUND, script).foreground());
    }

    @Override
    protected void remove() {
        end(marks.everything());
        try {
            FileTrees.delete(Path.of(directory()));
        } catch (UncheckedIOException e) {
            throw new OutpostException(
                    ErrorCode.HOST_FAILED,
                    "Could not delete " + directory() + " (" + e.getMessage() + ").",
                    "Delete it yourself.",
                    e);
        }
    }

    private void end(String mark) {
        Program.Exit exit = shell(Marks.SWEEP, mark).run();
        if (!exit.ok()) {
            throw new OutpostException(ErrorCode.HOST_FAILED, exit.error(), "End them yourself.");
        }
    }

    private Program shell(String script, String... arguments) {
        List<String> argv = new ArrayList<>(List.of("/bin/sh", "-c", script, "outpost"));
        argv.addAll(List.of(arguments));
        return new Program(environment, argv).in(Path.of("/"));
    }
}
