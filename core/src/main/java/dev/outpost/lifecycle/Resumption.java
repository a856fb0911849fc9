package dev.outpost.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.outpost.document.JobDocument;
import dev.outpost.document.JobJson;
import dev.outpost.document.Option;
import dev.outpost.git.Branch;
import dev.outpost.git.Repository;
import dev.outpost.job.BranchMode;
import dev.outpost.landing.UsersBranch;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Status;
import dev.outpost.sandbox.CollectedWork;
import dev.outpost.sandbox.PreparedAgent;
import dev.outpost.sandbox.Transcripts;
import dev.outpost.settings.StoredJob;
import dev.outpost.state.Check;
import dev.outpost.state.Identity;
import dev.outpost.state.RunRecord;
import dev.outpost.state.SandboxState;
import dev.outpost.state.TaskState;
import dev.outpost.store.Heir;
import dev.outpost.store.OwnedRun;
import dev.outpost.store.RunStore;
import dev.outpost.workspace.Origin;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Snapshot;
import dev.outpost.workspace.TargetMerge;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** An earlier run whose work and conversation a new run continues. */
final class Resumption {
    private final Host host;
    private final RunRecord earlier;
    private final StoredJob storedJob;
    private final JobDocument stored;
    private final MemberOptions member;
    private final boolean byGroup;
    private boolean carriesOn;
    private boolean takesWork;
    private @Nullable String toMerge;

    /** Refuses a run that cannot be resumed. Without a new brief or command, the agent carries on with the earlier task. */
    Resumption(Host host, JobDocument job, MemberOptions member) {
        this.host = host;
        this.member = member;
        byGroup = member.isInGroup();
        earlier = new RunStore(host).find(job.text(Option.RESUME).orElseThrow());
        requireEnded(earlier);
        storedJob = new StoredJob(host, earlier);
        stored = byGroup ? job : storedJob.read();
        carriesOn =
                byGroup || (!job.has(Option.BRIEF) && job.texts(Option.COMMAND).equals(stored.texts(Option.COMMAND)));
    }

    static void requireEnded(RunRecord record) {
        String id = record.id();
        if (record.status() == Status.RUNNING) {
            throw new OutpostException(
                    ErrorCode.BUSY, "Run " + id + " is still running.", "Steer it: ‹outpost steer " + id + " TEXT›");
        }
        Recovery.requireEnded(record);
    }

    String id() {
        return earlier.id();
    }

    /** The user takes the next turn, or gives its task later. */
    void expectNewTask() {
        carriesOn = false;
    }

    /** The agent that worked last on the task that this run carries on. */
    Optional<String> lastAgent() {
        return Optional.ofNullable(earlier.task().agent())
                .filter(agent -> carriesOn && earlier.sandbox().stage() != SandboxState.Stage.NONE);
    }

    boolean carriesOn() {
        return carriesOn;
    }

    /** The job with the earlier brief, unless it has a new one. */
    JobDocument withBrief(JobDocument job) {
        return job.has(Option.BRIEF)
                ? job
                : job.over(stored.withoutTables()
                        .without(option -> option != Option.BRIEF && option != Option.SLASH_COMMAND));
    }

    /** Whether the agent knows its task without being given a brief. */
    boolean needsNoBrief(String agent) {
        return carriesOn && earlier.conversations().byAgent().containsKey(agent);
    }

