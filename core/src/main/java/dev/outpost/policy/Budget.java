package dev.outpost.policy;

import dev.outpost.agent.Agent;
import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.document.Price;
import dev.outpost.io.Dollars;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Usage;
import dev.outpost.sandbox.PreparedAgent;
import dev.outpost.state.RunRecord;
import dev.outpost.state.SandboxState;
import dev.outpost.turn.Meter;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** A task's budgets and its group's, for one of its agents. */
final class Budget implements Meter {
    private final Optional<Long> tokens;
    private final Optional<Double> dollars;
    private final Optional<Price> price;
    private final Optional<String> notice;
    private final Supplier<Optional<OutpostException>> ofGroup;

    /** Refuses a budget that could never be reached. */
    Budget(JobDocument task, Agent agent, PreparedAgent prepared, Supplier<Optional<OutpostException>> ofGroup) {
        this.ofGroup = ofGroup;
        tokens = task.readOne(Option.TOKEN_BUDGET, Long::valueOf);
        dollars = task.readOne(Option.COST_BUDGET, Double::valueOf);
        price = Price.of(task, agent);
        notice = Optional.of("The agent " + agent.name()
                        + " reports its tokens only after a turn, so the budget stops it only between turns.")
                .filter(text -> prepared.driver().reportsUsageLate() && (tokens.isPresent() || dollars.isPresent()));
        if (dollars.isPresent() && price.isEmpty() && !prepared.driver().reportsCost()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "The agent " + agent.name() + " reports no cost, so a budget in dollars would never stop it.",
                    "Give what a million of its tokens cost, with ‹--price› or in your settings: price = [\""
                            + agent.name() + "=INPUT/CACHED/OUTPUT\"]\nOr use ‹--token-budget›.");
        }
    }

    @Override
    public Optional<String> notice() {
        return notice;
    }

    @Override
    public Usage priced(Usage usage) {
        return price.map(known -> known.appliedTo(usage)).orElse(usage);
    }

    @Override
    public Optional<OutpostException> stop(RunRecord record) {
        Usage spent = record.conversations().spentOnTask();
        double cost = spent.costUsd().orElse(0);
        return tokens.filter(most -> spent.total() >= most)
                .map(most -> reached(
                        record, most + " tokens", spent.total() + "", "--token-budget " + (spent.total() + most)))
                .or(() -> dollars.filter(most -> cost >= most)
                        .map(most -> reached(
                                record,
                                Dollars.format(most),
                                Dollars.format(cost),
                                "--cost-budget " + Dollars.format(cost + most).substring(1))))
                .or(ofGroup);
    }

    private static OutpostException reached(RunRecord record, String budget, String spent, String larger) {
        // A resumption that is refused for this gets no record.
        String run = record.sandbox().stage() == SandboxState.Stage.NONE
                ? Objects.requireNonNullElse(record.identity().resumes(), record.id())
                : record.id();
        return new OutpostException(
                ErrorCode.BUDGET_REACHED,
                "The budget of " + budget + " is reached: the task has taken " + spent + ".",
                "Carry on with a larger one: ‹outpost run --resume " + run + " " + larger + "›");
    }
}
