package dev.outpost.provider;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What Outpost asks a provider to allocate. */
public final class SandboxSpec {
    private final Locator locator;
    private final Duration lifetime;
    private final List<Mount> mounts;
    private final List<String> volumes;

    private final @Nullable List<Destination> allowed;

    private final List<Layer> layers;
    private final Beside beside;

    /**
     * A volume whose files are shown copy-on-write in {@link Lease#directory}.
     *
     * @param inWorkTree whether its files are in its folder {@code workspace}, which a mounted work tree would hide
     */
    public record Layer(String volume, boolean inWorkTree) {}

    /**
     * For Outpost's own use: what only Docker and Podman are asked for.
     *
     * @param containers whether other containers will live beside the sandbox
     * @param network whether it shares a network of its own with them
     * @param arguments for the engine's {@code run}
     * @hidden
     */
    public record Beside(boolean containers, boolean network, List<String> arguments) {}

    private SandboxSpec(Builder builder) {
        layers = List.copyOf(builder.layers);
        beside = new Beside(builder.companions, builder.ownNetwork, List.copyOf(builder.engineArguments));
        allowed = builder.allowed;
        locator = builder.locator;
        lifetime = builder.lifetime;
        mounts = List.copyOf(builder.mounts);
        volumes = List.copyOf(builder.volumes);
    }

    public static Builder builder(Locator locator, Duration lifetime) {
        return new Builder(locator, lifetime);
    }

    /** What {@link SandboxProvider#locate} returned. It is already in the run record. */
    public Locator locator() {
        return locator;
    }

    /**
     * After this long everything in the sandbox stops, even if Outpost is gone. The disk is kept where that is possible;
     * a provider that cannot keep it adds a few minutes, so that the work of a run that timed out is still collected.
     */
    public Duration lifetime() {
        return lifetime;
    }

    /**
     * A mount may lie inside an earlier one. A provider whose placement is not {@link Placement#MOUNTED} is given none
     * by Outpost, and refuses any as {@code UNSUPPORTED}.
     */
    public List<Mount> mounts() {
        return mounts;
    }

    /**
     * The names of volumes, each made if it is new and writable at {@code volumes/<name>} in {@link Lease#directory}. Several
     * sandboxes may have one at once. Empty without {@link Capabilities.Feature#VOLUMES}.
     */
    public List<String> volumes() {
        return volumes;
    }

    /**
     * Topmost first, and empty without {@link Capabilities.Feature#LAYERS}. What the sandbox writes over them appears in the folder
     * {@code changes} of {@link Lease#directory}. A provider that cannot show one starts without it, and Outpost then sends the files.
     */
    public List<Layer> layers() {
        return layers;
    }

    /** For Outpost's own use. @hidden */
    public Beside beside() {
        return beside;
    }

    /** For a provider that has no mounts. The subject begins the message, like "A VM". */
    public void refuseMounts(String subject) {
        if (!mounts.isEmpty()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    subject + " cannot mount " + mounts.get(0).source() + ".",
                    "Copy a file in: ‹--file HOST:GUEST›");
        }
    }

    /**
     * All that the sandbox may reach, so an empty list means no network. Absent for an open network, and unless the provider has
     * {@link Capabilities.Feature#EGRESS_RULES} or {@link Capabilities.Feature#EGRESS_GATEWAY}.
     * A rule that cannot be enforced fails the acquiring.
     */
    public Optional<List<Destination>> allowed() {
        return Optional.ofNullable(allowed);
    }

    /** For a provider with {@link Capabilities.Feature#EGRESS_GATEWAY}: whether to cut the network off. Refuses a list of destinations. */
    public boolean isCutOff() {
        if (allowed != null && !allowed.isEmpty()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "This provider cannot enforce a list of destinations by itself.",
                    "Give the list as a job's egress rule, which Outpost enforces.");
        }
        return allowed != null;
    }

    /** Builds a {@link SandboxSpec}. */
    public static final class Builder {
        private final Locator locator;
        private final Duration lifetime;
        private final List<Mount> mounts = new ArrayList<>();
        private final List<String> volumes = new ArrayList<>();
        private @Nullable List<Destination> allowed;

        private final List<Layer> layers = new ArrayList<>();
        private final List<String> engineArguments = new ArrayList<>();
        private boolean companions;
        private boolean ownNetwork;

        private Builder(Locator locator, Duration lifetime) {
            this.locator = locator;
            this.lifetime = lifetime;
        }

        public Builder volume(String name) {
            volumes.add(name);
            return this;
        }

        /** Adds one beneath those so far. */
        public Builder layer(Layer layer) {
            layers.add(layer);
            return this;
        }

        /** For Outpost's own use. @hidden */
        public Builder companions(boolean onOwnNetwork) {
            companions = true;
            ownNetwork |= onOwnNetwork;
            return this;
        }

        /** For Outpost's own use. @hidden */
        public Builder engineArguments(List<String> arguments) {
            engineArguments.addAll(arguments);
            return this;
        }

        public Builder mount(Mount mount) {
            mounts.add(mount);
            return this;
        }

        public Builder allowOnly(List<Destination> allowed) {
            this.allowed = List.copyOf(allowed);
            return this;
        }

        public SandboxSpec build() {
            return new SandboxSpec(this);
        }
    }
}
