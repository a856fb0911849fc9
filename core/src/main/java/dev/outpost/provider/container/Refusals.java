package dev.outpost.provider.container;

import dev.outpost.io.Program;
import dev.outpost.provider.Mount;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.provider.engine.Engine;
import dev.outpost.provider.engine.EngineClient;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The containers that an engine would start, but not as they were asked for. */
final class Refusals {
    static final String ISOLATE = "Send it a copy of the repository instead: ‹--isolated›";

    private static final String NO_SOURCE = "bind source path does not exist|statfs .*: no such file or directory";

    /** What Podman and Docker say when they start a container without the limit of this setting. */
    private static final Map<String, Pattern> LIMIT_IGNORED = Map.of(
            "cpus", Pattern.compile("Resource limits are not supported"),
            "memory", Pattern.compile("Resource limits are not supported|does not support memory limit"),
            "pids-limit", Pattern.compile("Resource limits are not supported|PIDs limit discarded"));

    private Refusals() {}

    static void ofMountsIfIsolated(ContainerOptions options, List<Mount> mounts) {
        if (options.isolated() && !mounts.isEmpty()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "An isolated container cannot mount " + mounts.get(0).source() + ".",
                    "Remove the mount, or copy a file in: ‹--file HOST:GUEST›");
        }
    }

    /** Docker Desktop can lose a mount that lies within another, even after the start, and so uncover what it hid. */
    static void ofNestedMounts(EngineFacts facts, List<Mount> mounts) {
        boolean nested = mounts.stream()
                .filter(outer -> !outer.isReadOnly())
                .anyMatch(outer ->
                        mounts.stream().anyMatch(inner -> inner.target().startsWith(outer.target() + "/")));
        if (facts.desktop() && nested) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "Docker Desktop can lose the mounts that keep an agent in your checkout away from its .git and its hooks.",
                    "Leave out ‹--in-place›.");
        }
    }

    /**
     * A remote engine looks local when it is reached through a tunnel or a shared socket. Every mount's source was checked on
     * this machine, so an engine that misses one must be on another.
     */
    static void ofUnseenFiles(Engine engine, Program.Exit run) {
        if (EngineClient.says(run, NO_SOURCE)) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    engine.title + " cannot see this machine's files, so it cannot mount them:\n" + run.error(),
                    ISOLATE);
        }
    }

    static void ofIgnoredLimits(Engine engine, ContainerOptions options, Program.Exit run) {
        List<String> ignored = options.table().values().keySet().stream()
                .filter(key -> LIMIT_IGNORED.containsKey(key)
                        && LIMIT_IGNORED.get(key).matcher(run.error()).find())
                .sorted()
                .toList();
        if (!ignored.isEmpty()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    engine.title + " would ignore your limit on " + String.join(" and ", ignored) + ":\n"
                            + run.error().strip(),
                    "Use a machine with cgroups v2 or an engine that runs as root, or remove the limit.");
        }
    }

    /** They would share the network of a sandbox whose kernel is not theirs, and run the agent's code without that runtime. */
    static void ofCompanionsUnderARuntime(ContainerOptions options, SandboxSpec spec) {
        if (options.runtime().isPresent() && spec.beside().containers()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "Services and an inner engine cannot run beside a sandbox under the runtime "
                            + options.runtime().get() + ".",
                    "Remove the runtime setting, or start the database in a setup step: ‹--setup SH›");
        }
    }

    static void ofUnknownRuntime(Engine engine, ContainerOptions options, Program.Exit exit) {
        if (options.runtime().isPresent()
                && EngineClient.says(exit, "unknown (or invalid )?runtime|runtime .*not found")) {
            throw new OutpostException(
                    ErrorCode.PROVIDER_UNAVAILABLE,
                    engine.title + " has no runtime " + options.runtime().get() + ".",
                    "Install it and add it to the engine's settings, or correct the runtime setting.");
        }
    }
}
