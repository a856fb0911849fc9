package dev.outpost.result;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An immutable view of a run. Outpost implements it; later releases add methods. */
public interface Result {
    String id();

    Status status();

    /** The root of the user's checkout. */
    Path repository();

    /** The provider's name. */
    String provider();

    /** The name of the agent that took the last turn. */
    Optional<String> agent();

    /** The start of the first brief. */
    String title();

    Instant startedAt();

    Optional<Instant> finishedAt();

    /** How long it has been at work, without the time for which it was queued or waiting. */
    Duration duration();

    /** When a run that is {@linkplain Status#WAITING waiting} tries the model again. */
    Optional<Instant> waitingUntil();

    /** What such a run waits for, as a sentence. */
    Optional<String> waitingFor();

    /** The name that the user gave it. */
    Optional<String> name();

    /** The name of the batch or speculation that it, or the run that it continues, belongs to. */
    Optional<String> group();

    /** Its task's label in that group. */
    Optional<String> label();

    /** The id of the commit that the run started from. */
    String startCommit();

    /** The branch on which the agent worked, or {@code HEAD} for a detached checkout in {@code current} mode. */
    String branch();

    /** The branch into which the work was merged. */
    Optional<String> integratedInto();

    /** The agent's commits, oldest first. */
    List<Commit> commits();

    DiffSummary diff();

    /** The agent's final text in the last turn. */
    String text();

    /** The last turn's typed answer, as validated JSON. */
    Optional<String> answer();

    Usage usage();

    /** The same by the name of each agent that took part. */
    Map<String, Usage> usageByAgent();

    CheckState check();

    /** The check's command. Empty without a check, and for one that holds a secret. */
    Optional<String> verify();

    /** A ref naming one commit that holds all the work that did not land, uncommitted files included. */
    Optional<String> recoveryRef();

    /** Whether the recovery ref holds files that the agent left uncommitted, and that are not in the checkout. */
    boolean keptUncommitted();

    /** What the user should know about this run, in whole sentences: files left uncommitted, for one. */
    List<String> notes();

    Optional<Failure> error();

    /** Whether its error is a conflict between its commits and newer ones on the branch. Any other {@code CONFLICT} is with the user's checkout. */
    boolean hasMergeConflict();

    /** The id of the run that this one continues. */
    Optional<String> resumes();

    /** The id of the later run that took this one's work over. */
    Optional<String> continuedBy();

    /** The branch that holds the commits, once they are on one. The user may have merged them by hand. */
    Optional<String> deliveredTo();

    /** Whether it has commits that are not on the branch from which the user started it, and that no later run took over. */
    boolean awaitsLanding();

    /** The last commit that this branch got in place of the agent's own, if the work was squashed or signed. */
    Optional<String> landedAs();

    /** The remote branch that holds the commits, such as {@code origin/topic}. */
    Optional<String> pushedTo();

    /** The address of the work's pull request. It lacks this run's commits until they are {@linkplain #pushedTo pushed}. */
    Optional<String> pullRequest();

    /** Whether the user has asked for its commits to be pushed, and that or their pull request is not complete. */
    boolean awaitsPush();

    /** The document that {@code outpost run --json} prints. */
    String toJson();

    /** Whether the run is over, and still has a sandbox, work or a landing that recovery must see to. */
    boolean needsRecovery();

    /** Whether nothing more happens to it until a person decides: it is held, or it stopped and its work has gone nowhere. */
    default boolean needsAttention() {
        if (!status().hasEnded()
                || status() == Status.DISCARDED
                || continuedBy().isPresent()) {
            return false;
        }
        boolean stopped = status() == Status.ABANDONED
                || error().filter(error -> error.code() != ErrorCode.CANCELLED).isPresent();
        return status() == Status.HELD
                || needsRecovery()
                || (stopped
                        && (awaitsPush()
                                || (deliveredTo().isEmpty() && pushedTo().isEmpty())));
    }
}
