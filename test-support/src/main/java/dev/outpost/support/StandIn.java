package dev.outpost.support;

import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Capabilities.Feature;
import dev.outpost.provider.Diagnosis;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Locator;
import dev.outpost.provider.Placement;
import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxProviderFactory;
import dev.outpost.provider.SandboxSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Providers that need no engine and no privilege, so that the lifecycle can be tested on the mounted and remote
 * placements anywhere. They isolate nothing. A sandbox is a directory, and its commands are host processes with a home of
 * their own and none of the host's variables.
 *
 * <p>The mounted one mounts nothing. It replaces a mount's target by its source in each command's directory, and refuses
 * the mounts that this cannot imitate, such as those of a run in place. A read-only mount is writable. The remote one
 * accepts an egress rule and shows it to {@link #SHOW_EGRESS}, but does not enforce it.
 *
 * <p>A module that wants {@code --sandbox NAME} and recovery to find them lists the two factories in its tests' services.
 */
public final class StandIn implements SandboxProvider {
    public static final StandIn MOUNTED = new StandIn(
            "stand-in-mounted",
            Capabilities.of(Placement.MOUNTED, "none", Feature.LIVE_INPUT, Feature.TERMINAL, Feature.VOLUMES));

    public static final StandIn REMOTE = new StandIn(
            "stand-in-remote",
            Capabilities.of(Placement.REMOTE, "none", Feature.LIVE_INPUT, Feature.TERMINAL, Feature.EGRESS_RULES));

    /** A script that prints the sandbox's present rule: {@code open}, or {@code only} and the allowed destinations. */
    public static final String SHOW_EGRESS = "cat ~/../egress";

    /**
     * If the host's {@code PATH} has a program of this name, it is called where a container provider calls its engine:
     * with {@code run} once a sandbox exists, {@code exec} before each command, and {@code rm} before the removal.
     */
    public static final String CLIENT = "stand-in";

    private final String name;
    private final Capabilities capabilities;

    private StandIn(String name, Capabilities capabilities) {
        this.name = name;
        this.capabilities = capabilities;
    }

    /** The names of this host's sandboxes, of both placements. */
    public static List<String> sandboxes(Host host) {
        return StandInSandbox.names(host);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Capabilities capabilities() {
        return capabilities;
    }

    @Override
    public Optional<Map<String, Object>> settings() {
        return Optional.of(Map.of());
    }

    @Override
    public Locator locate(Host host, String sandbox) {
        return Locator.of(sandbox, Map.of());
    }

    @Override
    public Lease acquire(Host host, SandboxSpec spec) {
        if (capabilities.placement() == Placement.REMOTE) {
            spec.refuseMounts("The remote stand-in");
        }
        return new StandInSandbox(host, spec.locator()).create(spec);
    }

    @Override
    public Optional<Lease> find(Host host, Locator locator) {
        return new StandInSandbox(host, locator).find();
    }

    @Override
    public void remove(Host host, Locator locator) {
        new StandInSandbox(host, locator).remove();
    }

    @Override
    public void removeVolume(Host host, Locator locator) {
        StandInSandbox.removeVolume(host, locator.name());
    }

    @Override
    public List<Diagnosis> diagnose(Host host) {
        return List.of(Diagnosis.ok("The stand-in needs nothing."));
    }

    private abstract static class Factory implements SandboxProviderFactory {
        private final StandIn provider;

        Factory(StandIn provider) {
            this.provider = provider;
        }

        @Override
        public String name() {
            return provider.name();
        }

        @Override
        public String purpose() {
            return "Outpost's own tests";
        }

        @Override
        public String preparation() {
            return "nothing";
        }

        @Override
        public SandboxProvider create(ProviderSettings settings) {
            return provider;
        }
    }

    /** Makes {@link #MOUNTED}. */
    public static final class MountedFactory extends Factory {
        public MountedFactory() {
            super(MOUNTED);
        }
    }

    /** Makes {@link #REMOTE}. */
    public static final class RemoteFactory extends Factory {
        public RemoteFactory() {
            super(REMOTE);
        }
    }
}
