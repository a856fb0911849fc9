package dev.outpost.group;

import dev.outpost.git.Repository;
import dev.outpost.job.BranchMode;
import dev.outpost.job.GroupOptions;
import dev.outpost.lifecycle.Dispatch;
import dev.outpost.lifecycle.MemberOptions;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.GroupResult;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Verdict;
import dev.outpost.state.Identity;
import dev.outpost.store.ExposedCheckouts;
import dev.outpost.workspace.Origin;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Works through a batch. */
public final class BatchRun implements Scheduler.Rules {
    private final GroupOptions group;
    private final Repository repository;
    private final Origin origin;

    private BatchRun(GroupOptions group, Repository repository, Origin origin) {
        this.group = group;
        this.repository = repository;
        this.origin = origin;
    }

    public static GroupResult run(Dispatch dispatch, GroupOptions group) {
        Host host = dispatch.host();
        if (group.parallel() > 1 && group.options().branchMode().kind() != BranchMode.Kind.INTEGRATE) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "Runs at the same time cannot share a branch or a checkout.",
                    "Use ‹--parallel 1›, or ‹--branch-mode integrate›");
        }
        int size = group.tasks().size();
        Repository repository = ExposedCheckouts.open(host, group.options().repository());
        try (OwnedGroup owned =
                OwnedGroup.open(host, repository, group.name(), Fingerprint.of("batch", group.tasks()), size)) {
            Scheduler scheduler = new Scheduler(dispatch, owned, group, size);
            Optional<OutpostException> stopped = scheduler.run(
                    IntStream.range(0, size).boxed().toList(), new BatchRun(group, repository, owned.origin()));
            if (scheduler.isFinished(size)) {
                owned.finish();
            }
            List<GroupResult.Member> members = IntStream.range(0, size)
                    .<GroupResult.Member>mapToObj(member ->
                            MemberResult.of(group.labels().get(member), owned, member, owned.attempts(member), true))
                    .toList();
            MemberResult.Group result = new MemberResult.Group(members, Optional.empty());
            long failed = size - result.count(Verdict.PASSED);
            long unchanged = result.count(Verdict.NO_CHANGES);
            if (stopped.isPresent()) {
                throw result.stoppedBy(stopped.get());
            }
            if (failed > 0) {
                throw new OutpostException(
                                ErrorCode.BATCH_FAILED,
                                failed + " of " + size + " briefs did not succeed"
                                        + (unchanged == 0 ? "." : ": " + unchanged + " committed no change."),
                                result.remedy())
                        .withGroup(result);
            }
            return result;
        }
    }

    /** Each starts from what has landed so far. */
    @Override
    public MemberOptions memberOptions(int member) {
        String target = origin.target();
        String start = target == null
                ? origin.start()
                : repository.resolve("refs/heads/" + target).orElse(origin.start());
        boolean integrates = group.options().branchMode().kind() == BranchMode.Kind.INTEGRATE;
        return new MemberOptions(repository, integrates ? new Origin(target, start) : null, Identity.Role.LANDS, null);
    }

    @Override
    public boolean waitsForLimits() {
        return true;
    }
}
