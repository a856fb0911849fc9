package dev.outpost.recorded;

import dev.outpost.gate.SecretGuard;
import dev.outpost.git.Repository;
import dev.outpost.io.Scripts;
import dev.outpost.job.BranchMode;
import dev.outpost.landing.Landing;
import dev.outpost.landing.UsersBranch;
import dev.outpost.lifecycle.Recovery;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.LandOptions;
import dev.outpost.sandbox.CollectedWork;
import dev.outpost.settings.StoredJob;
import dev.outpost.state.LandingState;
import dev.outpost.state.RunRecord;
import dev.outpost.store.ExposedCheckouts;
import dev.outpost.store.Heir;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Collector;
import dev.outpost.workspace.CommitMarks;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Snapshot;
import java.util.Map;
import java.util.Optional;

/** Lands the work of a run that has ended, through the gates of its stored job. */
final class LaterLanding {
    private final LaterDelivery later;
    private final OwnedRun run;
    private final LandOptions options;
    private final Plan plan;

    LaterLanding(LaterDelivery later) {
        this.later = later;
        run = later.run();
        options = later.options();
        plan = run.plan();
    }

    Result land() {
        Recovery.requireEnded(run.record());
        ExposedCheckouts exposed = new ExposedCheckouts(run.host());
        boolean accepts = options.force() && exposed.awaitsUser(plan.id());
        Optional<Heir> heir = Heir.of(run.store(), run.record());
        // What a run without work left in the checkout can be accepted whoever has its task now.
        if (heir.isPresent() && !(accepts && run.record().leftover().recoveryRef() == null)) {
            throw heir.get().refusal(plan.id());
        }
        return later.attempt(() -> {
            RunRecord before = run.record();
            try {
                landAll(accepts);
            } catch (OutpostException e) {
                if (e.code() == ErrorCode.CHECK_FAILED) {
                    // The commit of the uncommitted files was made for this landing. Without it the rest may still
                    // land.
                    run.remember(record -> record.collected(before.work()).with(before.secrets()));
                }
                throw e;
            }
            if (accepts) {
                exposed.accept(plan.id());
                run.note("What it left in your checkout was accepted with --force.");
            }
        });
    }

    private void landAll(boolean mayBeNothing) {
        if (options.autoCommit()) {
            commitUncommitted();
        }
        if (run.record().hasWorkToLand()) {
            landWork();
            run.remember(RunRecord::deliveredOnRequest);
        } else if (!mayBeNothing) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "Run " + plan.id() + " has no commits to land.",
                    run.record().leftover().recoveryRef() == null || plan.inPlace()
                            ? "See what it did: ‹outpost show " + plan.id() + "›"
                            : "To land its uncommitted files: ‹outpost land --auto-commit " + plan.id() + "›");
        }
    }

    private void landWork() {
        RunRecord record = run.record();
        String target = options.into().map(this::chosenTarget).orElseGet(this::target);
        boolean isThere = record.isTipLanded()
                && target.equals(
                        record.landing().integratedInto() == null
                                ? plan.target()
                                : record.landing().integratedInto());
        if (isThere
                && !(plan.copiesCheckout()
                        && (plan.root().delivered() == null || record.leftover().keptUncommitted()))) {
            return;
        }
        boolean sign = options.sign().orElseGet(run.repository()::signsCommits);
        LandingState.Intent intent = new LandingState.Intent(
                target, true, options.noVerify(), options.force(), options.squash(), sign, null);
        try {
            later.throughGates("landed", (gates, cancellation) -> {
                Landing landing = new Landing(run, gates, intent, cancellation);
                landing.admit();
                landing.land();
            });
        } catch (OutpostException e) {
            // A resumed run must head for the same branch, or it would not meet this failure.
            throw target.equals(plan.target())
                    ? e
                    : e.withRemedy(e.advice()
                            .withOption("outpost run", "--branch-mode integrate")
                            .text());
        }
    }

    /** The run's own branch. Work that is on a named branch already, or began on a detached checkout, goes to the user's. */
    private String target() {
        RunRecord record = run.record();
        boolean landed = record.isTipLanded();
        boolean goesOn = landed
                && (plan.mode() == BranchMode.Kind.NAMED || record.landing().integratedInto() != null);
        return Optional.ofNullable(goesOn ? null : plan.target())
                .or(() -> Optional.ofNullable(record.landing().integratedInto()))
                .or(() -> UsersBranch.of(record, run.repository()))
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        "HEAD is detached.",
                        "Switch to the branch that should get the work, or name it: ‹outpost land --into BRANCH "
                                + plan.id() + "›"));
    }

    /** A merge into a branch that lacks the run's start would bring commits along that nobody has reviewed for it. */
    private String chosenTarget(String branch) {
        Repository repository = run.repository();
        String start = UsersBranch.startOfWork(run);
        String tip = repository
                .resolve("refs/heads/" + branch)
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        "There is no branch " + branch + ".",
                        "To make it where the run started: git branch " + Scripts.quote(branch) + " "
                                + start.substring(0, 12)));
        boolean expected = branch.equals(plan.target()) || options.squash();
        if (!expected && !repository.isAncestor(start, tip)) {
            throw new OutpostException(
                    ErrorCode.CONFLICT,
                    "The branch " + branch + " lacks commits from before the run, and a merge would bring them along.",
                    "Land only the run's own change: ‹outpost land --squash " + plan.id()
                            + "›\nOr first merge those into it: git merge " + start.substring(0, 12));
        }
        return branch;
    }

    private void commitUncommitted() {
        if (plan.inPlace()) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "Run " + plan.id() + " left its uncommitted files in your checkout.",
                    "Commit them there.");
        }
        Map<String, Snapshot> parts = run.record().work().parts();
        if (run.record()
                .work()
                .root()
                .filter(work -> !plan.root().uncommitted(run.repository(), work).isEmpty())
                .isEmpty()) {
            return;
        }
        boolean searched = new SecretGuard(run).search().isEmpty();
        CommitMarks marks = CommitMarks.of(StoredJob.forTheWork(run), plan);
        CollectedWork.record(run, new Collector(run.host(), plan).commitRest(parts, run.commitMessage(), marks), false);
        if (searched) {
            // The new commit holds no file that the search has not seen.
            run.remember(record -> record.with(record.secrets()
                    .found(
                            record.secrets().leaks(),
                            record.work().root().orElseThrow().work())));
        }
    }
}
