package dev.outpost.result;

/** A commit that the agent made. Outpost implements it. */
public interface Commit {
    String oid();

    String subject();
}
