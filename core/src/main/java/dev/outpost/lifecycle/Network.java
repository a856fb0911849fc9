package dev.outpost.lifecycle;

import dev.outpost.agent.AgentDriver;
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
import dev.outpost.store.RunRecord;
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
final class Network implements AutoCloseable {
    private final SandboxOptions options;
    private final Egress egress;
    private final boolean knewItsAgent;
    private final @Nullable Passage passage;
    private final Set<String> givenToAgents = new HashSet<>();
    private List<Destination> allowed;

    /** Refuses a rule that the provider cannot enforce, or under which the first agent cannot work. */
    Network(Host host, SandboxOptions options, @Nullable Assignment first) {
        this.options = options;
        egress = options.egress();
        knewItsAgent = first != null;
        if (egress.kind() != Egress.Kind.OPEN
                && !usesGateway(options)
                && !options.sandboxProvider().capabilities().has(Capabilities.Feature.EGRESS_RULES)) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "The " + options.sandboxProvider().name() + " provider cannot enforce an egress rule.",
                    "Leave the rule out, or choose a provider that can: outpost providers");
        }
        Brokering.check(options);
        allowed = first == null ? egress.listed() : allowedFor(first);
        // An open sandbox does not know its agents yet.
        boolean mayBroker =
                first == null ? Brokering.isWanted(options) : first.brokering().isPresent();
        passage = mayBroker || (usesGateway(options) && isProxied()) ? new Passage(host, isProxied()) : null;
        if (passage != null) {
            passage.allow(egress.listed(), first);
        }
    }

    static boolean usesGateway(SandboxOptions options) {
        return options.sandboxProvider().capabilities().has(Capabilities.Feature.EGRESS_GATEWAY);
    }

    /** Notes what another process must know to make this sandbox again, or to visit it. */
    void enter(RunRecord record) {
        record.offline = usesGateway(options) && egress.kind() != Egress.Kind.OPEN;
        record.proxied = record.offline && isProxied();
    }

    /** {@link Allocation} cuts off a sandbox that is recorded as offline. */
    void restrict(SandboxSpec.Builder spec) {
        if (egress.kind() != Egress.Kind.OPEN && !usesGateway(options)) {
            spec.allowOnly(allowed);
        }
    }

    /** The lease through which every command must go. */
    Lease around(Lease lease) {
        return passage == null ? lease : passage.around(lease);
    }

    /** Opens the way to the gateway, if the rule or the first agent needs it. */
    void connect(Ledger ledger, Lease lease) {
        if (passage != null) {
            passage.connect(ledger, lease);
        }
    }

    /** Lets the sandbox reach this agent's model, and no longer an earlier agent's. */
    void admit(Ledger ledger, Assignment assignment, Lease lease) {
        List<Destination> wanted = allowedFor(assignment);
        if (assignment.brokering().isEmpty()) {
            givenToAgents.addAll(assignment.driver().secrets());
        }
        if (passage != null) {
            passage.allow(egress.listed(), assignment);
            passage.connect(ledger, lease);
        } else if (!wanted.equals(allowed)) {
            lease.allowOnly(wanted);
            allowed = wanted;
        }
    }

    /** Says which credential pays, and where it is. */
    Optional<String> credential(Assignment assignment) {
        AgentDriver driver = assignment.driver();
        if (driver.secrets().isEmpty()
                || options.sandboxProvider().capabilities().placement() == Placement.HOST) {
            return driver.credential();
        }
        return driver.credential().map(sentence -> sentence + " The credential " + whereabouts(assignment));
    }

    private String whereabouts(Assignment assignment) {
        if (assignment.brokering().isEmpty()) {
            return "is inside the sandbox.";
        }
        if (givenToAgents.contains(assignment.brokering().get().key())) {
            return "is brokered, but an earlier agent in this sandbox was given it.";
        }
        boolean amongVariables = options.environment().values().stream()
                .anyMatch(value -> assignment.driver().secrets().stream().anyMatch(value::contains));
        return amongVariables && !knewItsAgent
                ? "is brokered, but it is also among the sandbox's variables, which earlier commands were given."
                : "stays outside the sandbox.";
    }

    @Override
    public void close() {
        if (passage != null) {
            passage.close();
        }
    }

    boolean isProxied() {
        return egress.kind() == Egress.Kind.MODEL_ONLY || egress.kind() == Egress.Kind.ALLOW_LIST;
    }

    private List<Destination> allowedFor(Assignment assignment) {
        AgentDriver driver = assignment.driver();
        String agent = assignment.task().agent().name();
        if (egress.kind() == Egress.Kind.OPEN) {
            return List.of();
        }
        if (egress.kind() == Egress.Kind.DENY_ALL && !driver.modelEndpoints().isEmpty()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "Under deny-all, " + agent + " could not reach its model.",
                    "Use --egress model-only");
        }
        if (egress.kind() == Egress.Kind.MODEL_ONLY
                && driver.resumes()
                && driver.modelEndpoints().isEmpty()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "Outpost does not know where the model of " + agent + " is.",
                    "Name it: --allow HOST");
        }
        return Stream.concat(
                        driver.modelEndpoints().stream().map(endpoint -> Destination.parse(endpoint.getHost())),
                        egress.listed().stream())
                .distinct()
                .toList();
    }
}
