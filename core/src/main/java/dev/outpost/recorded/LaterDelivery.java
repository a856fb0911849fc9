package dev.outpost.recorded;

import dev.outpost.document.JobDocument;
import dev.outpost.document.JobVariables;
import dev.outpost.document.Option;
import dev.outpost.io.Cancellation;
import dev.outpost.job.Job;
import dev.outpost.landing.Gates;
import dev.outpost.landing.Leftovers;
import dev.outpost.lifecycle.Features;
import dev.outpost.lifecycle.Recovery;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.LandOptions;
import dev.outpost.settings.JobResolver;
import dev.outpost.settings.StoredJob;
import dev.outpost.state.Check;
import dev.outpost.store.OwnedRun;
import dev.outpost.store.RunSecrets;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;

/** What a landing and a push on request share: the gates of the run's stored job, with a sandbox for them if one is needed. */
final class LaterDelivery {
    private final OwnedRun run;
    private final Features features;
    private final LandOptions options;
    private final Cancellation cancellation;

    LaterDelivery(OwnedRun run, Features features, LandOptions options, Cancellation cancellation) {
        this.run = run;
        this.features = features;
        this.cancellation = cancellation;
        // An env file may be a pipe, which can be read only once.
        this.options = options.withOverrides(JobVariables.withFilesRead(options.overrides()));
    }

    OwnedRun run() {
        return run;
    }

    LandOptions options() {
        return options;
    }

    /** Takes the steps, and leaves the refs and the record in order however they end. */
    Result attempt(Runnable steps) {
        Recovery.removeStaleLocks(run);
        Recovery.recallSecrets(run);
        new RunSecrets(run)
                .recall(JobVariables.withHostValues(
                        options.overrides(), run.host().environment()));
        try {
            steps.run();
            run.remember(record -> record.deliveryTried(null));
        } catch (OutpostException e) {
            if (e.code() != ErrorCode.INVALID_INPUT) {
                run.remember(record -> record.deliveryTried(run.secrets().mask(e)));
            }
            throw e.withRemedy(new LandRemedies(options, run.secrets())
                    .complete(e.advice())
                    .text());
        } finally {
            new Leftovers(run).settle();
            run.update(UnaryOperator.identity());
            if (run.events().hasLogged()) {
                run.announceEnd();
            }
        }
        return run.record().result();
    }

    /** The word says what the work then was: "landed". */
    void throughGates(String delivered, BiConsumer<Gates, Cancellation> delivery) {
        try (CheckSandbox sandbox = new CheckSandbox(run, features, this::job)) {
            JobDocument guards = StoredJob.forTheWork(run);
            JobDocument rules = options.noVerify() ? guards : checkRules().over(guards);
            Gates gates = new Gates(run, features.gates(run, rules, null, sandbox));
            Check check = run.record().check();
            gates.describe();
            cancellation.limitTo(rules.time(Option.TIMEOUT));
            try {
                delivery.accept(gates, cancellation);
            } catch (OutpostException e) {
                // Another check replaces the job's own only if the work is delivered with it.
                run.remember(now -> Objects.equals(now.check().script(), check.script()) ? now : now.with(check));
                throw run.secrets().mask(e);
            }
            if (check.script() != null
                    && !check.script().equals(run.record().check().script())) {
                run.note("It was " + delivered + " with --verify, in place of its own check `" + check.script() + "`.");
            }
        }
    }

    /** What the check needs to know before any sandbox starts. */
    private JobDocument checkRules() {
        StoredJob job = new StoredJob(run.host(), run.record());
        JobDocument stored = switch (run.record().check().demand()) {
            case NONE -> JobDocument.EMPTY;
            case REQUIRED -> job.read();
            case UNKNOWN -> {
                run.note(job.unknownRules() + " Landing goes by your settings and options.");
                yield new JobResolver(run.host()).withSettings(List.of(), job.repository());
            }
        };
        return options.overrides()
                .over(stored.withoutTables().without(option -> option != Option.VERIFY && option != Option.TIMEOUT));
    }

    /** The stored job without its agent, which the gates do not need. */
    private Job job() {
        JobDocument job = new JobResolver(run.host()).forGates(run.record(), options.overrides());
        return Job.builder().change(empty -> job).build();
    }
}
