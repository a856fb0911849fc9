package dev.outpost.project;

import dev.outpost.document.Option;
import dev.outpost.git.Repository;
import dev.outpost.image.Recipe;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Sha256;
import dev.outpost.job.Egress;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Host;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.engine.Engine;
import dev.outpost.provider.engine.EngineClient;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.sandbox.ModelCredentials;
import dev.outpost.store.OwnedRun;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * What the readers of a project's devcontainer and Compose files work with.
 *
 * @param checkouts the repository, and then its submodules
 * @param scratch a folder that nothing else uses
 * @param news gets what is going on
 * @param notes gets what the user should still know afterwards
 */
public record Project(
        Host host,
        SandboxOptions options,
        List<Repository> checkouts,
        Path scratch,
        Consumer<String> news,
        Consumer<String> notes) {
    public static Project of(OwnedRun run, SandboxOptions options, Path scratch) {
        FileTrees.delete(scratch);
        return new Project(
                run.host(),
                options,
                run.plan().parts().stream().map(run::open).toList(),
                scratch,
                run.events()::notice,
                text -> run.announce(run.secrets().mask(text)));
    }

    /** Refuses any provider but the two engines. The remedy says how to do without the feature. */
    public static void requireEngine(SandboxOptions options, String feature, String remedy) {
        String provider = options.sandboxProvider().name();
        if (!Engine.isEngine(provider) || options.sandboxProvider().settings().isEmpty()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "The " + provider + " provider cannot have " + feature + ".",
                    "Use Docker or Podman, or do without: " + remedy);
        }
    }

    /** The sandbox's limits, which bind each container beside it too, by the names that an engine's {@code run} has for them. */
    public static Map<String, Object> limits(SandboxOptions options) {
        Map<String, Object> limits = new TreeMap<>(Map.of("pids-limit", 8192));
        limits.putAll(options.sandboxProvider().settings().orElseThrow());
        limits.keySet().retainAll(Set.of("pids-limit", "memory", "cpus"));
        return limits;
    }

    /** Whether the job's networks setting has this one. */
    public static boolean namesNetwork(SandboxOptions options, String name) {
        return options.sandboxProvider().settings().orElseThrow().get("networks") instanceof List<?> networks
                && networks.contains(name);
    }

    public Path root() {
        return checkouts.get(0).root();
    }

    public EngineClient client() {
        SandboxProvider provider = options.sandboxProvider();
        return EngineClient.of(host, provider.name(), provider.locate(host, "outpost-project"));
    }

    /** The job's table for its engine. */
    public Map<String, Object> settings() {
        return options.sandboxProvider().settings().orElseThrow();
    }

    /** The image that the job names. */
    public String image() {
        return settings().getOrDefault("image", Recipe.DEFAULT_IMAGE).toString();
    }

    /** The job's variables, without any model's credential. */
    public Map<String, String> variables() {
        return ModelCredentials.without(options).environment();
    }

    public boolean hasEgressRule() {
        return options.egress().kind() != Egress.Kind.OPEN;
    }

    /** An egress rule outranks the user's trust in whatever could get around it. */
    public boolean trusts(Trust what) {
        return options.document().texts(Option.TRUST).contains(what.word())
                && !(what.liftsEgressRule() && hasEgressRule());
    }

    /** A name for something that belongs to this repository and outlives the run. */
    public String nameFor(Object what) {
        return Sha256.of(root() + "\0" + what).substring(0, 16);
    }

    public static OutpostException invalid(String message, String remedy) {
        return new OutpostException(ErrorCode.INVALID_INPUT, message, remedy);
    }
}
