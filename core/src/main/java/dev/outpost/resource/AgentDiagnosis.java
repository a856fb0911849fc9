package dev.outpost.resource;

import dev.outpost.gateway.Relay;
import dev.outpost.job.Job;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Diagnosis;
import dev.outpost.provider.Host;
import dev.outpost.sandbox.Brokering;
import dev.outpost.sandbox.PreparedAgent;

/** Checks a job's credential and its way to the model, with the rules that a run applies. It contacts no model. */
public final class AgentDiagnosis {
    private AgentDiagnosis() {}

    /** Throws what a run of the job would throw. */
    public static Diagnosis of(Host host, Job job) {
        SandboxOptions options = job.options();
        PreparedAgent agent = PreparedAgent.of(host, options, job.task().agent());
        EgressPolicy policy = new EgressPolicy(host, options, agent, false);
        boolean underARule = policy.isProxied();
        if ((underARule || agent.brokering().isPresent())
                && Relay.RUNTIMES.stream()
                        .allMatch(runtime -> options.sandboxProvider().lacksCommand(host, runtime))) {
            throw Brokering.noRelay(Relay.NO_RUNTIME, underARule);
        }
        return Diagnosis.ok(policy.credential(agent).orElse("Needs no credential.")
                + agent.brokering()
                        .flatMap(brokering -> brokering.proxy(host))
                        .map(proxy -> " Outpost reaches the model through the proxy " + proxy + ".")
                        .orElse(""));
    }
}
