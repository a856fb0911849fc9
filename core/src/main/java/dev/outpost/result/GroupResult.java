package dev.outpost.result;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** How a speculation or a batch stands. Outpost implements it; later releases add methods. */
public interface GroupResult {
    /** A candidate, or a brief. It has had several runs if it was resumed. Outpost implements it. */
    interface Member {
        /** No two in a group are the same. */
        String label();

        Verdict verdict();

        /** Its last run, which holds all its work. It may be one that the user has resumed. */
        Optional<Result> run();

        /** Why it failed: its last run's error, or the reason why it was given no run. */
        Optional<Failure> error();

        /** Of all its runs. */
        Usage usage();

        /** Of all its runs. */
        Duration time();

        /** Present for a candidate that passed, in a speculation with a score. */
        OptionalDouble score();
    }

    /** The one that it was given, or that Outpost made up. */
    String name();

    /** False for a batch. */
    boolean isSpeculation();

    /** The root of the user's checkout. */
    Path repository();

    /** It is {@code RUNNING} while a process works on it, even if all its runs are queued or waiting. */
    Status status();

    /** Why it has ended without success. */
    Optional<Failure> error();

    /** In the order in which they were first given. */
    List<Member> members();

    /** Always empty for a batch. */
    Optional<Member> winner();

    Usage usage();

    /** The document that {@code outpost show NAME --json} prints. */
    String toJson();
}
