package dev.outpost.gate;

import static java.util.Objects.requireNonNull;

import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.event.Phase;
import dev.outpost.io.Cancellation;
import dev.outpost.io.Exits;
import dev.outpost.io.Program;
import dev.outpost.landing.Gate;
import dev.outpost.landing.Landing;
import dev.outpost.provider.Command;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.sandbox.FailureCauses;
import dev.outpost.sandbox.UserScript;
import dev.outpost.state.Check;
import dev.outpost.state.LandingState;
import dev.outpost.state.RunRecord;
import dev.outpost.store.CheckLog;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Guest;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lets only work land on which the job's check has passed, and words a failure for the agent. */
public final class CheckGate implements Gate {
    private static final Pattern NUMBER = Pattern.compile("[-+]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]{1,2})?");

    private final OwnedRun run;
    private final @Nullable String script;
    private final @Nullable String scoring;
    private final boolean skipped;
    private final boolean skipsScript;
    private final @Nullable Site site;
    private String output = "";

    /** Without a script or a site it runs nothing, and goes by what the record says has passed. */
    public CheckGate(OwnedRun run, JobDocument job, @Nullable String scoring, @Nullable Site site) {
        this.run = run;
        skipped = job.flag(Option.NO_VERIFY);
        script = skipped ? null : job.text(Option.VERIFY).orElse(null);
        skipsScript = skipped && job.has(Option.VERIFY);
        this.scoring = scoring;
        this.site = script == null ? null : site;
    }

    @Override
    public RunRecord describe(RunRecord record) {
        if (skipped) {
            return skipsScript || record.check().isRequired()
                    ? record.with(Check.NONE).noted("Its check was skipped with --no-verify.")
                    : record;
        }
        return script == null
                ? record
                : record.with(record.check().required(run.secrets().holdsSecret(script) ? null : script));
    }

    @Override
    public boolean needsSandbox() {
        return site != null;
    }

    @Override
    public Optional<String> overriddenBy(LandingState.Intent landing) {
        return landing.noVerify() ? Optional.of("with --no-verify, without passing its check") : Optional.empty();
    }

    /** Checks the commits, and then the uncommitted files that go to the checkout. With only such files, the start need not pass. */
    @Override
    public Optional<Objection> judgeWork(Cancellation cancellation) {
        RunRecord record = run.record();
        if (!record.check().isRequired() || record.hasPassed() || (site != null && !site.hasAgent())) {
            return Optional.empty();
        }
        if (site == null) {
            return unchecked("The work of run " + run.id() + " has not passed its check.");
        }
        return attempt(() -> {
            run.events().phase(Phase.CHECKING);
            String files = record.work().uncommitted();
            Check.Pass earlier = record.check().onWork();
            Optional<Double> score = Optional.empty();
            if ((earlier == null || !earlier.tip().equals(record.tip()))
                    && (files == null || !record.tip().equals(record.base()))) {
                score = requireNonNull(site).at(record.tip(), cancellation, staged -> {
                    check("The check", record.tip(), staged, cancellation);
                    return Optional.ofNullable(scoring).map(command -> score(command, staged, cancellation));
                });
            }
            if (files != null) {
                checkAt(files, "With the uncommitted files, the check", cancellation);
            }
            Double rating = score.orElse(null);
            run.update(now -> now.checkPassed(rating, Instant.now()));
        });
    }

