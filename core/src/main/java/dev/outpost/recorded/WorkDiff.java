package dev.outpost.recorded;

import dev.outpost.git.Branch;
import dev.outpost.git.Git;
import dev.outpost.git.Quarantine;
import dev.outpost.git.Repository;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.run.DiffOptions;
import dev.outpost.state.Review;
import dev.outpost.state.RunRecord;
import dev.outpost.store.Chain;
import dev.outpost.workspace.Collector;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Snapshot;
import dev.outpost.workspace.Workspace;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;

/** Writes the work of a run, or of its chain of resumptions, as a patch. */
record WorkDiff(Host host, Chain chain, DiffOptions options) {
    /** The provider is asked for only if the sandbox holds work that is in no ref yet. */
    void write(Supplier<SandboxProvider> provider, OutputStream patch) {
        RunRecord record = chain.last();
        if (options.scope() == DiffOptions.Scope.CHAIN) {
            chain.before(chain.sameWork())
                    .ifPresent(earlier -> new WorkDiff(host, earlier, options).write(provider, patch));
        }
        Optional<Lease> lease = record.work().moreInSandbox()
                ? provider.get().find(host, record.sandbox().locator())
                : Optional.empty();
        if (lease.isEmpty()) {
            write(record.work().parts(), patch);
            return;
        }
        try {
            new Collector(host, record.plan())
                    .peek(
                            new Workspace(host, record.plan()).in(lease.get()),
                            record.work().parts(),
                            work -> write(work, patch));
        } finally {
            lease.get().detach();
        }
    }

    private void write(Map<String, Snapshot> collected, OutputStream patch) {
        RunRecord record = chain.last();
        // A reviewer sees exactly what would land.
        boolean onlyCommits = record.review() == Review.HELD && !record.plan().copiesCheckout();
        boolean withFiles = !onlyCommits
                && (record.work().moreInSandbox()
                        || new KeptWork(host, record).refWithFiles().isPresent());
        for (Part part : record.plan().parts()) {
            Snapshot work = collected.get(part.path());
            if (work != null) {
                String to = withFiles ? work.work() : work.tip();
                if (options.scope() == DiffOptions.Scope.STEP) {
                    writeStep(part, withFiles, to, patch);
                } else if (withFiles && awaitsApproval(record) && part.pending().isPresent()) {
                    writeWithCommittedEdits(part, work, patch);
                } else {
                    String base = base(part);
                    write(
                            part.open(host.environment()),
                            part,
                            withFiles ? part.pending().orElse(base) : base,
                            to,
                            patch);
                }
            }
        }
    }

    private static boolean awaitsApproval(RunRecord record) {
        return record.review() == Review.HELD
                || (record.awaitsLanding()
                        && record.result()
                                .error()
                                .filter(error -> error.code().isFromGuard())
                                .isPresent());
    }

    /** The user's pending edits are left out, but for those that the agent has committed, since they would reach the branch. */
    private void writeWithCommittedEdits(Part part, Snapshot work, OutputStream patch) {
        Repository repository = part.open(host.environment());
        String base = base(part);
        try (Quarantine scratch = new Quarantine(repository, UUID.randomUUID().toString())) {
            String from = scratch.repository()
                    .overlay(part.pending().orElseThrow(), base, repository.changedPaths(base, work.tip()));
            write(scratch.repository(), part, from, work.files(), patch);
        }
    }

    private String base(Part part) {
        if (part.path().isEmpty()) {
            return chain.base();
        }
        return chain.sameWork().first().plan().parts().stream()
                .filter(first -> first.path().equals(part.path()))
                .findFirst()
                .orElse(part)
                .start();
    }

    /** What came with a merge of the user's branch during the run is not the agent's change. */
    private void writeStep(Part part, boolean withFiles, String to, OutputStream patch) {
        Repository repository = part.open(host.environment());
        String base = chain.last().plan().base();
        boolean tookOver = chain.takenOver().runs().size() > 1;
        String from = !withFiles
                ? part.start()
                : Optional.ofNullable(part.inherited())
                        .or(() -> part.pending().filter(edits -> !tookOver))
                        .orElse(part.start());
        if (!part.path().isEmpty() || repository.isAncestor(base, part.start())) {
            write(repository, part, from, to, patch);
            return;
        }
        try (Quarantine scratch = new Quarantine(repository, UUID.randomUUID().toString())) {
            write(
                    scratch.repository(),
                    part,
                    new Branch(repository, part.branch(), "").mergedWithMarkers(scratch.repository(), base, from),
                    to,
                    patch);
        }
    }

    private void write(Repository repository, Part part, String from, String to, OutputStream patch) {
        List<String> command = new ArrayList<>(List.of("diff-tree", "-r", "-M"));
        command.addAll(
                options.stat()
                        ? List.of("--stat=100", "--summary")
                        : List.of(
                                "-p",
                                "--binary",
                                "--src-prefix=a/" + part.prefix(),
                                "--dst-prefix=b/" + part.prefix()));
        command.addAll(List.of(from, to));
        Git.checked(
                repository
                        .git()
                        .config("core.quotePath", "false")
                        .program(command)
                        .output(patch)
                        .run(),
                "diff-tree");
    }
}
