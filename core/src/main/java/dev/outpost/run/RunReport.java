package dev.outpost.run;

import dev.outpost.result.Result;
import dev.outpost.result.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;

/** What a reviewer needs to know of a run, and of the earlier runs that it resumes. Outpost implements it; later releases add methods. */
public interface RunReport {
    /** One run. Outpost implements it. */
    interface Step {
        Result run();

        /** The whole brief, with secrets masked. Of a run that was recorded without its job, only the start. */
        String brief();

        /** Each time that its check ran, oldest first. */
        List<Check> checks();
    }

    /** One time that a check ran. Outpost implements it. */
    interface Check {
        String command();

        /** What it ran on: the agent's commit, its merge with a branch that had moved, or a commit of its uncommitted files. */
        String commit();

        Instant startedAt();

        Duration duration();

        /** Empty if the check was stopped. */
        OptionalInt exitStatus();

        /** The last 20 kB. */
        String output();

        default boolean passed() {
            return exitStatus().orElse(1) == 0;
        }
    }

    /** Oldest first. The last is the run that was asked for. */
    List<Step> steps();

    default Result run() {
        return steps().get(steps().size() - 1).run();
    }

    /** Of all the steps. */
    default Usage usage() {
        return steps().stream().map(step -> step.run().usage()).reduce(Usage.NONE, Usage::plus);
    }

    /** The title of a pull request for the work. */
    String title();

    /** Its text. What the agent or the brief says in it has no markup, mentions nobody and closes no issue. */
    String markdown();
}
