package dev.outpost.recorded;

import static java.util.Objects.requireNonNull;

import dev.outpost.delivery.PushDelivery;
import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.io.Scripts;
import dev.outpost.landing.Landing;
import dev.outpost.lifecycle.Recovery;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Remedy;
import dev.outpost.result.Result;
import dev.outpost.run.LandOptions;
import dev.outpost.settings.Checkout;
import dev.outpost.settings.SettingsFiles;
import dev.outpost.settings.StoredJob;
import dev.outpost.state.LandingState;
import dev.outpost.state.Push;
import dev.outpost.state.RunRecord;
import dev.outpost.store.Chain;
import dev.outpost.store.Heir;
import dev.outpost.store.OwnedRun;
import java.util.Optional;

/**
 * Pushes the work of a run that has ended, through the gates of its stored job.
 *
 * @param branch the remote's, if the user has named one
 */
record LaterPush(LaterDelivery later, Optional<String> branch) {
    Result push() {
        OwnedRun run = later.run();
        RunRecord before = run.record();
        Recovery.requireEnded(before);
        Heir.of(run.store(), before).ifPresent(heir -> {
            throw heir.refusal(run.id());
        });
        if (before.tip().equals(Chain.of(run).sameWork().base())) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "Run " + run.id() + " has no commits to push.",
                    "See what it did: ‹outpost show " + run.id() + "›");
        }
        LandOptions options = later.options();
        PushDelivery delivery = new PushDelivery(options.overrides().over(job(run)), branch);
        LandingState.Intent overrides = new LandingState.Intent(
                run.plan().target(), true, options.noVerify(), options.force(), false, false, null);
        return later.attempt(() -> {
            delivery.describe(run);
            try {
                later.throughGates("pushed", (gates, cancellation) -> {
                    new Landing(run, gates.beforePush(), overrides, cancellation).admit();
                    delivery.deliver(run, gates, overrides, cancellation);
                });
            } catch (OutpostException e) {
                throw stopped(run, before, e);
            }
            run.remember(RunRecord::deliveredOnRequest);
        });
    }

    /** A push that was never tried is not due, so the commands that are offered must say all that this one said. */
    private OutpostException stopped(OwnedRun run, RunRecord before, OutpostException failure) {
        Push now = requireNonNull(run.record().push());
        if (now.sent().contains(run.record().tipOnOwnBranch())) {
            return failure;
        }
        run.remember(record -> record.withPushOf(before));
        Remedy remedy = failure.advice().withOption("outpost push", "--remote " + Scripts.quote(now.remote()));
        return failure.withRemedy(branch.map(name -> remedy.withOption("outpost push", "--to " + Scripts.quote(name)))
                .orElse(remedy)
                .text());
    }

    /** The stored job. The user may have named the forge in their settings only after the run. */
    private JobDocument job(OwnedRun run) {
        JobDocument stored = StoredJob.forTheWork(run);
        return later.options().overrides().flag(Option.PR)
                ? stored.over(SettingsFiles.read(
                                run.host(), Checkout.around(run.repository().root()))
                        .usersValues(Option.FORGE::equals))
                : stored;
    }
}
