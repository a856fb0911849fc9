package dev.outpost.group;

import dev.outpost.git.Repository;
import dev.outpost.job.BranchMode;
import dev.outpost.job.GroupOptions;
import dev.outpost.lifecycle.Terms;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.GroupResult;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Verdict;
import dev.outpost.store.ExposedCheckouts;
import dev.outpost.workspace.Origin;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Works through a batch. */
public final class BatchRun implements Crew.Rules {
    private final GroupOptions group;
    private final Repository repository;
    private final Origin origin;

    private BatchRun(GroupOptions group, Repository repository, Origin origin) {
        this.group = group;
        this.repository = repository;
        this.origin = origin;
    }

    public static GroupResult run(Host host, GroupOptions group) {
        if (group.parallel() > 1 && group.options().branchMode().kind() != BranchMode.Kind.INTEGRATE) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "Runs at the same time cannot share a branch or a checkout.",
                    "Use --parallel 1, or --branch-mode integrate");
        }
        int size = group.tasks().size();
        Repository repository = ExposedCheckouts.open(host, group.options().repository());
        try (Roster roster = Roster.open(host, repository, group.name(), Identity.of("batch", group.tasks()), size)) {
            Optional<OutpostException> stopped = new Crew(host, roster, group, size)
                    .run(IntStream.range(0, size).boxed().toList(), new BatchRun(group, repository, roster.origin()));
            List<GroupResult.Member> members = IntStream.range(0, size)
                    .<GroupResult.Member>mapToObj(
                            member -> Standing.of(group.labels().get(member), roster.attempts(member), true))
                    .toList();
            Standing.Group result = new Standing.Group(members, Optional.empty());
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
                                result.remedy(group.tasks()))
                        .withGroup(result);
            }
            return result;
        }
    }

    /** Each starts from what has landed so far. */
    @Override
    public Terms terms(int member, boolean takesOver) {
        String target = origin.target();
        String start = target == null
                ? origin.start()
                : repository.resolve("refs/heads/" + target).orElse(origin.start());
        boolean integrates = group.options().branchMode().kind() == BranchMode.Kind.INTEGRATE;
        return new Terms(repository, integrates ? new Origin(target, start) : null, true, null, takesOver);
    }

    @Override
    public boolean waitsForLimits() {
        return true;
    }
}
