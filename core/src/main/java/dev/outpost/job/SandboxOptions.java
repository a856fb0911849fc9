package dev.outpost.job;

import dev.outpost.event.Event;
import dev.outpost.io.Links;
import dev.outpost.io.Variables;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.docker.DockerSandboxProvider;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The repository, the provider, and what is set up before an agent starts. Immutable. {@link Builder} says what each
 * value means.
 */
public final class SandboxOptions {
    private final Path repository;
    private final SandboxProvider sandboxProvider;
    private final @Nullable BranchMode branchMode;
    private final List<String> setup;
    private final List<String> copies;
    private final Map<String, Path> files;
    private final Map<String, String> environment;
    private final Consumer<Event> listener;
    private final int depth;
    private final boolean includeUncommitted;
    private final boolean bootstrap;
    private final Duration checkpointInterval;
    private final Duration lifetime;
    private final @Nullable String resume;
    private final Egress egress;
    private final @Nullable Boolean brokerKey;
    private final Map<String, Cache> caches;

    private SandboxOptions(Builder builder) {
        caches = builder.caches;
        egress = builder.egress;
        brokerKey = builder.brokerKey;
        resume = builder.resume;
        lifetime = builder.lifetime;
        checkpointInterval = builder.checkpointInterval;
        bootstrap = builder.bootstrap;
        includeUncommitted = builder.includeUncommitted;
        depth = builder.depth;
        repository = builder.repository.toAbsolutePath();
        sandboxProvider = builder.sandboxProvider == null ? DockerSandboxProvider.create() : builder.sandboxProvider;
        branchMode = builder.branchMode;
        setup = List.copyOf(builder.setup);
        copies = List.copyOf(builder.copies);
        files = Map.copyOf(builder.files);
        environment = Map.copyOf(builder.environment);
        listener = builder.listener;
    }

    public static Builder builder() {
        return new Builder();
    }

    public Builder toBuilder() {
        Builder builder = builder().repository(repository).sandboxProvider(sandboxProvider);
        builder.branchMode = branchMode;
        builder.setup.addAll(setup);
        builder.copies.addAll(copies);
        builder.files.putAll(files);
        builder.environment.putAll(environment);
        builder.listener = listener;
        builder.depth = depth;
        builder.includeUncommitted = includeUncommitted;
        builder.bootstrap = bootstrap;
        builder.checkpointInterval = checkpointInterval;
        builder.lifetime = lifetime;
        builder.resume = resume;
        builder.egress = egress;
        builder.brokerKey = brokerKey;
        builder.caches = caches;
        return builder;
    }

    public Path repository() {
        return repository;
    }

    public SandboxProvider sandboxProvider() {
        return sandboxProvider;
    }

    /** The mode that was chosen, else {@code integrate} on remote placement and {@code current} elsewhere. */
    public BranchMode branchMode() {
        if (branchMode != null) {
            return branchMode;
        }
        return sandboxProvider.capabilities().placement() == Placement.REMOTE
                ? BranchMode.integrate()
                : BranchMode.current();
    }

    public List<String> setup() {
        return setup;
    }

    public List<String> copies() {
        return copies;
    }

    /** Host files by their path in the sandbox. */
    public Map<String, Path> files() {
        return files;
    }

    public Map<String, String> environment() {
        return environment;
    }

    public Consumer<Event> listener() {
        return listener;
    }

    public int depth() {
        return depth;
    }

    public boolean includeUncommitted() {
        return includeUncommitted;
    }

    public boolean bootstrap() {
        return bootstrap;
    }

    public Duration checkpointInterval() {
        return checkpointInterval;
    }

    public Duration lifetime() {
        return lifetime;
    }

    public Optional<String> resume() {
        return Optional.ofNullable(resume);
    }

    /** Whether a branch mode was chosen. */
    public boolean hasBranchMode() {
        return branchMode != null;
    }

    /** Empty if the key is brokered wherever that is possible. */
    public Optional<Boolean> brokerKey() {
        return Optional.ofNullable(brokerKey);
    }

    public Egress egress() {
        return egress;
    }

    public List<Cache> caches() {
        return List.copyOf(caches.values());
    }

    /** Builds {@link SandboxOptions}. */
    public static final class Builder {
        private Path repository = Path.of("");
        private @Nullable SandboxProvider sandboxProvider;
        private @Nullable BranchMode branchMode;
        private final List<String> setup = new ArrayList<>();
        private final List<String> copies = new ArrayList<>();
        private final Map<String, Path> files = new HashMap<>();
        private final Map<String, String> environment = new HashMap<>();
        private Consumer<Event> listener = event -> {};
        private int depth;
        private boolean includeUncommitted;
        private boolean bootstrap = true;
        private Duration checkpointInterval = Duration.ofSeconds(45);
        private Duration lifetime = Duration.ofHours(4);
        private @Nullable String resume;
        private Egress egress = Egress.open();
        private @Nullable Boolean brokerKey;
        private Map<String, Cache> caches = Map.of();

