package dev.outpost.lifecycle;

import dev.outpost.job.Answer;
import dev.outpost.job.Task;
import dev.outpost.provider.Command;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.workspace.Guest;
import java.util.function.UnaryOperator;

/** Works through one task: its passes, and the further turns that steering and a typed answer call for. */
final class Exchange {
    private final Ledger ledger;
    private final Guest guest;
    private final Assignment assignment;
    private final Task task;
    private final Steering steering;
    private final UnaryOperator<Command> inSandbox;
    private final Stop stop;

    /** The function gives a command the agent's CLI, variables and directory. */
    Exchange(
            Ledger ledger,
            Guest guest,
            Assignment assignment,
            Steering steering,
            UnaryOperator<Command> inSandbox,
            Stop stop) {
        this.ledger = ledger;
        this.guest = guest;
        this.assignment = assignment;
        this.steering = steering;
        this.inSandbox = inSandbox;
        this.stop = stop;
        task = assignment.task();
    }

    /** Returns when the task is done, and all that the agent started is gone. */
    void run() {
        passes();
        finish();
    }

    /** The same for one more turn, after the task seemed done. */
    void goOn(String text) {
        followUp(text);
        finish();
    }

    private void finish() {
        do {
            while (steering.endTurn(false)) {
                ledger.events().notice("Resuming the agent with your message.");
                followUp("");
            }
            task.answer().ifPresent(this::takeAnswer);
        } while (steering.endTurn(true));
    }

    /** One more turn in the conversation. An agent that holds none gets the brief again, and then the text. */
    private void followUp(String text) {
        boolean remembers =
                ledger.record().conversations.containsKey(task.agent().name());
        if (remembers) {
            turn(text, false);
        } else {
            turn(brief() + "\n\n" + text, task.brief().isSlashCommand());
        }
    }

    private void passes() {
        for (int pass = 1; pass <= task.passes(); pass++) {
            if (pass > 1 || !task.continuesConversation()) {
                ledger.record().forgetConversation(task.agent().name());
            }
            if (task.passes() > 1) {
                ledger.events().notice("Pass " + pass + " of at most " + task.passes() + ".");
            }
            turn(brief(), task.brief().isSlashCommand());
            if (task.marker().filter(ledger.record().text::contains).isPresent()) {
                return;
            }
        }
        task.marker().ifPresent(marker -> {
            throw new OutpostException(
                    ErrorCode.INCOMPLETE,
                    "The agent did not say " + marker + " by the end of pass " + task.passes() + ".",
                    "Go on with it: outpost run --resume " + ledger.plan().id()
                            + " BRIEF. Or take the work as it is: outpost land "
                            + (ledger.record().hasCheck() ? "--no-verify " : "")
                            + ledger.plan().id());
        });
    }

    /** The user's text, and then what a model must know about how to end. */
    private String brief() {
        String brief = task.brief().content();
        if (!assignment.driver().resumes()) {
            return brief;
        }
        return brief
                + task.marker()
                        .filter(marker -> !brief.contains(marker))
                        .map(marker ->
                                "\n\nOnly if all of the work is done, put this text in your last reply: " + marker)
                        .orElse("")
                + task.answer()
                        .map(answer -> "\n\nEnd your last reply with one JSON value that fits this JSON Schema:\n"
                                + answer.schema())
                        .orElse("");
    }

    private void takeAnswer(Answer<?> answer) {
        for (int repairs = 0; ; repairs++) {
            try {
                ledger.record().answer = answer.validate(ledger.record().text);
                return;
            } catch (IllegalArgumentException e) {
                if (repairs == answer.repairs()) {
                    throw new OutpostException(
                            ErrorCode.ANSWER_INVALID,
                            "The agent's answer does not fit: " + e.getMessage() + ".",
                            "Allow more repairs with --repairs, or simplify the schema.");
                }
                ledger.events().notice("The answer does not fit, so the agent is asked again: " + e.getMessage() + ".");
                followUp("Your last reply does not fit the JSON Schema: " + e.getMessage()
                        + ". Change no file, and reply with only the corrected JSON value.");
            }
        }
    }

    private void turn(String brief, boolean slashCommand) {
        ledger.record().answer = null;
        stop.check();
        AgentTurn turn = steering.begin(brief, text -> new AgentTurn(ledger, guest, assignment, text, slashCommand));
        stop.run(() -> turn.run(inSandbox));
        steering.endTurn(false);
    }
}
