package dev.outpost.job;

import dev.outpost.agent.Agent;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An agent, a brief and their limits. Immutable. {@link Builder} says what each value means. */
public final class Task {
    private final Agent agent;
    private final Brief brief;
    private final Duration timeout;
    private final Duration idleTimeout;
    private final boolean autoCommit;
    private final boolean continuesConversation;

    private final @Nullable Answer<?> answer;

    private final int passes;

    private final @Nullable String marker;
    private final @Nullable String verify;

    private final int retries;

    private Task(Builder builder) {
        retries = builder.retries;
        verify = builder.verify;
        marker = builder.marker;
        passes = builder.passes;
        answer = builder.answer;
        continuesConversation = builder.continuesConversation;
        if (builder.agent == null || builder.brief == null) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "The task has no " + (builder.agent == null ? "agent." : "brief."),
                    "Call both agent(...) and brief(...) on the builder.");
        }
        if (builder.retries > 0 && builder.verify == null) {
            throw new OutpostException(ErrorCode.INVALID_INPUT, "Retries need a check.", "Give one: --verify SH");
        }
        agent = builder.agent;
        brief = builder.brief;
        timeout = builder.timeout;
        idleTimeout = builder.idleTimeout;
        autoCommit = builder.autoCommit;
    }

    public static Builder builder() {
        return new Builder();
    }

    /** A task with the default limits. */
    public static Task of(Agent agent, Brief brief) {
        return builder().agent(agent).brief(brief).build();
    }

    public Builder toBuilder() {
        Builder builder = builder()
                .agent(agent)
                .brief(brief)
                .timeout(timeout)
                .idleTimeout(idleTimeout)
                .autoCommit(autoCommit);
        builder.continuesConversation = continuesConversation;
        builder.answer = answer;
        builder.passes = passes;
        builder.marker = marker;
        builder.verify = verify;
        builder.retries = retries;
        return builder;
    }

    public Agent agent() {
        return agent;
    }

    public Brief brief() {
        return brief;
    }

    public Duration timeout() {
        return timeout;
    }

    public Duration idleTimeout() {
        return idleTimeout;
    }

    public boolean autoCommit() {
        return autoCommit;
    }

    public boolean continuesConversation() {
        return continuesConversation;
    }

    public Optional<Answer<?>> answer() {
        return Optional.ofNullable(answer);
    }

    public int passes() {
        return passes;
    }

    /** The text given to {@link Builder#until}. */
    public Optional<String> marker() {
        return Optional.ofNullable(marker);
    }

    public Optional<String> verify() {
        return Optional.ofNullable(verify);
    }

    public int retries() {
        return retries;
    }

    /** Builds a {@link Task}. */
    public static final class Builder {
        private @Nullable Agent agent;
        private @Nullable Brief brief;
        private Duration timeout = Duration.ofMinutes(30);
        private Duration idleTimeout = Duration.ofMinutes(10);
        private boolean autoCommit;
        private boolean continuesConversation = true;
        private @Nullable Answer<?> answer;

        private int passes = 1;

        private @Nullable String marker;
        private @Nullable String verify;

        private int retries;

        private Builder() {}

        public Builder agent(Agent agent) {
            this.agent = agent;
            return this;
        }

        public Builder brief(Brief brief) {
            this.brief = brief;
            return this;
        }

        /** Bounds the task; in a job, the whole run with its setup. Saving the work is never cut short. Default 30m. */
        public Builder timeout(Duration timeout) {
            this.timeout = Limits.checked(timeout, "timeout");
            return this;
        }

        /** How long the agent may be silent outside a tool call, also while it waits for background work. Default 10m. */
        public Builder idleTimeout(Duration idleTimeout) {
            this.idleTimeout = Limits.checked(idleTimeout, "idle timeout");
            return this;
        }

        /** Commits what a successful agent left uncommitted, so that it lands too. */
        public Builder autoCommit(boolean autoCommit) {
            this.autoCommit = autoCommit;
            return this;
        }

        /** Whether the agent goes on with the conversation that it has in this sandbox or the resumed run. Default: true. */
        public Builder continueConversation(boolean continues) {
            continuesConversation = continues;
            return this;
        }

        /** Asks for the last reply in this form. A reply that is still wrong after its repairs fails the task. */
        public Builder answer(Answer<?> answer) {
            this.answer = answer;
            return this;
        }

        /** Gives the brief this many times, each in a new conversation on the same files. Default: 1. */
        public Builder passes(int passes) {
            this.passes = Limits.counted(passes, 1, "number of passes");
            return this;
        }

        /** Ends the passes at the first reply that holds this text. If none does, the task fails and its work is kept. */
        public Builder until(String marker) {
            if (marker.isBlank()) {
                throw new OutpostException(
                        ErrorCode.INVALID_INPUT, "The completion marker is empty.", "Give a text like ALL-DONE.");
            }
            this.marker = marker;
            return this;
        }

        /** A shell command that must succeed on what was committed, and again on its merge with a branch that has moved. */
        public Builder verify(String script) {
            verify = Limits.script(script, "check");
            return this;
        }

        /** How many further turns the agent gets to mend a failed check or a conflict. Default: 0. */
        public Builder retries(int retries) {
            this.retries = Limits.counted(retries, 0, "number of retries");
            return this;
        }

        public Task build() {
            return new Task(this);
        }
    }
}