        private Builder() {}

        /** Any directory of the user's checkout. Default: the working directory. */
        public Builder repository(Path repository) {
            this.repository = repository;
            return this;
        }

        /** Default: Docker. */
        public Builder sandboxProvider(SandboxProvider sandboxProvider) {
            this.sandboxProvider = sandboxProvider;
            return this;
        }

        /** Default: {@code integrate} on remote placement, and {@code current} elsewhere. */
        public Builder branchMode(BranchMode branchMode) {
            this.branchMode = branchMode;
            return this;
        }

        /** Adds a shell command that runs in the workspace before the agent. One that fails ends the run. */
        public Builder setup(String script) {
            setup.add(script);
            return this;
        }

        /** Copies an ignored file or directory, named from the checkout's root, into the workspace. */
        public Builder copy(String path) {
            copies.add(path);
            return this;
        }

        /** Supplies a host file. The path in the sandbox is absolute, or starts with {@code ~/}. */
        public Builder file(Path hostFile, String sandboxPath) {
            if (!(sandboxPath.startsWith("/") || sandboxPath.startsWith("~/")) || sandboxPath.endsWith("/")) {
                throw new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        "'" + sandboxPath + "' is not the path of a file in the sandbox.",
                        "Start it with / or ~/ and end it with the file's name, like ~/.m2/settings.xml");
            }
            files.put(sandboxPath, hostFile.toAbsolutePath());
            return this;
        }

        /** Sets a variable for the setup steps and the agent. Its value is treated as a secret. */
        public Builder env(String name, String value) {
            Variables.check(name, value);
            environment.put(name, value);
            return this;
        }

        /** Reads a {@code .env} file now and sets its variables. A value may refer only to earlier lines of that file. */
        public Builder envFile(Path file) {
            EnvFile.read(Links.refuseInCheckout(file)).forEach(this::env);
            return this;
        }

        /** Adds a listener. It is called for one event at a time, on Outpost's threads, and holds the run while it works. */
        public Builder listener(Consumer<Event> listener) {
            this.listener = this.listener.andThen(listener);
            return this;
        }

        /** Sends a remote sandbox only this many of the newest commits. Default: 0, which is all. */
        public Builder depth(int depth) {
            if (depth < 0) {
                throw new OutpostException(
                        ErrorCode.INVALID_INPUT, "The depth is negative.", "Give a number of commits, or 0 for all.");
            }
            this.depth = depth;
            return this;
        }

        /** Gives the workspace the user's uncommitted changes too, as {@code current} mode always does. */
        public Builder includeUncommitted(boolean includeUncommitted) {
            this.includeUncommitted = includeUncommitted;
            return this;
        }

        /** Whether a remote sandbox that lacks the agent's CLI gets it installed. Default: true. */
        public Builder bootstrap(boolean bootstrap) {
            this.bootstrap = bootstrap;
            return this;
        }

        /** How often a remote sandbox's work is fetched while an agent runs. Default: 45 seconds. */
        public Builder checkpointInterval(Duration interval) {
            checkpointInterval = Limits.checked(interval, "checkpoint interval");
            return this;
        }

        /** How long an open sandbox may live. A job's lives as long as its timeout. Default: 4 hours. */
        public Builder lifetime(Duration lifetime) {
            this.lifetime = Limits.checked(lifetime, "lifetime");
            return this;
        }

        /** Continues an earlier run, in its repository: its conversation, and whatever work of it has not landed. */
        public Builder resume(String run) {
            resume = run;
            return this;
        }

        /**
         * Whether the agent gets a placeholder, and Outpost adds the real key to its model requests. True is refused where
         * that is impossible. Default: wherever it is possible.
         */
        public Builder brokerKey(boolean brokerKey) {
            this.brokerKey = brokerKey;
            return this;
        }

        /** What the sandbox may reach. Default: everything. */
        public Builder egress(Egress egress) {
            this.egress = egress;
            return this;
        }

        /** Adds a cache, or replaces the one of that name. */
        public Builder cache(Cache cache) {
            Map<String, Cache> all = new TreeMap<>(caches);
            all.put(cache.name(), cache);
            caches = all;
            return this;
        }

        public SandboxOptions build() {
            return new SandboxOptions(this);
        }
    }
}
