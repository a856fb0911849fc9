package dev.outpost.job;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where the agent works, and what becomes of its commits. */
public final class BranchMode {
    /** Which of the factory methods made a mode. */
    public enum Kind {
        CURRENT,
        NAMED,
        INTEGRATE
    }

    private final Kind kind;
    private final @Nullable String branch;
    private final @Nullable String from;
    private final boolean inPlace;

    private BranchMode(Kind kind, @Nullable String branch, @Nullable String from, boolean inPlace) {
        this.inPlace = inPlace;
        this.kind = kind;
        this.branch = branch;
        this.from = from;
    }

    /**
     * On a copy of the user's checkout, with its pending edits and without its ignored files. A run that succeeds puts its
     * commits on the current branch and its uncommitted files in the checkout. Any other changes neither.
     */
    public static BranchMode current() {
        return new BranchMode(Kind.CURRENT, null, null, false);
    }

    /** As {@link #current}, but in the live checkout: the agent can read, change and delete every file there, ignored ones too. */
    public static BranchMode inPlace() {
        return new BranchMode(Kind.CURRENT, null, null, true);
    }

    /** On a new branch, which is then merged into the branch that the run started from. */
    public static BranchMode integrate() {
        return new BranchMode(Kind.INTEGRATE, null, null, false);
    }

    /** On this branch, made from {@code HEAD} if it is new. Nothing is merged. */
    public static BranchMode named(String branch) {
        return new BranchMode(Kind.NAMED, branch, null, false);
    }

    /** On this branch, made from the given revision if it is new. */
    public static BranchMode named(String branch, String from) {
        return new BranchMode(Kind.NAMED, branch, from, false);
    }

    public Kind kind() {
        return kind;
    }

    /** Present in {@code named} mode. */
    public Optional<String> branch() {
        return Optional.ofNullable(branch);
    }

    public Optional<String> from() {
        return Optional.ofNullable(from);
    }

    public boolean isInPlace() {
        return inPlace;
    }
}