    @Override
    public Optional<Objection> judgeMove(Move move, Cancellation cancellation) {
        RunRecord record = run.record();
        String files = record.work().uncommitted();
        boolean withFiles = files != null && !files.equals(run.plan().root().delivered());
        boolean moves = !move.to().equals(move.from());
        if (!move.part().path().isEmpty()
                || !record.check().isRequired()
                || !(moves || withFiles)
                || (move.asTheAgentLeftIt() ? record.hasPassed() : record.hasPassedMergedWith(move.from()))) {
            return Optional.empty();
        }
        if (site == null) {
            return unchecked(
                    "The branch " + move.branch() + " has moved, and its merge with the work has not been checked.");
        }
        return attempt(() -> {
            String subject =
                    move.asTheAgentLeftIt() ? "The check" : "On the merge with " + move.branch() + ", the check";
            if (!move.asTheAgentLeftIt()) {
                run.events().notice(move.branch() + " has moved, so the merged result is checked.");
            }
            if (moves) {
                checkAt(move.to(), subject, cancellation);
            }
            if (files != null && withFiles) {
                checkAt(Landing.withUncommitted(run, move.to(), files), subject, cancellation);
            }
            run.update(now -> move.asTheAgentLeftIt()
                    ? now.checkPassed(null, Instant.now())
                    : now.mergePassed(move.from(), Instant.now()));
            run.events().phase(Phase.LANDING);
        });
    }

    private Optional<Objection> unchecked(String message) {
        return Optional.of(Objection.rejection(new OutpostException(
                ErrorCode.UNCHECKED,
                message,
                (script == null ? "Give it a check: ‹outpost land --verify SH " : "Run its check: ‹outpost land ")
                        + run.id() + "›\nOr skip the check: ‹outpost land --no-verify " + run.id() + "›")));
    }

    private Optional<Objection> attempt(Runnable checks) {
        output = "";
        try {
            checks.run();
            return Optional.empty();
        } catch (OutpostException failure) {
            if (failure.code() != ErrorCode.CHECK_FAILED) {
                throw failure;
            }
            String subject = run.record().work().uncommitted() == null
                    ? "what you committed"
                    : "your commits, or on the files that you left uncommitted";
            return Optional.of(new Objection(
                    failure,
                    "The check `" + script + "` fails on " + subject
                            + ". Mend the cause, and commit. Its output ends:\n\n"
                            + run.secrets().mask(output.isEmpty() ? failure.message() : output)));
        }
    }

    private void checkAt(String commit, String subject, Cancellation cancellation) {
        requireNonNull(site).at(commit, cancellation, staged -> check(subject, commit, staged, cancellation));
    }

    private boolean check(String subject, String commit, Guest staged, Cancellation cancellation) {
        run.events().phase(Phase.CHECKING);
        UserScript step = new UserScript(run.events(), subject, requireNonNull(script));
        Instant start = Instant.now();
        Integer status = null;
        try {
            status = step.run(staged, requireNonNull(site).environment(), cancellation);
        } finally {
            CheckLog.add(run, script, commit, start, status, step.longOutput());
        }
        if (status != 0) {
            output = step.longOutput();
            throw explained(
                    staged,
                    new OutpostException(
                            ErrorCode.CHECK_FAILED,
                            step.describe(status),
                            "Let the agent mend it: ‹outpost run --resume " + run.id() + "›"
                                    + (site.hasAgent()
                                            ? ""
                                            : "\nOr skip the check: ‹outpost land --no-verify " + run.id() + "›")));
        }
        return true;
    }

    private OutpostException explained(Guest staged, OutpostException failure) {
        return FailureCauses.explain(failure, run, staged, requireNonNull(site).environment());
    }

    private double score(String command, Guest staged, Cancellation cancellation) {
        Program.Exit exit = cancellation.unlessStopped(() ->
                staged.script(Command.shell(command).with(requireNonNull(site).environment())));
        String last = exit.text().substring(exit.text().lastIndexOf('\n') + 1).strip();
        if (!exit.ok() || last.length() > 100 || !NUMBER.matcher(last).matches()) {
            throw explained(
                    staged,
                    new OutpostException(
                            ErrorCode.SCORE_FAILED,
                            "The score `" + command + "` "
                                    + (exit.ok()
                                            ? "did not end with a number" + Exits.lastOutput(exit.text())
                                            : Exits.describe(exit.status(), exit.error())),
                            "Make its last line a number, such as 12.5"));
        }
        return Double.parseDouble(last);
    }
}
