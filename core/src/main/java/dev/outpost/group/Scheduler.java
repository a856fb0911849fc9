package dev.outpost.group;

import dev.outpost.event.Event;
import dev.outpost.io.HostFailures;
import dev.outpost.io.Threads;
import dev.outpost.job.GroupOptions;
import dev.outpost.job.Job;
import dev.outpost.job.SandboxOptions;
import dev.outpost.lifecycle.Dispatch;
import dev.outpost.lifecycle.MemberOptions;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.recorded.RecordedRuns;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.run.Run;
import dev.outpost.state.RunRecord;
import dev.outpost.store.ListenerQueue;
import dev.outpost.store.RunStore;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives members their runs, a bounded number at a time. One that was interrupted goes on from its recovered work. */
final class Scheduler {
    private static final Duration PAUSE_WITHOUT_RESET = Duration.ofMinutes(1);
    private static final int MOST_PAUSES = 3;

    private final Dispatch dispatch;
    private final OwnedGroup owned;
    private final GroupOptions group;
    private final Deque<Integer> waiting = new ArrayDeque<>();
    private final Map<Integer, Run> running = new HashMap<>();
    private final Map<Integer, Integer> pauses = new HashMap<>();
    private final AtomicLong tokens = new AtomicLong();
    private final ListenerQueue events = new ListenerQueue();
    private Instant pausedUntil = Instant.MIN;
    private boolean halted;
    private @Nullable OutpostException failure;

    /** What one kind of group decides. */
    interface Rules {
        /** The number of the task that this member works on. */
        default int candidate(int member) {
            return member;
        }

        /** The run that a member's first one takes over from. */
        default Optional<String> predecessor(int member) {
            return Optional.empty();
        }

        MemberOptions memberOptions(int member);

        /** Whether a usage limit holds back new starts, and its member then goes on. */
        default boolean waitsForLimits() {
            return false;
        }

        /** Whether this run, which has succeeded, ends the others. */
        default boolean endsTheRest(Result run) {
            return false;
        }

        /** Asked several times a second. */
        default boolean isOverBudget(long tokens) {
            return false;
        }
    }

    /** Recovers what a dead owner left: its work is saved, and its sandboxes are removed. */
    Scheduler(Dispatch dispatch, OwnedGroup owned, GroupOptions group, int size) {
        this.dispatch = dispatch;
        this.owned = owned;
        this.group = group;
        for (int member = 0; member < size; member++) {
            try {
                recover(member);
            } catch (OutpostException e) {
                owned.refused(member, e);
            }
            owned.attempts(member)
                    .forEach(record -> tokens.addAndGet(
                            record.conversations().usage().toUsage().total()));
        }
    }

    private void recover(int member) {
        RecordedRuns runs = new RecordedRuns(dispatch);
        SandboxProvider provider = group.options().sandboxProvider();
        for (String id : owned.ids(member)) {
            if (new RunStore(dispatch.host()).isUnfinished(id)) {
                if (runs.get(id).provider().equals(provider.name())) {
                    runs.recover(id, provider);
                } else {
                    runs.recover(id);
                }
            }
        }
    }

    /** Whether each of these members has its verdict. */
    boolean isFinished(int size) {
        return IntStream.range(0, size)
                .allMatch(member ->
                        owned.last(member).filter(Scheduler::isVerdict).isPresent());
    }

    /** Whether a run's outcome is its member's verdict. An engine that was down, or a limit, says nothing of the work. */
    static boolean isVerdict(RunRecord record) {
        return record.status() == Status.SUCCEEDED
                || (record.status() == Status.FAILED
                        && record.outcome().error() != null
                        && record.outcome().error().code().exitStatus() != ErrorCode.PROVIDER_UNAVAILABLE.exitStatus()
                        && !Set.of(
                                        ErrorCode.USAGE_LIMIT,
                                        ErrorCode.MODEL_UNAVAILABLE,
                                        ErrorCode.UNCHECKED,
                                        ErrorCode.TRANSFER_FAILED,
                                        ErrorCode.HOST_FAILED,
                                        ErrorCode.OUT_OF_MEMORY,
                                        ErrorCode.SANDBOX_DISK_FULL)
                                .contains(record.outcome().error().code()));
    }

    long tokens() {
        return tokens.get();
    }

