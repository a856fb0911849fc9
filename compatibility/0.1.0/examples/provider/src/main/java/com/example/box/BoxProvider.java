package com.example.box;

import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Diagnosis;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Locator;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A plain Docker container into which the repository is uploaded. It has none of the built-in provider's hardening. */
record BoxProvider(String image) implements SandboxProvider {
    @Override
    public String name() {
        return "box";
    }

    @Override
    public Capabilities capabilities() {
        return Capabilities.of(Placement.REMOTE, "container", Capabilities.Feature.LIVE_INPUT);
    }

    @Override
    public Locator locate(Host host, String name) {
        return Locator.of(name, Map.of());
    }

    @Override
    public Lease acquire(Host host, SandboxSpec spec) {
        if (!spec.mounts().isEmpty()) {
            throw new OutpostException(ErrorCode.UNSUPPORTED, "A box has no mounts.", "Copy a file in with --file.");
        }
        String name = spec.locator().name();
        String seconds = String.valueOf(spec.lifetime().toSeconds());
        BoxLease lease = new BoxLease(host, name);
        try {
            // The container stops when its sleep ends, and keeps its disk.
            Docker.run(host, "run", "--detach", "--init", "--name", name, "--entrypoint", "sleep", image, seconds);
            Docker.run(host, "exec", name, "mkdir", "-p", lease.home(), lease.directory());
            return lease;
        } catch (RuntimeException e) {
            lease.close();
            throw e;
        }
    }

    @Override
    public Optional<Lease> find(Host host, Locator locator) {
        if (Docker.run(host, "ps", "--all", "--quiet", "--filter", "name=^" + locator.name() + "$")
                .isEmpty()) {
            return Optional.empty();
        }
        Docker.run(host, "start", locator.name());
        return Optional.of(new BoxLease(host, locator.name()));
    }

    @Override
    public List<Diagnosis> diagnose(Host host) {
        try {
            Docker.run(host, "image", "inspect", image);
            return List.of(Diagnosis.ok("Docker has " + image + "."));
        } catch (OutpostException e) {
            return List.of(Diagnosis.failed(e.getMessage(), "Start Docker, and pull or build " + image + "."));
        }
    }
}
