package dev.outpost.lifecycle;

import dev.outpost.job.Task;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.run.LandOptions;
import dev.outpost.store.RunRecord;
import java.util.Optional;
import java.util.function.Consumer;

/** One task from its brief until its result has passed and landed, with the further turns that its check calls for. */
record Work(Session session, Assignment assignment, Steering steering, Terms terms) {
    private static final String GO_ON =
            "You were interrupted. Your files are as you left them. Go on with the task, and finish it.";

    void run(Stop stop) {
        Ledger ledger = session.ledger();
        RunRecord record = ledger.record();
        Task task = assignment.task();
        if (!terms.takesOver()) {
            record.retriesUsed = 0;
        }
        session.useCheck(task.verify(), terms.score(), !terms.takesOver());
        // In an open sandbox, an earlier task's check still guards landing, but does not judge this turn.
        Optional<Check> check = session.check().filter(inForce -> task.verify().isPresent() || terms.lands());
        if (terms.takesOver() && record.turnDone) {
            steering.close();
            // Nothing is at work, and this records the inherited commits as the run's own.
            session.expectWork();
        } else if (terms.takesOver()
                && record.conversations.containsKey(task.agent().name())) {
            turn(stop, exchange -> exchange.goOn(GO_ON));
        } else {
            turn(stop, Exchange::run);
        }
        while (true) {
            session.collect();
            try {
                if (terms.lands()) {
                    session.land(stop);
                } else {
                    if (check.isPresent()) {
                        session.verify(stop);
                    }
                    if (record.keepsOnly) {
                        new Gates(ledger, LandOptions.defaults()).admitWork();
                    }
                }
                return;
            } catch (OutpostException failure) {
                if (check.isEmpty() || !check.get().canBeMended(failure) || record.retriesUsed >= task.retries()) {
                    throw failure;
                }
                String brief = check.get().handBack(failure, stop);
                record.retriesUsed++;
                ledger.events()
                        .notice((failure.code() == ErrorCode.CONFLICT ? "The merge has a conflict" : "The check failed")
                                + ", so the agent gets another turn (" + record.retriesUsed + " of " + task.retries()
                                + ").");
                steering.reopen();
                turn(stop, exchange -> exchange.goOn(brief));
            }
        }
    }

    private void turn(Stop stop, Consumer<Exchange> talk) {
        session.ledger().record().turnDone = false;
        session.turn(assignment, steering, stop, talk);
        session.ledger().record().turnDone = true;
        session.ledger().save();
    }
}
