package dev.outpost.cache;

import dev.outpost.document.Option;
import dev.outpost.git.Git;
import dev.outpost.git.Quarantine;
import dev.outpost.git.Repository;
import dev.outpost.io.Json;
import dev.outpost.io.PathPattern;
import dev.outpost.io.Sha256;
import dev.outpost.io.Threads;
import dev.outpost.job.SandboxOptions;
import dev.outpost.landing.UsersBranch;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Snapshot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * What a prepared environment is made from: the user's own commit, with the key files as the run has them. So an agent's unlanded
 * work reaches the steps only through files whose content is part of the key, and no other run gets the result by accident.
 */
final class PreparedSources {
    private final OwnedRun run;
    private final SandboxOptions options;
    private final String files;
    private final List<PathPattern> patterns;

    /** The plan says what the run's workspace will hold. */
    PreparedSources(OwnedRun run, SandboxOptions options, Plan contents) {
        this.run = run;
        this.options = options;
        files = contents.root().startingFiles().orElse(contents.root().start());
        // What is saved of the workspace depends on what is ignored there.
        patterns = Stream.concat(Stream.of(".gitignore"), options.document().texts(Option.PREPARE_KEY).stream())
                .map(PathPattern::parse)
                .toList();
    }

    String key() {
        CompletableFuture<List<String>> keyFiles = Threads.call(
                "key",
                () -> run.repository().git().records("ls-tree", "-r", "-z", files).stream()
                        .filter(entry -> isKey(entry.substring(entry.indexOf('\t') + 1)))
                        .toList());
        List<Object> facts = List.of(
                options.sandboxProvider().imageIdentity(run.host()),
                options.document().texts(Option.PREPARE),
                Threads.join(keyFiles));
        return Sha256.of(Json.MAPPER.writeValueAsString(facts)).substring(0, 16);
    }

    private boolean isKey(String path) {
        return patterns.stream().anyMatch(pattern -> pattern.covers(Git.readable(path)));
    }

    Plan plan() {
        Repository repository = run.repository();
        String own = UsersBranch.startOfWork(run);
        List<String> changed =
                repository.changedPaths(own, files).stream().filter(this::isKey).toList();
        String commit = changed.isEmpty()
                ? own
                : Quarantine.make(
                        repository,
                        run.id(),
                        List.of(own, files),
                        writer -> writer.commit(writer.overlay(own, files, changed), "Files to prepare with", own));
        Map<String, Snapshot> submodules = new HashMap<>();
        for (Part part : run.plan().parts().subList(1, run.plan().parts().size())) {
            repository
                    .git()
                    .ask("rev-parse", "-q", "--verify", commit + ":" + part.path())
                    .flatMap(run.open(part)::resolve)
                    .ifPresent(tip -> submodules.put(
                            part.path(), new Snapshot(tip, tip, tip, null, false, List.of(), List.of(), List.of())));
        }
        return run.plan().forCheck(options.placement(), commit, submodules);
    }
}