    void checkAgent(PreparedAgent agent, JobDocument job) {
        Set<String> agents = earlier.conversations().byAgent().keySet();
        if (agent.driver().resumes()
                && !byGroup
                && !job.has(Option.FALLBACK)
                && !agents.isEmpty()
                && !agents.contains(agent.name())
                && job.flag(Option.CONTINUE_CONVERSATION)) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "Run " + earlier.id() + " has no conversation with " + agent.name() + ".",
                    "Use its own agent: ‹--agent " + agents.iterator().next()
                            + "›\nOr start a new one: ‹--no-continue-conversation›");
        }
    }

    /** Where a task goes on that has no work yet, or whose work the user has landed elsewhere: on that branch, whichever is checked out now. */
    Optional<Origin> origin(BranchMode mode, Repository repository) {
        if (!(carriesOnWithoutWork() || earlier.redirectedTo().isPresent()) || mode.kind() == BranchMode.Kind.CURRENT) {
            return Optional.empty();
        }
        Optional<String> branch = mode.kind() == BranchMode.Kind.NAMED
                ? mode.branch().filter(name -> name.equals(earlier.plan().target()))
                : UsersBranch.of(earlier, repository);
        return branch.map(name -> new Origin(
                name,
                repository.resolve("refs/heads/" + name).orElse(earlier.plan().base())));
    }

    private boolean carriesOnWithoutWork() {
        return carriesOn
                && !byGroup
                && earlier.work().commits().isEmpty()
                && !earlier.leftover().keptUncommitted();
    }

    /** Such a task has no work to show that it was done already, or where it belongs. */
    private void checkTaskWithoutWork(Plan fresh) {
        Optional<Heir> heir = Heir.of(new RunStore(host), earlier);
        if (heir.isPresent()
                && (fresh.mode() != BranchMode.Kind.NAMED
                        || Objects.equals(heir.get().branch(), fresh.target()))) {
            throw heir.get().refusal(earlier.id());
        }
        if (fresh.mode() == BranchMode.Kind.CURRENT
                && earlier.plan().mode() == fresh.mode()
                && !Objects.equals(fresh.target(), earlier.plan().target())) {
            throw leftItsBranch();
        }
    }

    private OutpostException leftItsBranch() {
        return new OutpostException(
                ErrorCode.UNSUPPORTED,
                "Run " + earlier.id() + " belongs to "
                        + earlier.redirectedTo().orElse(earlier.plan().target()) + ", which is not checked out now.",
                "Switch back to it, or use ‹--branch-mode integrate›");
    }

    /** The plan, starting from the earlier run's work wherever the new run's branch lacks that. */
    Plan applyTo(Plan fresh, Repository repository) {
        if (carriesOnWithoutWork()) {
            checkTaskWithoutWork(fresh);
        }
        Plan old = earlier.redirectedTo().map(earlier.plan()::withTarget).orElse(earlier.plan());
        if (fresh.mode() == BranchMode.Kind.CURRENT
                && earlier.redirectedTo()
                        .filter(branch -> !branch.equals(fresh.target()))
                        .isPresent()) {
            throw leftItsBranch();
        }
        if (earlier.work().parts().isEmpty()
                || repository.resolve(earlier.tip()).isEmpty()) {
            return fresh;
        }
        String start = fresh.root().start();
        boolean current = fresh.mode() == BranchMode.Kind.CURRENT;
        boolean hasCommits = repository.isAncestor(earlier.tip(), start);
        boolean sameTarget = old.target() != null && old.target().equals(fresh.target());
        // Work that landed stays out if the user has since taken it off that branch, or has switched to another.
        boolean landed = earlier.tip().equals(earlier.base()) && (sameTarget || !isOnOwnBranch());
        Optional<Heir> heir = byGroup ? Optional.empty() : Heir.of(new RunStore(host), earlier);
        boolean superseded = heir.filter(Heir::delivered).isPresent();
        boolean hasFiles = old.inPlace()
                ? !current && earlier.work().uncommitted() != null && !landed
                : earlier.leftover().keptUncommitted();
        // A branch of its own is a way to try something else from the same point.
        boolean forks = fresh.mode() == BranchMode.Kind.NAMED
                && heir.filter(later -> Objects.equals(later.branch(), fresh.target()))
                        .isEmpty();
        if ((hasCommits || landed) && (!hasFiles || (superseded && !forks))) {
            return fresh;
        }
        if (heir.isPresent() && !forks && (superseded || carriesOn || heir.get().ready())) {
            throw heir.get().refusal(earlier.id());
        }
        if (current && (old.mode() != BranchMode.Kind.CURRENT || (fresh.inPlace() && !old.inPlace()))) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "Run " + earlier.id() + " has work that is not in your checkout.",
                    "Land it first: ‹outpost land " + earlier.id() + "›\nOr use ‹--branch-mode integrate›");
        }
        if (current && !sameTarget) {
            throw leftItsBranch();
        }
        takesWork = true;
        // Work that was meant for one of the user's branches still goes there, whichever is checked out now.
        Optional<String> meant = fresh.mode() == BranchMode.Kind.INTEGRATE
                ? UsersBranch.of(earlier, repository).filter(branch -> !branch.equals(fresh.target()))
                : Optional.empty();
        Plan plan = meant.map(fresh::withTarget).orElse(fresh);
        String target = meant.flatMap(branch -> repository.resolve("refs/heads/" + branch))
                .orElse(start);
        String base = old.target() != null
                        && old.target().equals(plan.target())
                        && !repository.isAncestor(earlier.tip(), target)
                ? earlier.base()
                : repository.mergeBase(target, earlier.tip()).orElse(old.base());
        return withMerge(plan.continuing(old, earlier.work().parts(), base), target, repository);
    }

    /** The user's branch for which the work of this plan is meant, if that is the earlier run's. Call it after {@link #applyTo}. */
    Optional<String> usersBranch(Plan plan) {
        return earlier.usersBranch()
                .filter(branch -> takesWork
                        || Objects.equals(plan.target(), earlier.plan().target()))
                .filter(branch -> !branch.equals(Branch.DETACHED));
    }

    /** Whether the work was meant for a branch of its own, and has reached none of the user's. */
    private boolean isOnOwnBranch() {
        Plan old = earlier.plan();
        return (old.mode() == BranchMode.Kind.NAMED
                        || (old.target() == null && !earlier.work().commits().isEmpty()))
                && earlier.landing().integratedInto() == null;
    }

    /** If the work stopped at its merge with the user's branch, the agent starts with that merge. */
    private Plan withMerge(Plan plan, String target, Repository repository) {
        boolean unfinished = earlier.landing().mergedIn() != null;
        if ((earlier.landing().refusedMerge() == null && !unfinished)
                || plan.mode() == BranchMode.Kind.NAMED
                || plan.target() == null
                || (plan.mode() == BranchMode.Kind.CURRENT
                        && (earlier.plan().inPlace() || plan.root().delivered() != null))
                || repository.isAncestor(target, earlier.tip())
                || !repository.isAncestor(plan.base(), target)) {
            return plan;
        }
        toMerge = target;
        return new TargetMerge(host, plan).prepared(target, unfinished);
    }

    /** Gives the new run, which is still a draft, all that it inherits. */
    void enter(OwnedRun run, JobDocument job) {
        run.remember(record -> record.resumed(earlier, takesWork, carriesOn).landingStopped(toMerge));
        if (carriesOn) {
            boolean asked = !byGroup || member.membership().again();
            // An agent that succeeded and forgot to commit has something left to do.
            boolean forgot = asked
                    && member.role() == Identity.Role.LANDS
                    && earlier.status() == Status.SUCCEEDED
                    && earlier.leftover().keptUncommitted()
                    && !job.flag(Option.AUTO_COMMIT);
            TaskState task = asked ? earlier.task().retried(0) : earlier.task();
            Check check = member.membership().again() ? earlier.check().notPassed() : earlier.check();
            run.remember(record ->
                    record.with(forgot ? task.reopened() : task).with(check.isRequired() ? check : record.check()));
        }
        Transcripts.inherit(run.store(), earlier.id(), run.id());
        if (byGroup) {
            return;
        }
        if (carriesOn && !takesWork && earlier.status() == Status.SUCCEEDED) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "Run " + earlier.id() + " has nothing left to do.",
                    "Say what the agent should do next: ‹outpost run --resume " + earlier.id() + " BRIEF›");
        }
        if (storedJob.isKnown()) {
            noteOverrides(run, job);
        } else {
            run.note(storedJob.unknownRules() + " This run has those of your settings and options.");
            if (earlier.check().demand() == Check.Demand.UNKNOWN) {
                run.remember(record -> record.with(record.check().required(null)));
            }
        }
    }

    private void noteOverrides(OwnedRun run, JobDocument job) {
        List<String> keys = new ArrayList<>();
        for (Option option : Option.values()) {
            boolean unstored = requireNonNull(earlier.identity().unstored()).contains(option.key());
            if (option.isRule()
                    && !option.addsUp()
                    && !unstored
                    && !effective(job, option).equals(effective(stored, option))) {
                keys.add(option.key());
            }
        }
        JsonNode was = JobJson.write(stored).path(stored.providerName());
        JsonNode is = JobJson.write(job.without(Option::isOfTask)).path(job.providerName());
        Stream.concat(was.propertyNames().stream(), is.propertyNames().stream())
                .distinct()
                .filter(key -> !was.path(key).equals(is.path(key)))
                .forEach(keys::add);
        if (!keys.isEmpty()) {
            run.note("You overrode these rules of run " + earlier.id() + ": " + String.join(", ", keys) + ".");
        }
    }

    private static List<String> effective(JobDocument job, Option option) {
        return option.isList() ? job.texts(option) : job.text(option).stream().toList();
    }

    /** The new run holds the work from its start, so that it can be landed or resumed even if its agent never begins. */
    void takeWork(OwnedRun run) {
        if (takesWork) {
            Map<String, Snapshot> parts = new HashMap<>();
            run.plan().parts().forEach(part -> parts.put(part.path(), part.asStarted()));
            CollectedWork.record(run, parts, false);
        }
    }

    /** Tells the earlier run that it no longer has to offer its work or its task. If that fails, it only goes on offering it. */
    void handOver(String id) {
        if (takesWork
                || (carriesOn
                        && earlier.status() != Status.SUCCEEDED
                        && earlier.work().commits().isEmpty()
                        && earlier.leftover().recoveryRef() == null)) {
            try {
                OwnedRun.takeOver(host, earlier.id(), event -> {}).ifPresent(old -> {
                    try (old) {
                        if (Heir.of(old.store(), old.record())
                                .filter(Heir::delivered)
                                .isEmpty()) {
                            old.update(record -> record.continuedBy(id));
                        }
                    }
                });
            } catch (UncheckedIOException e) {
                // The new run fails with its own reason if the disk stays unwritable.
            }
        }
    }
}
