package dev.outpost.resource;

import dev.outpost.agent.driver.AgentDriver;
import dev.outpost.document.Declaration;
import dev.outpost.document.Option;
import dev.outpost.job.Egress;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Destination;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.sandbox.Allocation;
import dev.outpost.sandbox.Brokering;
import dev.outpost.sandbox.PreparedAgent;
import dev.outpost.sandbox.Resource;
import dev.outpost.state.SandboxState;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Guest;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a run's egress rule and its present agent into the destinations that the sandbox may reach. Either the provider
 * enforces that list, or it cuts the network off and a gateway in this process does.
 */
public final class EgressPolicy implements Resource {
    private final SandboxOptions options;
    private final Egress egress;
    private final boolean knewItsAgent;
    private final @Nullable GatewayLink link;
    private final Set<String> givenToAgents = new HashSet<>();
    private final List<Destination> forSetup;
    private @Nullable PreparedAgent present;
    private boolean inSetup = true;
    private List<Destination> allowed;

    /**
     * Refuses a rule that the provider cannot enforce, or under which the agent cannot work.
     *
     * @param anyAgent whether agents that are not known yet may come, as in an open sandbox
     */
    public EgressPolicy(Host host, SandboxOptions options, @Nullable PreparedAgent first, boolean anyAgent) {
        this.options = options;
        egress = options.egress();
        knewItsAgent = first != null;
        present = first;
        forSetup = options.document().read(Option.SETUP_ALLOW, Destination::parse);
        if (!forSetup.isEmpty() && egress.kind() == Egress.Kind.OPEN) {
            Declaration.Condition needsRule = Option.SETUP_ALLOW.condition().orElseThrow();
            throw new OutpostException(ErrorCode.INVALID_INPUT, needsRule.message(), needsRule.remedy());
        }
        if (egress.kind() != Egress.Kind.OPEN
                && !Brokering.usesGateway(options)
                && !options.sandboxProvider().capabilities().has(Capabilities.Feature.EGRESS_RULES)) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "The " + options.sandboxProvider().name() + " provider cannot enforce an egress rule.",
                    "Leave the rule out, or choose a provider that can: outpost providers");
        }
        Brokering.check(options);
        allowed = first == null ? listed() : allowedFor(first);

        boolean mayBroker = first == null
                ? anyAgent && Brokering.isWanted(options)
                : first.brokering().isPresent();
        link = mayBroker || isProxied() ? new GatewayLink(host, isProxied(), egress.kind() == Egress.Kind.OPEN) : null;
        if (link != null) {
            link.allow(listed(), first);
        }
    }

    @Override
    public SandboxState describe(SandboxState sandbox) {
        if (!Brokering.usesGateway(options) || egress.kind() == Egress.Kind.OPEN) {
            return sandbox;
        }
        return sandbox.restricted(isProxied() ? SandboxState.Network.GATEWAY : SandboxState.Network.CUT_OFF);
    }

    /** {@link Allocation} cuts off a sandbox that is recorded so. */
    @Override
    public void request(SandboxSpec.Builder spec) {
        if (egress.kind() != Egress.Kind.OPEN && !Brokering.usesGateway(options)) {
            spec.allowOnly(allowed);
        }
    }

    @Override
    public Lease wrap(Lease lease) {
        return link == null ? lease : link.around(lease);
    }

    @Override
    public void acquired(Guest guest) {
        if (link != null) {
            link.beginToConnect(guest.lease());
        }
    }

    /** Opens the way to the gateway, if the rule or the first agent needs it. */
    @Override
    public void start(OwnedRun run, Guest guest) {
        if (link != null) {
            link.connect(run, guest.lease());
        }
    }

    /** Renews this agent's credential, and lets the sandbox reach its model and no longer an earlier agent's. */
    @Override
    public Optional<String> admit(OwnedRun run, PreparedAgent agent, Guest guest) {
        Lease lease = guest.lease();
        List<Destination> wanted = allowedFor(agent);
        present = agent;
        agent.renewCredential(run);
        if (agent.brokering().isEmpty()) {
            givenToAgents.addAll(agent.driver().secrets());
        }
        if (link != null) {
            link.allow(listed(), agent);
            link.connect(run, lease);
        }
        tellProvider(lease, wanted);
        return credential(agent);
    }

    /** A connection that a setup step has left open must not outlast the rule that allowed it. */
    @Override
    public void setupEnded(Guest guest) {
        if (!inSetup || forSetup.isEmpty()) {
            return;
        }
        inSetup = false;
        tellProvider(guest.lease(), present == null ? listed() : allowedFor(present));
        if (link != null) {
            link.allow(listed(), present);
            link.dropConnections();
        }
    }

    private void tellProvider(Lease lease, List<Destination> wanted) {
        if (!Brokering.usesGateway(options) && !wanted.equals(allowed)) {
            lease.allowOnly(wanted);
        }
        allowed = wanted;
    }

    private List<Destination> listed() {
        return Stream.concat(egress.listed().stream(), inSetup ? forSetup.stream() : Stream.empty())
                .toList();
    }

    /** Says which credential pays, and where it is. */
    Optional<String> credential(PreparedAgent agent) {
        AgentDriver driver = agent.driver();
        if (driver.secrets().isEmpty() || options.placement() == Placement.HOST) {
            return driver.credential();
        }
        return driver.credential().map(sentence -> sentence + " The credential " + whereabouts(agent));
    }

    private String whereabouts(PreparedAgent agent) {
        if (agent.brokering().isEmpty()) {
            return "is inside the sandbox.";
        }
        if (givenToAgents.contains(agent.key())) {
            return "is brokered, but an earlier agent in this sandbox was given it.";
        }
        boolean amongVariables = options.environment().values().stream()
                .anyMatch(value -> agent.driver().secrets().stream().anyMatch(value::contains));
        return amongVariables && !knewItsAgent
                ? "is brokered, but it is also among the sandbox's variables, which earlier commands were given."
                : "stays outside the sandbox.";
    }

    @Override
    public void stop() {
        if (link != null) {
            link.close();
        }
    }

    /** Whether all of the sandbox's traffic goes through the gateway. */
    boolean isProxied() {
        return Brokering.usesGateway(options)
                && switch (egress.kind()) {
                    case OPEN -> options.sandboxProvider().capabilities().has(Capabilities.Feature.GATEWAY_ONLY);
                    case DENY_ALL -> !forSetup.isEmpty();
                    case MODEL_ONLY, ALLOW_LIST -> true;
                };
    }

    private List<Destination> allowedFor(PreparedAgent agent) {
        AgentDriver driver = agent.driver();

        if (egress.kind() == Egress.Kind.OPEN) {
            return List.of();
        }
        if (egress.kind() == Egress.Kind.DENY_ALL && !driver.modelEndpoints().isEmpty()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "Under deny-all, " + agent.name() + " could not reach its model.",
                    "Use ‹--egress model-only›");
        }
        if (egress.kind() == Egress.Kind.MODEL_ONLY
                && driver.resumes()
                && driver.modelEndpoints().isEmpty()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "Outpost does not know where the model of " + agent.name() + " is.",
                    "Name it: ‹--allow HOST›");
        }
        // The host makes the connection for a brokered agent.
        return Stream.concat(
                        driver.modelEndpoints().stream()
                                .filter(endpoint -> agent.brokering().isEmpty())
                                .map(endpoint -> Destination.parse(endpoint.getHost())),
                        listed().stream())
                .distinct()
                .toList();
    }
}
