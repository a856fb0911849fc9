package dev.outpost.recorded;

import dev.outpost.git.Branch;
import dev.outpost.git.Bundle;
import dev.outpost.git.Git;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.state.RunRecord;
import dev.outpost.workspace.Collector;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Snapshot;
import dev.outpost.workspace.Workspace;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Shows and exports what a run did. */
final class KeptWork {
    private final Host host;
    private final RunRecord record;

    KeptWork(Host host, RunRecord record) {
        this.host = host;
        this.record = record;
    }

    /** The provider is asked for only if the sandbox holds work that is in no ref yet. */
    void diff(Supplier<SandboxProvider> provider, OutputStream patch) {
        Optional<Lease> lease = record.work().moreInSandbox()
                ? provider.get().find(host, record.sandbox().locator())
                : Optional.empty();
        if (lease.isEmpty()) {
            diff(record.work().parts(), patch);
            return;
        }
        try {
            new Collector(host, record.plan())
                    .peek(
                            new Workspace(host, record.plan()).in(lease.get()),
                            record.work().parts(),
                            work -> diff(work, patch));
        } finally {
            lease.get().detach();
        }
    }

    /** The ref that holds more than the commits: the work that did not land, or the files that went to the checkout. */
    private Optional<String> refWithFiles() {
        return Optional.ofNullable(record.leftover().recoveryRef())
                .or(() -> Optional.ofNullable(record.work().uncommitted())
                        .map(files -> record.plan().ref("delivered")));
    }

    private void diff(Map<String, Snapshot> collected, OutputStream patch) {
        boolean withUncommitted =
                record.work().moreInSandbox() || refWithFiles().isPresent();
        for (Part part : record.plan().parts()) {
            Snapshot work = collected.get(part.path());
            if (work != null) {
                String prefix = part.prefix();
                Git.checked(
                        part.open(host.environment())
                                .git()
                                .config("core.quotePath", "false")
                                .program(
                                        "diff-tree",
                                        "-p",
                                        "-M",
                                        "--binary",
                                        "--src-prefix=a/" + prefix,
                                        "--dst-prefix=b/" + prefix,
                                        withUncommitted ? part.pending().orElse(part.start()) : part.start(),
                                        withUncommitted ? work.work() : work.tip())
                                .output(patch)
                                .run(),
                        "diff-tree");
            }
        }
    }

    List<Path> export(Path file) {
        List<Path> files = new ArrayList<>();
        Plan plan = record.plan();
        for (Part part : plan.parts()) {
            Snapshot work = record.work().parts().get(part.path());
            if (work == null || (refWithFiles().isEmpty() ? work.tip() : work.work()).equals(part.start())) {
                continue;
            }
            String branch = part.branch().equals(Branch.DETACHED)
                    ? plan.jobBranch(part.open(host.environment()))
                    : part.branch();
            Map<String, String> refs = new LinkedHashMap<>();
            refs.put("refs/heads/" + branch, work.tip());
            refs.put("HEAD", work.tip());
            refWithFiles().ifPresent(ref -> refs.put(ref, work.work()));
            Path bundle = part.path().isEmpty()
                    ? file
                    : file.resolveSibling(String.valueOf(file.getFileName()).replaceFirst("\\.bundle$", "") + "."
                            + part.path().replace('/', '.') + ".bundle");
            Bundle.write(part.open(host.environment()), part.start(), refs, bundle);
            files.add(bundle);
        }
        if (files.isEmpty()) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "Run " + plan.id() + " has no work to export.",
                    "See what it did: ‹outpost show " + plan.id() + "›");
        }
        return files;
    }
}
