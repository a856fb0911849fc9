package dev.outpost.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.outpost.job.BranchMode;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Status;
import dev.outpost.store.RunRecord;
import dev.outpost.store.RunStore;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Snapshot;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An earlier run whose conversation and work a new run continues. */
final class Resumption {
    private final RunRecord earlier;

    private Resumption(RunRecord earlier) {
        this.earlier = earlier;
    }

    static Resumption of(Host host, String run, @Nullable Assignment first) {
        RunRecord earlier = new RunStore(host).find(run);
        String id = earlier.id();
        if (earlier.status == Status.RUNNING) {
            throw new OutpostException(
                    ErrorCode.BUSY, "Run " + id + " is still running.", "Steer it: outpost steer " + id + " TEXT");
        }
        if (earlier.uncollected || earlier.finishedAt == null) {
            throw RecordedRuns.notEnded(id);
        }
        if (first != null
                && first.driver().resumes()
                && !earlier.conversations.isEmpty()
                && !earlier.conversations.containsKey(first.task().agent().name())
                && first.task().continuesConversation()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "Run " + id + " has no conversation with "
                            + first.task().agent().name() + ".",
                    "Use its own agent: --agent "
                            + earlier.conversations.keySet().iterator().next());
        }
        if (first != null
                && first.task().verify().isEmpty()
                && earlier.hasCheck()
                && Objects.requireNonNullElse(earlier.check, "").isEmpty()) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "Run " + id + " has a check, which its record does not hold.",
                    "Give it again: --verify SH");
        }
        return new Resumption(earlier);
    }

    /** The options with the earlier run's repository and, unless one was chosen, the branch mode that follows from it. */
    SandboxOptions applyTo(SandboxOptions options) {
        Plan plan = earlier.plan;
        SandboxOptions.Builder resumed =
                options.toBuilder().repository(Path.of(plan.root().location().root()));
        if (!options.hasBranchMode() && plan.mode() == BranchMode.Kind.NAMED) {
            resumed.branchMode(BranchMode.named(requireNonNull(plan.target())));
        } else if (!options.hasBranchMode() && plan.mode() == BranchMode.Kind.INTEGRATE) {
            resumed.branchMode(BranchMode.integrate());
        }
        return resumed.build();
    }

    /** The plan, starting from the earlier run's work wherever that is on no branch of the user's. */
    Plan applyTo(Plan plan, SandboxOptions options) {
        boolean onOwnBranch =
                earlier.plan.target() == null && earlier.integratedInto == null && !earlier.commits.isEmpty();
        if ((earlier.recoveryRef == null && !onOwnBranch)
                || earlier.collected.isEmpty()
                || (plan.mode() == BranchMode.Kind.CURRENT && (earlier.plan.inPlace() || isAllDelivered()))) {
            return plan;
        }
        if (plan.copiesCheckout() && earlier.plan.copiesCheckout()) {
            if (!Objects.equals(plan.target(), earlier.plan.target())) {
                throw new OutpostException(
                        ErrorCode.UNSUPPORTED,
                        "Run " + earlier.id() + " worked on " + earlier.plan.target()
                                + ", which is not checked out now.",
                        "Switch back to it, or use --branch-mode integrate");
            }
        } else if (plan.mode() == BranchMode.Kind.CURRENT || options.includeUncommitted()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "Run " + earlier.id() + " has work that is not in your checkout.",
                    "Land it first (outpost land " + earlier.id() + "), or use --branch-mode integrate");
        }
        return plan.continuing(
                earlier.plan, earlier.collected, earlier.plan.target() == null ? earlier.plan.base() : earlier.base());
    }

    private boolean isAllDelivered() {
        return earlier.plan.copiesCheckout() && earlier.tip().equals(earlier.landed) && !earlier.keptUncommitted;
    }

    void enter(RunRecord record, boolean takesOver) {
        if (earlier.hasCheck()) {
            record.check = Objects.requireNonNullElse(earlier.check, "");
        }
        if (earlier.recoveryRef != null) {
            inheritSecrets(record);
        }
        if (takesOver) {
            record.turnDone = earlier.turnDone;
            record.retriesUsed = earlier.retriesUsed;
            record.passed = earlier.passed;
            record.passedFiles = earlier.passedFiles;
            record.passedAt = earlier.passedAt;
            record.passedOn = earlier.passedOn;
            record.score = earlier.score;
            record.text = earlier.text;
            record.answer = earlier.answer;
        }
        record.resumes = earlier.id();
        record.conversations = earlier.conversations;
    }

    /** The work may hold the secrets that were found in it, and any that it was never searched for. */
    private void inheritSecrets(RunRecord record) {
        Snapshot work = earlier.collected.get("");
        Map<String, Boolean> names = new TreeMap<>(earlier.secretNames);
        if (work == null || work.work().equals(earlier.searched)) {
            names.keySet()
                    .retainAll(
                            earlier.leaks.stream().map(RunRecord.Leak::secret).toList());
        }
        record.secretNames = names;
        record.leaks = earlier.leaks;
        record.copies = earlier.copies;
    }
}
