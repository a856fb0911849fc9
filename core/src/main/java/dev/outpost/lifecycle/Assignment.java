package dev.outpost.lifecycle;

import dev.outpost.agent.AgentContext;
import dev.outpost.agent.AgentDriver;
import dev.outpost.job.SandboxOptions;
import dev.outpost.job.Task;
import dev.outpost.provider.Host;
import dev.outpost.provider.Placement;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.store.RunRecord;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A task whose agent has its credential. Making one allocates nothing.
 *
 * @param brokering present if the key stays on the host
 */
record Assignment(Task task, AgentDriver withCredential, Optional<Brokering> brokering) {

    static Assignment of(Host host, SandboxOptions options, Task task) {
        AgentDriver driver = task.agent().prepare(new AgentContext() {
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
                return options.sandboxProvider().capabilities().placement() == Placement.HOST;
            }
        });
        if (task.brief().isSlashCommand() && !driver.takesSlashCommands()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "Outpost cannot give the " + task.agent().name() + " agent a slash command.",
                    "Leave out --slash-command, and say in the brief which file holds the instructions.");
        }
        return new Assignment(task, driver, Brokering.of(options, task.agent().name(), driver));
    }

    /** The agent as the sandbox gets it. Ask for it anew in each turn, since a relay that restarts may change its port. */
    AgentDriver driver() {
        return brokering.map(Brokering::driver).orElse(withCredential);
    }

    /** Enters the task in the record, and its credentials among the secrets. */
    void enter(Ledger ledger) {
        new SecretGuard(ledger).watchCredentials(withCredential.secrets(), brokering.isPresent());
        RunRecord record = ledger.record();
        record.agent = task.agent().name();
        if (record.title.isEmpty()) {
            String brief = task.brief().content().strip();
            String line = ledger.secrets()
                    .mask(brief.substring(0, Math.min(brief.length(), 8000)))
                    .lines()
                    .findFirst()
                    .orElse("");
            record.title = line.codePoints()
                    .limit(100)
                    .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                    .toString();
        }
    }
}
