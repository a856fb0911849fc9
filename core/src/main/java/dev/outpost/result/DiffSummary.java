package dev.outpost.result;

/** The size of the committed change. Outpost implements it. */
public interface DiffSummary {
    int files();

    long insertions();

    long deletions();
}
