package dev.outpost.recorded;

import dev.outpost.git.Branch;
import dev.outpost.git.Bundle;
import dev.outpost.git.LfsArchive;
import dev.outpost.git.Repository;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.state.RunRecord;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Snapshot;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Exports what a run did. */
final class KeptWork {
    private final Host host;
    private final RunRecord record;

    KeptWork(Host host, RunRecord record) {
        this.host = host;
        this.record = record;
    }

    /** The ref that holds more than the commits: the work that did not land, or the files that went to the checkout. */
    Optional<String> refWithFiles() {
        return Optional.ofNullable(record.leftover().recoveryRef())
                .or(() -> Optional.ofNullable(record.work().uncommitted())
                        .map(files -> record.plan().ref("delivered")));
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
            Repository repository = part.open(host.environment());
            Bundle.write(repository, part.start(), refs, bundle);
            files.add(bundle);
            Path lfs = bundle.resolveSibling(
                    String.valueOf(bundle.getFileName()).replaceFirst("\\.bundle$", "") + ".lfs.tar");
            if (LfsArchive.write(repository, part.start(), refWithFiles().isEmpty() ? work.tip() : work.work(), lfs)) {
                files.add(lfs);
            }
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
