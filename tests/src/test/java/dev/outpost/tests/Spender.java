package dev.outpost.tests;

import dev.outpost.agent.driver.AgentContext;
import dev.outpost.agent.driver.AgentDriver;
import dev.outpost.agent.driver.Dialogue;
import dev.outpost.agent.driver.DrivenAgent;
import dev.outpost.agent.driver.Turn;
import dev.outpost.event.Event;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Usage;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A shell command as an agent that reports tokens and limits: by the lines {@code spend N} and {@code limit SECONDS}. */
record Spender(String identity) implements DrivenAgent, AgentDriver {
    @Override
    public String name() {
        return "spender";
    }

    @Override
    public AgentDriver prepare(AgentContext context) {
        return this;
    }

    @Override
    public Optional<String> executable() {
        return Optional.empty();
    }

    @Override
    public Dialogue dialogue(Turn turn) {
        return new Dialogue() {
            @Override
            public List<String> command() {
                return List.of("sh", "-ec", identity);
            }

            @Override
            public void begin() {
                turn.endInput();
            }

            @Override
            public void line(String line) {
                long number = Long.parseLong(line.split(" ")[1]);
                if (line.startsWith("spend")) {
                    turn.emit(new Event.UsageReported(Usage.of(number, 0, 0)));
                } else {
                    turn.fail(new OutpostException(ErrorCode.USAGE_LIMIT, "The limit is reached.", "Wait.")
                            .withLimitReset(Instant.now().plusSeconds(number)));
                }
            }

            @Override
            public void exited(int status) {
                if (status == 0) {
                    turn.succeed();
                }
            }
        };
    }
}
