package dev.outpost.sandbox;

import dev.outpost.agent.Agent;
import dev.outpost.agent.driver.AgentContext;
import dev.outpost.agent.driver.AgentDriver;
import dev.outpost.agent.driver.DrivenAgent;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Host;
import dev.outpost.provider.Placement;
import dev.outpost.store.OwnedRun;
import dev.outpost.store.RunSecrets;
import java.nio.file.Path;
import java.util.Optional;

/**
 * An agent with its credential chosen. Making one allocates nothing.
 *
 * @param brokering present if the key stays on the host
 */
public record PreparedAgent(String name, AgentDriver withCredential, Optional<Brokering> brokering) {
    public static PreparedAgent of(Host host, SandboxOptions options, Agent agent) {
        AgentDriver driver = DrivenAgent.of(agent).prepare(new AgentContext() {
            @Override
            public Optional<String> variable(String name) {
                return Optional.ofNullable(options.environment().get(name))
                        .filter(value -> !value.isBlank())
                        .or(() -> host.variable(name));
            }

            @Override
            public Path hostHome() {
                return host.variable("HOME").map(Path::of).orElse(host.stateDirectory());
            }

            @Override
            public boolean onHost() {
                return options.placement() == Placement.HOST;
            }
        });
        return new PreparedAgent(agent.name(), driver, Brokering.of(options, agent.name(), driver));
    }

    /** The agent as the sandbox gets it. Ask for it anew in each turn, since a relay that restarts may change its port. */
    public AgentDriver driver() {
        return brokering.map(Brokering::driver).orElse(withCredential);
    }

    /** From now on the run masks this agent's credential. */
    public void maskCredential(OwnedRun run) {
        new RunSecrets(run).giveCredentials(withCredential.secrets(), brokering.isPresent());
    }
}
