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

    private SandboxSpec(Builder builder) {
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

    /** Builds a {@link SandboxSpec}. */
    public static final class Builder {
        private final Locator locator;
        private final Duration lifetime;
        private final List<Mount> mounts = new ArrayList<>();
        private final List<String> volumes = new ArrayList<>();
        private @Nullable List<Destination> allowed;

        private Builder(Locator locator, Duration lifetime) {
            this.locator = locator;
            this.lifetime = lifetime;
        }

        public Builder volume(String name) {
            volumes.add(name);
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
