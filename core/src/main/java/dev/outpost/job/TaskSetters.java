package dev.outpost.job;

import dev.outpost.agent.Agent;
import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** The methods that set a task's options, on the builders of a task and of a job. Outpost implements it. */
@SuppressWarnings("exports")
public interface TaskSetters<B> {
    /** For Outpost's own use.
     * @hidden */
    B change(UnaryOperator<JobDocument> change);

    default B agent(Agent agent) {
        return change(document -> AgentChoice.write(agent, document));
    }

    default B brief(Brief brief) {
        return change(brief::writeTo);
    }

    /** Bounds the task; in a job, the whole run with its setup. Saving the work is never cut short. Default 30m. */
    default B timeout(Duration timeout) {
        return change(document -> document.with(Option.TIMEOUT, timeout));
    }

    /** How long the agent may be silent outside a tool call, also while it waits for background work. Default 10m. */
    default B idleTimeout(Duration idleTimeout) {
        return change(document -> document.with(Option.IDLE_TIMEOUT, idleTimeout));
    }

    /** Default: {@code WAIT} for a detached run and in a batch, and otherwise {@code FAIL}. */
    default B onLimit(OnLimit choice) {
        return change(document -> document.with(Option.ON_LIMIT, choice == OnLimit.WAIT ? "wait" : "fail"));
    }

    /**
     * Adds an agent that takes the workspace over at a usage limit, an outage or a rejected key: one of Outpost's coding agents,
     * with its model and base URL.
     */
    default B fallback(Agent agent) {
        return change(document -> AgentChoice.addFallback(agent, document));
    }

    /** Stops the agent once the task has taken this many tokens, cached ones included. Its work is kept. */
    default B tokenBudget(int tokens) {
        return change(document -> document.with(Option.TOKEN_BUDGET, tokens));
    }

    /** The same for a cost in US dollars. An agent that reports no cost needs a {@link #price}. */
    default B costBudget(double dollars) {
        return change(document -> document.with(Option.COST_BUDGET, dollars));
    }

    /**
     * What a million tokens cost in US dollars, where the agent reports no cost.
     *
     * @param agent an agent's name, or that with a colon and a model
     */
    default B price(String agent, double input, double cached, double output) {
        String prices = DoubleStream.of(input, cached, output)
                .mapToObj(dollars ->
                        BigDecimal.valueOf(dollars).stripTrailingZeros().toPlainString())
                .collect(Collectors.joining("/", "=", ""));
        return change(document -> document.plus(Option.PRICE, agent + prices));
    }

    /** Commits what a successful agent left uncommitted, so that it lands too. */
    default B autoCommit(boolean autoCommit) {
        return change(document -> document.with(Option.AUTO_COMMIT, autoCommit));
    }

    /** Whether the agent goes on with the conversation that it has in this sandbox or the resumed run. Default: true. */
    default B continueConversation(boolean continues) {
        return change(document -> document.with(Option.CONTINUE_CONVERSATION, continues));
    }

    /** Asks for the last reply in this form. A reply that is still wrong after its repairs fails the task. */
    default B answer(Answer<?> answer) {
        return change(answer::writeTo);
    }

    /** Gives the brief this many times, each in a new conversation on the same files. Default: 1. */
    default B passes(int passes) {
        return change(document -> document.with(Option.PASSES, passes));
    }

    /** Ends the passes at the first reply that holds this text. If none does, the task fails and its work is kept. */
    default B until(String marker) {
        return change(document -> document.with(Option.UNTIL, marker));
    }

    /** A shell command that must succeed on what was committed, and again on its merge with a branch that has moved. */
    default B verify(String script) {
        return change(document -> document.with(Option.VERIFY, script));
    }

    /** Whether to skip the check for this one run. Its notes say so, and a run that resumes it has the check again. */
    default B noVerify(boolean noVerify) {
        return change(document -> document.with(Option.NO_VERIFY, noVerify));
    }

    /** How many further turns the agent gets to mend a failed check, a guard's objection or a conflict. Default: 0. */
    default B retries(int retries) {
        return change(document -> document.with(Option.RETRIES, retries));
    }
}