    /**
     * Runs those of the members that have no verdict, and returns when none is at work.
     *
     * @return why the whole group stopped: an interrupt, which stays set, or a refusal that every member met
     */
    Optional<OutpostException> run(List<Integer> members, Rules rules) {
        List<Integer> open = members.stream()
                .filter(member -> owned.refusal(member).isEmpty()
                        && owned.last(member).filter(Scheduler::isVerdict).isEmpty())
                .toList();
        synchronized (this) {
            halted = rules.isOverBudget(tokens.get());
            waiting.clear();
            waiting.addAll(open);
        }
        CompletableFuture<?> workers =
                CompletableFuture.allOf(IntStream.range(0, Math.min(group.parallel(), open.size()))
                        .mapToObj(number -> Threads.call("group", () -> work(rules)))
                        .toArray(CompletableFuture<?>[]::new));
        boolean interrupted = false;
        for (int tick = 1; !workers.isDone(); tick++) {
            try {
                workers.get(100, TimeUnit.MILLISECONDS);
            } catch (InterruptedException e) {
                interrupted = true;
                halt(new OutpostException(
                        ErrorCode.CANCELLED,
                        "Cancelled.",
                        group.name().isPresent()
                                ? "Make the same call again to resume it."
                                : "With a ‹--name› it could be resumed."));
            } catch (TimeoutException | ExecutionException e) {
                watch(rules, tick);
            }
        }
        save();
        events.drain();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        synchronized (this) {
            return Optional.ofNullable(failure).or(() -> commonRefusal(members));
        }
    }

    /** A refusal that all of them met is the group's own, such as a missing credential. */
    private Optional<OutpostException> commonRefusal(List<Integer> members) {
        return owned.refusal(members.get(0))
                .filter(first -> members.stream()
                        .allMatch(member -> owned.refusal(member)
                                .filter(other -> other.message().equals(first.message()))
                                .isPresent()));
    }

    private void watch(Rules rules, int tick) {
        if (rules.isOverBudget(tokens.get())) {
            halt(null);
        }
        if (tick % 20 == 0) {
            save();
        }
    }

    private void save() {
        try {
            owned.save();
        } catch (RuntimeException e) {
            halt(HostFailures.from(e));
        }
    }

    private boolean work(Rules rules) throws InterruptedException {
        for (Integer member = next(); member != null; member = next()) {
            try {
                attempt(member, rules);
            } catch (RuntimeException e) {
                halt(HostFailures.from(e));
            }
        }
        return true;
    }

    private synchronized @Nullable Integer next() throws InterruptedException {
        while (!halted && !waiting.isEmpty() && Instant.now().isBefore(pausedUntil)) {
            wait(200);
        }
        return halted ? null : waiting.poll();
    }

    private void attempt(int member, Rules rules) {
        Optional<String> earlier = owned.lastId(member).or(() -> rules.predecessor(member));
        int task = rules.candidate(member);
        AtomicLong counted = new AtomicLong();
        SandboxOptions.Builder options = group.options().toBuilder().listener(event -> {
            if (event instanceof Event.UsageReported report) {
                tokens.addAndGet(report.usage().total()
                        - counted.getAndSet(report.usage().total()));
            }
            tell(task, event);
        });
        earlier.ifPresent(options::resume);
        List<String> named = new ArrayList<>();
        Run run;
        try {
            run = dispatch.start(Job.of(group.tasks().get(task), options.build()), rules.memberOptions(member), id -> {
                named.add(id);
                owned.add(member, id);
            });
        } catch (OutpostException refusal) {
            owned.refused(member, refusal);
            return;
        } finally {
            named.forEach(owned::started);
        }
        synchronized (this) {
            running.put(member, run);
            if (halted) {
                run.cancel();
            }
        }
        Result result;
        try {
            result = run.await();
            if (rules.endsTheRest(result)) {
                halt(null);
            }
        } catch (OutpostException e) {
            result = e.result().orElseThrow(() -> e);
            if (e.code() == ErrorCode.USAGE_LIMIT && rules.waitsForLimits() && !result.needsRecovery()) {
                pause(member, e.limitResetsAt().orElse(Instant.now().plus(PAUSE_WITHOUT_RESET)))
                        .ifPresent(until -> tell(
                                task,
                                new Event.Notice("A usage limit is reached, so no run starts until " + until + ".")));
            }
        } finally {
            synchronized (this) {
                running.remove(member, run);
            }
        }
    }

    /** Empty for a member that has met the limit too often, and so keeps its failure. */
    private synchronized Optional<Instant> pause(int member, Instant reset) {
        if (pauses.merge(member, 1, Integer::sum) > MOST_PAUSES) {
            return Optional.empty();
        }
        pausedUntil = Collections.max(List.of(pausedUntil, reset));
        waiting.addFirst(member);
        return Optional.of(pausedUntil.truncatedTo(ChronoUnit.SECONDS));
    }

    private synchronized void halt(@Nullable OutpostException reason) {
        halted = true;
        failure = failure == null ? reason : failure;
        running.values().forEach(Run::cancel);
        notifyAll();
    }

    private void tell(int task, Event event) {
        events.add(event, queued -> group.listener().accept(group.labels().get(task), queued));
    }
}
