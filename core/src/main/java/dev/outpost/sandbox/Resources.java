package dev.outpost.sandbox;

import dev.outpost.provider.Lease;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.state.SandboxState;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** The resources of one sandbox, in the order in which they start. */
record Resources(List<Resource> each) {
    static final Resources NONE = new Resources(List.of());

    /** The sandbox lives this much longer than the run's limit, so that the owner ends the run before the provider does. */
    private static final Duration GRACE = Duration.ofSeconds(15);

    SandboxState describe(SandboxState planned) {
        SandboxState described = planned;
        for (Resource resource : each) {
            described = resource.describe(described);
        }
        return described;
    }

    /** What the provider is asked for. The action adds the workspace's needs, which come before the resources'. */
    SandboxSpec request(SandboxState sandbox, Duration lifetime, Consumer<SandboxSpec.Builder> first) {
        SandboxSpec.Builder spec = SandboxSpec.builder(sandbox.locator(), lifetime.plus(GRACE));
        first.accept(spec);
        if (sandbox.network() != SandboxState.Network.OWN) {
            spec.allowOnly(List.of());
        }
        each.forEach(resource -> resource.request(spec));
        return spec.build();
    }

    Lease around(Lease lease) {
        Lease wrapped = lease;
        for (Resource resource : each) {
            wrapped = resource.wrap(wrapped);
        }
        return wrapped;
    }
}
