package dev.outpost.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** One way to do a race's work, and the times that it took. */
final class Contender {
    private final Supplier<Attempt> next;
    private final List<Double> seconds = new ArrayList<>();
    private final List<Integer> landed = new ArrayList<>();

    /** Only the work is timed. The count of commits is taken before and after it. */
    record Attempt(Runnable work, IntSupplier commits) {}

    Contender(Supplier<Attempt> next) {
        this.next = next;
    }

    /** One that works on the repositories that the supplier gives it. */
    static Contender on(Supplier<SampleRepository> repositories, Consumer<SampleRepository> work) {
        return new Contender(() -> {
            SampleRepository repository = repositories.get();
            return new Attempt(() -> work.accept(repository), repository::landed);
        });
    }

    /** The contenders take turns, so that a change in the machine's speed meets them all. */
    static void race(int warmUps, int rounds, Contender... contenders) {
        for (int round = -warmUps; round < rounds; round++) {
            for (Contender contender : contenders) {
                contender.attempt(round >= 0);
            }
        }
    }

    private void attempt(boolean counts) {
        Attempt attempt = next.get();
        int before = attempt.commits().getAsInt();
        // Nobody pays for the writes that the one before left to the system.
        Programs.run(new ProcessBuilder("sync"));
        long start = System.nanoTime();
        attempt.work().run();
        long end = System.nanoTime();
        if (counts) {
            seconds.add((end - start) / 1e9);
            landed.add(attempt.commits().getAsInt() - before);
        }
    }

    double median() {
        List<Double> sorted = seconds.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    boolean alwaysLanded(int commits) {
        return landed.stream().allMatch(count -> count == commits);
    }

    /** The median with the range, and how much landed unless that was always everything. */
    String describe(int commits) {
        var range = seconds.stream().mapToDouble(time -> time).summaryStatistics();
        return String.format(Locale.ROOT, "%.2f s (%.2f-%.2f)", median(), range.getMin(), range.getMax())
                + (alwaysLanded(commits)
                        ? ""
                        : ", landed " + Collections.min(landed) + "-" + Collections.max(landed) + " of " + commits);
    }
}
