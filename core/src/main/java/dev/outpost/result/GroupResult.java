package dev.outpost.result;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** The outcome of a speculation or a batch. Outpost implements it; later releases add methods. */
public interface GroupResult {
    /** A candidate, or a brief. It has had several runs if it was resumed. Outpost implements it. */
    interface Member {
        /** No two in a group are the same. */
        String label();

        Verdict verdict();

        /** Its last run, which holds all its work. */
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

    /** In the order in which they were given. */
    List<Member> members();

    /** Always empty for a batch. */
    Optional<Member> winner();

    Usage usage();
}
