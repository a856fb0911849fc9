package dev.outpost.run;

import java.util.Optional;

/** One file of a run's patch. Outpost implements it; later releases add methods. */
public interface FileChange {
    /** Later releases may add kinds. */
    enum Kind {
        ADDED,
        DELETED,
        MODIFIED,
        RENAMED
    }

    Kind kind();

    /** From the root of the checkout. It may hold any character. */
    String path();

    /** Where a renamed file was. */
    Optional<String> previousPath();

    /** Git's mode of the file, such as {@code 100755} or {@code 120000}, if it is new or has changed. */
    Optional<String> newMode();

    boolean isBinary();

    long insertions();

    long deletions();

    /** The patch from its first {@code @@} line on. Empty past 500,000 characters in this file, or 16 million in all files up to it. */
    Optional<String> hunks();
}
