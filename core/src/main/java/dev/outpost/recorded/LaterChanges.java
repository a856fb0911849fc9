package dev.outpost.recorded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.outpost.git.Branch;
import dev.outpost.git.Repository;
import dev.outpost.provider.Host;
import dev.outpost.result.OutpostException;
import dev.outpost.state.RunRecord;
import dev.outpost.state.Step;
import dev.outpost.store.RunStore;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Brings records up to date with what happened after their runs, such as a merge by hand. It writes nothing. */
public final class LaterChanges {
    private record Target(Repository.Location repository, String branch) {}

    private final Host host;
    private final RunStore store;

    public LaterChanges(Host host) {
        this.host = host;
        store = new RunStore(host);
    }

    public List<RunRecord> applyTo(List<RunRecord> stored) {
        List<RunRecord> records = stored.stream().map(this::withoutLiveCheck).toList();

        Map<Target, Set<String>> tips = new HashMap<>();
        records.forEach(record -> target(record)
                .ifPresent(target ->
                        tips.computeIfAbsent(target, key -> new HashSet<>()).add(record.tip())));
        tips.replaceAll(this::merged);
        return records.stream()
                .map(record -> target(record)
                        .filter(target -> requireNonNull(tips.get(target)).contains(record.tip()))
                        .map(target -> record.foundOn(target.branch()))
                        .orElse(record))
                .toList();
    }

    /** Whether {@link #applyTo} might return something else for this record. It asks nobody. */
    static boolean mayApplyTo(RunRecord record) {
        return record.needsRecovery() || target(record).isPresent();
    }

    /** The sandbox in which another process is running the check for a landing needs no recovery. */
    private RunRecord withoutLiveCheck(RunRecord record) {
        return record.needsRecovery()
                        && record.nextStep() == Step.RELEASE
                        && record.outcome().finishedAt() != null
                        && store.isOwned(record.id())
                ? record.released()
                : record;
    }

    /** The branch on which the run's commits are still missing, as far as its record knows. */
    private static Optional<Target> target(RunRecord record) {
        boolean waiting =
                record.nextStep() == Step.NOTHING && record.continuedBy(null).awaitsLanding();
        return record.usersBranch()
                .filter(branch -> waiting)
                .map(branch -> new Target(record.plan().root().location(), branch));
    }

    /** Those of the commits that the branch holds, with one call of Git for all. */
    private Set<String> merged(Target target, Set<String> tips) {
        try {
            Repository repository = new Repository(host.environment(), target.repository());
            String branch = target.branch().equals(Branch.DETACHED) ? Branch.DETACHED : "refs/heads/" + target.branch();
            String revisions = String.join("\n", tips) + "\n^" + branch + "\n";
            Set<String> merged = new HashSet<>(tips);
            repository
                    .git()
                    .feed(revisions.getBytes(UTF_8), "rev-list", "--stdin")
                    .text()
                    .lines()
                    .forEach(merged::remove);
            return merged;
        } catch (OutpostException | UncheckedIOException e) {
            // The repository or the branch is gone, or one of the commits is, which must not hide the others.
            return tips.size() == 1
                            || !Files.isDirectory(Path.of(target.repository().gitDirectory()))
                    ? Set.of()
                    : tips.stream()
                            .flatMap(tip -> merged(target, Set.of(tip)).stream())
                            .collect(Collectors.toSet());
        }
    }
}
