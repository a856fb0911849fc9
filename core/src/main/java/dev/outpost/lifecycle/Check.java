package dev.outpost.lifecycle;

import dev.outpost.event.Phase;
import dev.outpost.io.Program;
import dev.outpost.job.BranchMode;
import dev.outpost.provider.Command;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.store.RunRecord;
import dev.outpost.store.Visitors;
import dev.outpost.workspace.Guest;
import dev.outpost.workspace.Stage;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A task's check in one sandbox. It lets only what has passed land, and words what failed for the agent. */
final class Check {
    private static final Pattern NUMBER = Pattern.compile("[-+]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]{1,2})?");

    private final Ledger ledger;
    private final RunRecord record;
    private final Supplier<Guest> guest;
    private final Map<String, String> environment;
    private final String script;
    private final @Nullable String scoring;
    private String output = "";
    /** Whether a visitor came while the check ran in the workspace. */
    private boolean disturbed;

    /** The commit of the user's branch with which the work last conflicted, or failed. */
    private @Nullable String clash;

    Check(
            Ledger ledger,
            Supplier<Guest> guest,
            Map<String, String> environment,
            String script,
            @Nullable String scoring) {
        this.ledger = ledger;
        this.record = ledger.record();
        this.guest = guest;
        this.environment = environment;
        this.script = script;
        this.scoring = scoring;
    }

    /**
     * Checks the work that was collected, unless it has passed already: the commits, and then the uncommitted files that go to
     * the user's checkout. Where there are only such files, the commit that the agent started from need not pass.
     */
    void verify(Stop stop) {
        clash = null;
        disturbed = false;
        if (record.hasPassed()) {
            return;
        }
        ledger.events().phase(Phase.CHECKING);
        String files = record.uncommitted;
        if (!record.tip().equals(record.passed)
                && (files == null || !record.tip().equals(record.base()))) {
            record.score = on(record.tip(), staged -> {
                        run("The check", staged, stop);
                        return Optional.ofNullable(scoring).map(command -> score(command, staged, stop));
                    })
                    .orElse(null);
        }
        if (files != null) {
            on(files, staged -> run("With the uncommitted files, the check", staged, stop));
        }
        // Someone who changed the workspace meanwhile may have changed the verdict.
        if (!disturbed) {
            record.passed = record.tip();
            record.passedFiles = files;
            record.passedOn = null;
            record.passedAt = Instant.now().toString();
            ledger.save();
        }
    }

    private <T> T on(String commit, Function<Guest, T> check) {
        Visitors visitors = ledger.visitors();
        boolean alone = !visitors.seen();
        T verdict = stage().with(commit, visitors::seen, check);
        disturbed |= alone && visitors.seen();
        return verdict;
    }

    /** Lands the work. A merge is checked while the landing lock is held, so that no other run moves the branch under it. */
    void land(Stop stop) {
        Landing landing = new Landing(ledger, (target, merged) -> {
            record.landing = false;
            ledger.save();
            ledger.events().notice(ledger.plan().target() + " has moved, so the merged result is checked.");
            ledger.events().phase(Phase.CHECKING);
            for (String commit : merged) {
                stop.run(() -> stage().send(commit, record.tip()));
                do {
                    disturbed = false;
                    on(
                            commit,
                            staged -> run("On the merge with " + ledger.plan().target() + ", the check", staged, stop));
                } while (disturbed);
            }
            record.passedOn = target;
            record.landing = true;
            ledger.save();
            ledger.events().phase(Phase.LANDING);
        });
        try {
            landing.afterTurn(stop);
        } finally {
            clash = landing.clash();
        }
    }

    /** Whether another turn could mend this failure. Outpost starts no merge among the user's pending edits. */
    boolean canBeMended(OutpostException failure) {
        return failure.code() == ErrorCode.CHECK_FAILED
                || (failure.code() == ErrorCode.CONFLICT && clash != null && canMerge());
    }

    private boolean canMerge() {
        return ledger.plan().mode() != BranchMode.Kind.CURRENT;
    }

    /** Prepares the workspace for that turn, and returns its brief. */
    String handBack(OutpostException failure, Stop stop) {
        String target = clash;
        String news = "";
        if (target != null && canMerge()) {
            stop.run(() -> {
                stage().send(target, record.tip());
                stage().merge(target);
            });
            record.mergedIn = target;
            news = "The branch " + ledger.plan().target() + " has new commits, and they were merged into yours. ";
        }
        if (failure.code() == ErrorCode.CONFLICT) {
            return news
                    + "That merge has conflicts. Resolve them, keeping what both sides intend, and commit the merge.";
        }
        return news + "The check `" + script
                + "` fails on "
                + (record.uncommitted == null
                        ? "what you committed"
                        : "your commits, or on the files that you left uncommitted")
                + ". Mend the cause, and commit. Its output ends:\n\n"
                + ledger.secrets().mask(output.isEmpty() ? failure.message() : output);
    }

    private boolean run(String subject, Guest staged, Stop stop) {
        Step step = new Step(ledger.events(), subject, script);
        int status = step.run(staged, environment, stop);
        output = step.longOutput();
        if (status != 0) {
            throw new OutpostException(
                    ErrorCode.CHECK_FAILED,
                    step.describe(status),
                    "Let the agent try again with --retries N, or go on: outpost run --resume " + record.id()
                            + " BRIEF");
        }
        return true;
    }

    private double score(String command, Guest staged, Stop stop) {
        Program.Exit exit =
                stop.unlessStopped(() -> staged.script(Command.shell(command).with(environment)));
        String last = exit.text().substring(exit.text().lastIndexOf('\n') + 1).strip();
        if (!exit.ok() || last.length() > 100 || !NUMBER.matcher(last).matches()) {
            output = "";
            throw new OutpostException(
                    ErrorCode.CHECK_FAILED,
                    "The score `" + command + "` "
                            + (exit.ok()
                                    ? "did not end with a number" + Exits.lastOutput(exit.text())
                                    : Exits.describe(exit.status(), exit.error())),
                    "Make its last line a number, such as 12.5");
        }
        return Double.parseDouble(last);
    }

    private Stage stage() {
        return new Stage(ledger.host(), ledger.plan(), guest.get());
    }
}
