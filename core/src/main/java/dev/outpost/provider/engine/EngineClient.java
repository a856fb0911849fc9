package dev.outpost.provider.engine;

import dev.outpost.io.Program;
import dev.outpost.io.Threads;
import dev.outpost.provider.Host;
import dev.outpost.provider.Locator;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The user's own {@code docker} or {@code podman}, pointed at one engine. It turns their complaints into remedies. */
public record EngineClient(Engine engine, Map<String, String> environment) {
    public static final Duration LIMIT = Duration.ofMinutes(2);
    private static final Pattern NO_ANSWER = Pattern.compile("cannot connect to|unable to connect to|failed to connect"
            + "|error during connect|connection refused|daemon running|daemon is not running");

    /** The client for the engine in which this provider has, or will have, the sandbox. */
    public static EngineClient of(Host host, String provider, Locator sandbox) {
        Engine engine = Engine.named(provider);
        return new EngineClient(engine, engine.environment(host, sandbox));
    }

    public Program program(List<String> arguments) {
        if (Program.find(environment, engine.program).isEmpty()) {
            throw new OutpostException(
                    ErrorCode.PROVIDER_UNAVAILABLE,
                    engine.title + " is not installed (no '" + engine.program + "' on the PATH).",
                    "Install it, " + orAnother());
        }
        List<String> argv = new ArrayList<>(List.of(engine.program));
        argv.addAll(arguments);
        return new Program(environment, argv);
    }

    /** An interrupt cancels the call. */
    public Program.Exit ask(String... arguments) {
        return program(List.of(arguments)).limit(LIMIT).run();
    }

    /** For calls that change something. The engine would go on without its client, so an interrupt waits for them. */
    public Program.Exit change(List<String> arguments) {
        return Threads.join(Threads.call(engine.program, program(arguments).limit(LIMIT)::run));
    }

    /** The output of a call that changes something, and must succeed. The action completes "Docker could not". */
    public String must(String action, String... arguments) {
        return require(action, change(List.of(arguments)));
    }

    public String require(String action, Program.Exit exit) {
        if (!exit.ok()) {
            throw failure(action, exit);
        }
        return exit.text();
    }

    public static boolean says(Program.Exit exit, String pattern) {
        return !exit.ok()
                && Pattern.compile(pattern, Pattern.CASE_INSENSITIVE)
                        .matcher(exit.error())
                        .find();
    }

    public OutpostException failure(String action, Program.Exit exit) {
        String error = Engine.withoutPassword(exit.error());
        String where = engine.url(environment).map(Engine::withoutPassword).orElse("its socket");
        if (says(exit, "permission denied while trying to connect|connect: permission denied")) {
            return new OutpostException(
                    ErrorCode.PROVIDER_UNAVAILABLE,
                    "You may not use " + engine.title + " (permission denied on " + where + ").",
                    "Join the group that owns the socket and log in again, " + orAnother());
        }
        if (NO_ANSWER.matcher(error.toLowerCase(Locale.ROOT)).find()) {
            return new OutpostException(
                    ErrorCode.PROVIDER_UNAVAILABLE,
                    engine.title + " is not running (no answer on " + where + ").",
                    "Start it, " + orAnother());
        }
        return new OutpostException(
                ErrorCode.PROVIDER_UNAVAILABLE,
                engine.title + " could not " + action + ":\n" + error,
                "Check the provider's settings, then: outpost doctor");
    }

    private String orAnother() {
        return "or choose another sandbox: ‹--sandbox " + (engine == Engine.DOCKER ? "podman›" : "docker›")
                + (System.getProperty("os.name").equals("Linux")
                        ? ", or ‹--sandbox bubblewrap›, which needs no engine."
                        : "");
    }
}
