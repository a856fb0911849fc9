package dev.outpost.run;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.time.Duration;

/** Which runs pruning gives up. A run that is running is never one of them. Immutable. */
public final class Retention {
    private final Duration age;
    private final boolean includesUnlanded;

    private Retention(Duration age, boolean includesUnlanded) {
        this.age = age;
        this.includesUnlanded = includesUnlanded;
    }

    /** Runs that ended more than 14 days ago and hold nothing that exists nowhere else. */
    public static Retention standard() {
        return olderThan(Duration.ofDays(14));
    }

    /** The same as {@link #standard}, with another age. */
    public static Retention olderThan(Duration age) {
        if (age.isNegative()) {
            throw new OutpostException(ErrorCode.INVALID_INPUT, "The age is negative.", "Give one like 14d.");
        }
        return new Retention(age, false);
    }

    /** Also gives up work that never landed, saved pending edits, and sandboxes that were kept for recovery. */
    public Retention includingUnlanded() {
        return new Retention(age, true);
    }

    public Duration age() {
        return age;
    }

    public boolean includesUnlanded() {
        return includesUnlanded;
    }
}
