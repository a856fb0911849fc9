package dev.outpost.provider;

import java.util.Set;

/** What a provider can do. Outpost refuses a job that needs more before it allocates anything. */
public final class Capabilities {
    /** Something that not every provider has. Later releases may add some. */
    public enum Feature {
        /** Input reaches a process while it runs, not only at its start. */
        LIVE_INPUT,
        /** Named directories outlive a sandbox: {@link SandboxSpec#volumes} and {@link SandboxProvider#removeVolume}. */
        VOLUMES,
        /** Volumes can be shown copy-on-write: {@link SandboxSpec#layers}. It needs {@link #VOLUMES}. */
        LAYERS,
        /** A command can run on this process's terminal: {@link Lease#attach}. */
        TERMINAL,
        /** The network can be limited to a list of destinations: {@link SandboxSpec#allowed} and {@link Lease#allowOnly}. */
        EGRESS_RULES,
        /**
         * The network can be cut off, all but the guest's own loopback: {@link SandboxSpec#allowed} is empty or absent.
         * Outpost then carries what a rule allows over a process's streams, and can keep a key out of the sandbox.
         */
        EGRESS_GATEWAY,
        /** The sandbox has no network of its own, so even an open one is the gateway. It needs {@link #EGRESS_GATEWAY}. */
        GATEWAY_ONLY,
        /** A process's streams are live and can carry a model's traffic, so Outpost keeps a key out of the sandbox. {@link #EGRESS_GATEWAY} includes this. */
        KEY_RELAY,
        /** The disk is kept when the sandbox stops, so recovery gets all of the work. */
        LASTING_DISK
    }

    private final Placement placement;
    private final String isolation;
    private final Set<Feature> features;

    private Capabilities(Placement placement, String isolation, Set<Feature> features) {
        this.placement = placement;
        this.isolation = isolation;
        this.features = features;
    }

    /** The isolation is a word or two for the comparison table, such as {@code container}. */
    public static Capabilities of(Placement placement, String isolation, Feature... features) {
        return new Capabilities(placement, isolation, Set.of(features));
    }

    public Placement placement() {
        return placement;
    }

    public String isolation() {
        return isolation;
    }

    public boolean has(Feature feature) {
        return features.contains(feature);
    }
}
