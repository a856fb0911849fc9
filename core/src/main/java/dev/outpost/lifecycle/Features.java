package dev.outpost.lifecycle;

import dev.outpost.document.JobDocument;
import dev.outpost.git.Repository;
import dev.outpost.io.Cancellation;
import dev.outpost.job.Job;
import dev.outpost.job.SandboxOptions;
import dev.outpost.landing.Delivery;
import dev.outpost.landing.Gate;
import dev.outpost.landing.Gates;
import dev.outpost.provider.Host;
import dev.outpost.sandbox.PreparedAgent;
import dev.outpost.sandbox.Resource;
import dev.outpost.settings.StoredJob;
import dev.outpost.store.OwnedRun;
import dev.outpost.turn.TurnPolicy;
import dev.outpost.workspace.Plan;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What plugs into the lifecycle. A new gate, delivery, resource or policy is added to the one implementation, and nowhere in this package. */
public interface Features {
    /** Who will use a sandbox. */
    sealed interface Use {
        /** One task, whose agents are known. Its own comes first. */
        record Task(List<PreparedAgent> agents) implements Use {}

        /** Any agents, in a sandbox that stays open. */
        record Open() implements Use {}

        /** Only the gates. */
        record OnlyGates() implements Use {}
    }

    /** The options with all that only a slow step can settle, such as an image that has to be built. It comes before the first sandbox. */
    SandboxOptions complete(OwnedRun run, SandboxOptions options, Cancellation cancellation);

    /** Refuses what cannot work, and allocates nothing. */
    List<Resource> resources(Host host, SandboxOptions options, Plan plan, Use use);

    /**
     * In the order in which work must pass them.
     *
     * @param score the script that rates a speculation's candidate
     * @param site absent in a process that may run nothing
     */
    List<Gate> gates(OwnedRun run, JobDocument job, @Nullable String score, Gate.@Nullable Site site);

    /** The policy for a task that nobody attends. Refuses what cannot work, and allocates nothing. */
    TurnPolicy policy(Host host, Job job, PreparedAgent agent, MemberOptions.Membership membership);

    /** What the host does with the result, as JSON, once the run has ended. It fails with an {@code OutpostException}. */
    Optional<Consumer<String>> epilogue(Host host, JobDocument job);

    /** What takes the place of the merge into the user's branch, if anything. Refuses what cannot work, and contacts nobody. */
    Optional<Delivery> delivery(Host host, JobDocument job, Repository repository, Plan plan, Use use);

    /** The gates of a process without a sandbox, which go by the record and the stored job. */
    default Gates recordedGates(OwnedRun run) {
        return new Gates(run, gates(run, StoredJob.forTheWork(run), null, null));
    }
}
