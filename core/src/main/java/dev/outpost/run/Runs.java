package dev.outpost.run;

import dev.outpost.event.Event;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/**
 * The recorded runs of this user, whichever process made them. A run is named by its id, a start of it that no
 * other run shares, its name, its branch, or as {@code last}. Methods fail with {@link OutpostException}. Outpost implements it; later releases add methods.
 */
public interface Runs {
    /** The same runs. Where a name, a branch or {@code last} fits several, those of the checkout around this directory come first. */
    Runs in(Path directory);

    /** Every run, newest first. One whose record is damaged has that as its error, and needs recovery. */
    List<Result> list();

    /** Those that the filter lets through. With a limit it is quick however many runs there are. */
    List<Result> list(RunFilter filter);

    /** The same with each run and its resumptions as one. The filter is applied to the latest. */
    List<RunChain> chains(RunFilter filter);

    /** What the runs have spent, by day, repository and agent, oldest first. */
    List<Spending> usage(RunFilter filter);

    /**
     * A handle on a run that any process owns or has owned, such as one that was detached before this program started. If the run is
     * interrupted and then resumed, the handle follows it.
     */
    Run join(String run);

    /** The runs for which {@link Result#needsRecovery} holds. Quick however many runs there are. */
    List<Result> needingRecovery();

    Result get(String run);

    /** Passes on the events logged so far. */
    default void log(String run, Consumer<Event> listener) {
        log(run, 0, listener);
    }

    /** The same for those after the event that had this {@linkplain Event#cursor cursor}. */
    void log(String run, long cursor, Consumer<Event> listener);

    /** Passes on the run's events as they come, and returns when it is over or its owner dies. An interrupt gives up. */
    default void follow(String run, Consumer<Event> listener) {
        follow(run, 0, listener);
    }

    /** The same for those after the event that had this {@linkplain Event#cursor cursor}. */
    void follow(String run, long cursor, Consumer<Event> listener);

    /**
     * Writes the run's work as a patch for {@code git apply}, uncommitted and binary files included. For a run that still has its sandbox, that is the work as it stands now.
     * For a held one it is exactly what would land.
     */
    default void diff(String run, OutputStream patch) {
        diff(run, DiffOptions.defaults(), patch);
    }

    /** The same for one step of a chain of resumptions or for all of it, or as a line for each file. */
    void diff(String run, DiffOptions options, OutputStream patch);

    /** The same patch, file by file. */
    List<FileChange> changes(String run, DiffOptions.Scope scope);

    /** The run with its whole brief, its checks and the runs that it resumes. */
    RunReport report(String run);

    /** As {@link Run#steer}, for a run that any process of this user owns. */
    Delivery steer(String run, String text);

    /**
     * Cancels a run that any process of this user owns, and returns it once its work is saved. In an open sandbox, cancels
     * the turn that is under way. An interrupted run is recovered, and no longer resumed by {@code recoverAll}.
     */
    Result cancel(String run);

    /**
     * Opens a shell on this process's terminal, in the workspace of a run that is still running. The run goes on, and its
     * end is also the shell's. Interrupting the thread ends only the shell.
     *
     * @return the shell's exit status
     */
    int attach(String run);

    /**
     * Lands the work that a run kept on the branch it was meant for, as safely as the run itself would have. Work that is on its
     * named branch already is merged into the branch from which the user started it. The job's check runs in a new sandbox, unless it has
     * passed on exactly what would land. Work that a guard stops is refused.
     * A speculation's candidate becomes the winner, and the others are discarded.
     */
    default Result land(String run) {
        return land(run, LandOptions.defaults());
    }

    /** The same, with options that can commit uncommitted files, choose the branch, squash, sign, and override the check and the guards. */
    Result land(String run, LandOptions options);

    /**
     * Pushes a run's commits to a branch on a remote, through the same gates as {@link #land}, with the user's own Git
     * credentials. Doing it again, also for a run that resumes this one, updates the same branch and pull request.
     */
    default Result push(String run) {
        return push(run, PushOptions.defaults());
    }

    /** The same, with options that can ask for a pull request. */
    Result push(String run, PushOptions options);

    /**
     * Removes a run's branch and marks the run as discarded, with the runs whose work it took over. The work can still be shown,
     * exported, resumed and landed until it is pruned. Nothing changes on a remote. Work that has landed is refused.
     */
    Result discard(String run);

    /**
     * Writes the run's work as a Git bundle, with the commits as the run's branch and all else under its recovery ref.
     * Each submodule with work gets a further bundle beside it. No file is overwritten. Work in which a
     * secret was found is refused.
     *
     * @return the files written
     */
    List<Path> export(String run, Path bundle);

    /** The same, even if the work holds a secret. */
    List<Path> exportWithSecrets(String run, Path bundle);

    /**
     * Takes over a run whose owner died or could not fetch its work: stops the agent, saves the work, finishes a landing
     * that was under way, and removes the sandbox. A run that needs none of that is returned as it is.
     */
    Result recover(String run);

    /** The same, with a listener for its progress. */
    Result recover(String run, Consumer<Event> listener);

    /** The same, for a provider that is not registered with a factory. */
    Result recover(String run, SandboxProvider provider);

    /** Deletes the records and refs of the runs that the rule gives up, and returns those runs. */
    List<Result> prune(Retention retention);

    /** The runs that {@link #prune} would delete. */
    List<Result> prunable(Retention retention);
}
