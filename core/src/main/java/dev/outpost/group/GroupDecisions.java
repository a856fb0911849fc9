package dev.outpost.group;

import dev.outpost.document.JobVariables;
import dev.outpost.event.Event;
import dev.outpost.io.Scripts;
import dev.outpost.io.Threads;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Failure;
import dev.outpost.result.GroupResult;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.run.LandOptions;
import dev.outpost.run.PushOptions;
import dev.outpost.run.Runs;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Lands, pushes or discards the runs of a group as it stands. One that fails stops no other. */
record GroupDecisions(Runs runs, Supplier<GroupResult> current) {
    GroupResult land(LandOptions given) {
        // An env file may be a pipe, which can be read only once.
        LandOptions options = given.withOverrides(JobVariables.withFilesRead(given.overrides()));
        return each(ready("land"), "landed", run -> runs.land(announced(run, options), options));
    }

    GroupResult push(PushOptions given) {
        PushOptions options =
                given.with(JobVariables.withFilesRead(given.gates().overrides()));
        List<Result> ready = ready("push");
        if (options.branch().isPresent() && ready.size() > 1) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "Several runs cannot go to one branch.",
                    "Leave out its name, or push one run.");
        }
        return each(ready, "pushed", run -> runs.push(announced(run, options.gates()), options));
    }

    GroupResult discard() {
        GroupResult group = current.get();
        if (!group.status().hasEnded()) {
            throw atWork(group.name());
        }
        return each(
                group.members().stream()
                        .flatMap(member -> member.run().stream())
                        .filter(GroupDecisions::isDiscardable)
                        .toList(),
                "discarded",
                run -> discard(runs, run));
    }

    static boolean isDiscardable(Result run) {
        return run.status().hasEnded()
                && run.status() != Status.DISCARDED
                && run.pushedTo().isEmpty()
                && (run.awaitsLanding() || run.status() != Status.SUCCEEDED || run.keptUncommitted())
                && (run.awaitsLanding() || run.deliveredTo().isEmpty());
    }

    static void discard(Runs runs, Result run) {
        if (run.needsRecovery()) {
            runs.recover(run.id());
        }
        runs.discard(run.id());
    }

    static OutpostException atWork(String name) {
        return new OutpostException(
                ErrorCode.BUSY,
                "'" + name + "' is still running.",
                "Wait for it: ‹outpost wait " + Scripts.quote(name) + "›\nOr stop it: ‹outpost cancel "
                        + Scripts.quote(name) + "›");
    }

    /** A batch that has had all its held runs delivered has nothing left to do, and that is no failure. */
    private List<Result> ready(String verb) {
        GroupResult group = current.get();
        List<Result> ready = (group.isSpeculation() ? group.winner().stream() : group.members().stream())
                .flatMap(member -> member.run().stream())
                .filter(run -> run.status() != Status.DISCARDED
                        && (group.isSpeculation()
                                || run.status() == Status.HELD
                                || (verb.equals("push")
                                        && run.awaitsPush()
                                        && run.status().hasEnded()
                                        && run.error()
                                                .filter(GroupDecisions::isOfThePush)
                                                .isPresent())))
                .toList();
        if (ready.isEmpty()
                && group.members().stream()
                        .flatMap(member -> member.run().stream())
                        .noneMatch(Verdicts::isDelivered)) {
            throw new OutpostException(
                            ErrorCode.INVALID_INPUT,
                            "'" + group.name() + "' has no " + (group.isSpeculation() ? "winner" : "held run") + " to "
                                    + verb + ".",
                            "See how it stands: ‹outpost show " + Scripts.quote(group.name()) + "›")
                    .withGroup(group);
        }
        return ready;
    }

    /** Tells the listener whose events come next, and returns the run's id. */
    private static String announced(Result run, LandOptions options) {
        options.listener().accept(new Event.Notice(describe(run) + ":"));
        return run.id();
    }

    private static String describe(Result run) {
        return "Run " + run.id() + run.label().map(label -> " (" + label + ")").orElse("");
    }

    private static boolean isOfThePush(Failure failure) {
        return failure.code() == ErrorCode.PUSH_FAILED || failure.code() == ErrorCode.PUSH_REJECTED;
    }

    private GroupResult each(List<Result> chosen, String done, Consumer<Result> action) {
        Map<String, OutpostException> failures = new LinkedHashMap<>();
        for (Result run : chosen) {
            try {
                if (Thread.currentThread().isInterrupted()) {
                    throw Threads.interrupted();
                }
                action.accept(run);
            } catch (OutpostException e) {
                if (e.code() == ErrorCode.CANCELLED) {
                    throw new OutpostException(e).withGroup(current.get());
                }
                failures.put(describe(run), e);
            }
        }
        if (failures.isEmpty()) {
            return current.get();
        }
        throw new OutpostException(
                        failures.values().iterator().next().code(),
                        failures.size() + " of " + chosen.size() + " runs could not be " + done + "."
                                + failures.entrySet().stream()
                                        .map(failure -> "\n" + failure.getKey() + ": "
                                                + failure.getValue().message())
                                        .collect(Collectors.joining()),
                        failures.values().stream()
                                .map(failure -> failure.advice().text())
                                .distinct()
                                .collect(Collectors.joining("\n")))
                .withGroup(current.get());
    }
}
