package dev.outpost.job;

import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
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

    /** Empty if the document leaves the choice to the provider's placement. */
    static Optional<BranchMode> in(JobDocument document) {
        Optional<String> mode = document.text(Option.BRANCH_MODE);
        Optional<String> branch = document.text(Option.BRANCH);
        if (branch.isPresent() && !mode.orElse("named").equals("named")) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "A named branch is a mode of its own.",
                    "Give ‹--branch› or ‹--branch-mode›, not both.");
        }
        if (branch.isPresent()) {
            return Optional.of(new BranchMode(
                    Kind.NAMED, branch.get(), document.text(Option.FROM).orElse(null), false));
        }
        if (document.has(Option.FROM) || mode.equals(Optional.of("named"))) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    (document.has(Option.FROM) ? "'from'" : "The mode 'named'") + " needs a branch.",
                    "Add ‹--branch NAME›.");
        }
        if (mode.equals(Optional.of("integrate"))) {
            return Optional.of(integrate());
        }
        return document.flag(Option.IN_PLACE) ? Optional.of(inPlace()) : mode.map(name -> current());
    }

    JobDocument writeTo(JobDocument document) {
        JobDocument cleared = document.without(option -> option.goesWith(Option.BRANCH) || option == Option.IN_PLACE);
        return switch (kind) {
            case CURRENT -> cleared.with(Option.BRANCH_MODE, "current").with(Option.IN_PLACE, inPlace);
            case INTEGRATE -> cleared.with(Option.BRANCH_MODE, "integrate");
            case NAMED -> cleared.with(Option.BRANCH, branch).with(Option.FROM, from);
        };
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
