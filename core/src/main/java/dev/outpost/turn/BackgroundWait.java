package dev.outpost.turn;

import dev.outpost.agent.driver.Dialogue;
import dev.outpost.io.Durations;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.store.OwnedRun;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Bounds the time for which a turn waits for the agent's background work. Outpost cannot tell a server that was left running
 * from a build whose result matters, so it asks the agent to stop the one and wait for the other. Work that outlasts the
 * idle limit after that fails the turn. Only one thread at a time may call {@link #update} and {@link #check}.
 */
final class BackgroundWait {
    private static final Duration LONGEST_BEFORE_REMINDER = Duration.ofMinutes(1);
    private static final int LONGEST_NAME = 100;

    private final OwnedRun run;
    private final Duration limit;
    private final Duration beforeReminder;
    private final Set<String> announced = new HashSet<>();
    private final Set<String> reminded = new HashSet<>();
    private volatile List<String> work = List.of();
    private volatile long lastProgress = System.nanoTime();

    BackgroundWait(OwnedRun run, Duration idleLimit) {
        this.run = run;
        limit = idleLimit;
        Duration half = idleLimit.dividedBy(2);
        beforeReminder = half.compareTo(LONGEST_BEFORE_REMINDER) < 0 ? half : LONGEST_BEFORE_REMINDER;
    }

    /** Takes the work that is running now. Returns whether that is news. */
    boolean update(List<String> running) {
        if (running.equals(work)) {
            return false;
        }
        progress();
        work = List.copyOf(running);
        if (announced.addAll(work)) {
            run.events().notice("Waiting for the agent's background work: " + names() + ".");
        }
        return true;
    }

    boolean isWaiting() {
        return !work.isEmpty();
    }

    /** The agent or a subagent did something. Mere output does not count, since a server's log never ends. */
    void progress() {
        lastProgress = System.nanoTime();
    }

    /**
     * Reminds the agent if that is due.
     *
     * @throws OutpostException when the wait has reached its limit
     */
    void check(Dialogue dialogue) {
        if (!isWaiting()) {
            return;
        }
        long quiet = System.nanoTime() - lastProgress;
        if (quiet > beforeReminder.toNanos() && !reminded.containsAll(work) && remind(dialogue)) {
            return;
        }
        if (quiet > limit.toNanos()) {
            throw new OutpostException(
                    ErrorCode.IDLE_TIMED_OUT,
                    "The agent's background work did not end within " + Durations.format(limit)
                            + ", so the task may be unfinished: " + names() + ".",
                    "Carry on with more time: ‹outpost run --resume " + run.id() + " --idle-timeout "
                            + Durations.format(limit.multipliedBy(3)) + "›");
        }
    }

    private boolean remind(Dialogue dialogue) {
        // The dialogue may report at once that the agent no longer waits.
        List<String> waitedFor = work;
        String names = names();
        if (!dialogue.remind("This background work is still running: " + names
                + ". Nobody is watching this run, and it cannot end before that work does. Stop what you no longer"
                + " need, such as a server. Wait for the rest now, with your tools, and then finish the task.")) {
            return false;
        }
        reminded.addAll(waitedFor);
        progress();
        String note = "The agent left background work running, so Outpost asked it to stop that work or wait for it: "
                + names + ".";
        run.announce(note);
        return true;
    }

    /** The turn is over, for whatever reason. Records the work that is killed with it. */
    void end() {
        if (isWaiting()) {
            run.note("Background work was stopped before it had ended: " + names() + ".");
        }
    }

    private String names() {
        return work.stream()
                .map(name -> run.secrets().mask(name).strip().replaceAll("\\s+", " "))
                .map(name -> name.length() > LONGEST_NAME ? name.substring(0, LONGEST_NAME) + " [...]" : name)
                .collect(Collectors.joining("', '", "'", "'"));
    }
}
