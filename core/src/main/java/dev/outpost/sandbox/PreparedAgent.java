package dev.outpost.sandbox;

import dev.outpost.agent.Agent;
import dev.outpost.agent.driver.AgentContext;
import dev.outpost.agent.driver.AgentDriver;
import dev.outpost.agent.driver.DrivenAgent;
import dev.outpost.agent.driver.McpServer;
import dev.outpost.io.Threads;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Host;
import dev.outpost.provider.Placement;
import dev.outpost.store.OwnedRun;
import dev.outpost.store.RunSecrets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.ReentrantLock;

/** An agent with its credential chosen. Making one allocates nothing, and refreshes no login. Thread-safe. */
public final class PreparedAgent {
    /** A credential inside a sandbox must last for a turn. */
    private static final Duration FOR_A_TURN = Duration.ofHours(1);

    /** A brokered one must last only until the service has seen the request. */
    private static final Duration FOR_A_REQUEST = Duration.ofMinutes(2);

    private final String name;
    private final Optional<Brokering> brokering;
    private final ReentrantLock renewing = new ReentrantLock();
    private volatile AgentDriver withCredential;

    private PreparedAgent(String name, AgentDriver withCredential, Optional<Brokering> brokering) {
        this.name = name;
        this.withCredential = withCredential;
        this.brokering = brokering;
    }

    public static PreparedAgent of(Host host, SandboxOptions options, Agent agent) {
        List<McpServer> servers = McpFile.of(options);
        AgentDriver driver = DrivenAgent.of(agent).prepare(new AgentContext() {
            @Override
            public Optional<String> variable(String name) {
                return Optional.ofNullable(options.environment().get(name))
                        .filter(value -> !value.isBlank())
                        .or(() -> host.variable(name));
            }

            @Override
            public Set<String> variableNames() {
                Set<String> names = new TreeSet<>(host.environment().keySet());
                names.addAll(options.environment().keySet());
                return names;
            }

            @Override
            public List<McpServer> mcpServers() {
                return servers;
            }

            @Override
            public Host host() {
                return host;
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

    public String name() {
        return name;
    }

    /** The agent with its credential as it was last renewed. */
    public AgentDriver withCredential() {
        return withCredential;
    }

    /** Present if the key stays on the host. */
    public Optional<Brokering> brokering() {
        return brokering;
    }

    /** The agent as the sandbox gets it. Ask for it anew in each turn, since its credential or the relay's port may change. */
    public AgentDriver driver() {
        return brokering.map(Brokering::driver).orElse(withCredential);
    }

    /** From now on the run masks this agent's credential. */
    public void maskCredential(OwnedRun run) {
        // A short-lived one may be replaced before any sandbox has it, and a later owner would look for it in vain.
        new RunSecrets(run).giveCredentials(withCredential.secrets(), brokering.isPresent() || withCredential.renews());
    }

    /** Replaces a short-lived credential that would not last, before a turn or a brokered request. The run masks the new one. */
    public void renewCredential(OwnedRun run) {
        if (!withCredential.renews()) {
            return;
        }
        try {
            renewing.lockInterruptibly();
        } catch (InterruptedException e) {
            throw Threads.interrupted();
        }
        try {
            AgentDriver renewed = withCredential.renewed(brokering.isPresent() ? FOR_A_REQUEST : FOR_A_TURN);
            new RunSecrets(run).giveCredentials(renewed.secrets(), brokering.isPresent());
            withCredential = renewed;
        } finally {
            renewing.unlock();
        }
    }

    /** The only secret of an agent that is brokered. */
    public String key() {
        return withCredential.secrets().iterator().next();
    }
}
