package dev.outpost.lifecycle;

import dev.outpost.gateway.Relay;
import dev.outpost.job.Job;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Diagnosis;
import dev.outpost.provider.Host;

/** Checks a job's credential and its way to the model, with the rules that a run applies. It contacts no model. */
public final class AgentDiagnosis {
    private AgentDiagnosis() {}

    /** Throws what a run of the job would throw. */
    public static Diagnosis of(Host host, Job job) {
        SandboxOptions options = job.options();
        Assignment assignment = Assignment.of(host, options, job.task());
        try (Network network = new Network(host, options, assignment)) {
            boolean underARule = Network.usesGateway(options) && network.isProxied();
            if ((underARule || assignment.brokering().isPresent())
                    && options.sandboxProvider().lacksCommand(host, Relay.RUNTIME)) {
                throw Brokering.noRelay(Relay.NO_RUNTIME, underARule);
            }
            return Diagnosis.ok(network.credential(assignment).orElse("Needs no credential.")
                    + assignment
                            .brokering()
                            .flatMap(brokering -> brokering.proxy(host))
                            .map(proxy -> " Outpost reaches the model through the proxy " + proxy + ".")
                            .orElse(""));
        }
    }
}
