package dev.outpost.workspace;

import dev.outpost.git.Git;
import dev.outpost.git.Names;
import dev.outpost.git.Quarantine;
import dev.outpost.git.Repository;
import dev.outpost.git.UserFiles;
import dev.outpost.provider.Host;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps what a run starts from safe in refs, whatever the user or the agent does meanwhile. */
public final class Pins {
    private final Host host;
    private final Plan plan;
    private final Map<String, String> saved = new HashMap<>();
    private final List<String> ignored = new ArrayList<>();

    /**
     * What was pinned.
     *
     * @param plan the plan, with the user's pending edits if they were saved
     * @param ignored the checkout's ignored files and folders then, by their paths from its root
     */
    public record Pinned(Plan plan, List<String> ignored) {}

    private Pins(Host host, Plan plan) {
        this.host = host;
        this.plan = plan;
    }

    /**
     * Pins the starting commits.
     *
     * @param pending whether to save the user's index and pending files too
     * @param nested the folders with repositories of the user's that a run in place leaves where they are
     */
    public static Pinned pin(Host host, Plan plan, boolean pending, List<Path> nested) {
        Pins pins = new Pins(host, plan);
        List<Part> parts = new ArrayList<>();
        for (Part part : WorkspaceScripts.innermostFirst(plan)) {
            parts.add(0, pins.pin(part, pending, nested));
        }
        return new Pinned(plan.withParts(parts), pins.ignored.stream().sorted().toList());
    }

    private Part pin(Part part, boolean pending, List<Path> nested) {
        Repository repository = part.open(host.environment());
        Map<String, String> refs = new HashMap<>(Map.of("start", part.start()));
        Part pinned = part;
        if (pending && part.before() == null) {
            UserFiles.Saved files = save(part, repository);
            saved.put(part.path(), files.visible());
            String prefix = part.prefix();
            files.ignored().forEach(path -> ignored.add(prefix + Git.readable(path)));
            if (!files.all().equals(part.start())) {
                refs.put("before", files.all());
            }
            List<String> names = nested.stream()
                    .filter(folder -> folder.startsWith(repository.root()))
                    .map(folder -> Names.quoted(
                            Git.record(repository.root().relativize(folder).toString())))
                    .toList();
            pinned = part.withBefore(
                    new Snapshot(part.start(), part.start(), files.visible(), files.staged(), false, names, List.of()));
        } else if (pending) {
            // It goes on with an earlier run's copy, and needs only the names of today's ignored files.
            repository
                    .git()
                    .records("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
                    .forEach(path -> ignored.add(part.prefix() + Git.readable(path)));
        }
        pinned.pending().ifPresent(commit -> refs.putIfAbsent("before", commit));
        Optional.ofNullable(part.inherited()).ifPresent(commit -> refs.put("inherited", commit));
        Optional.ofNullable(part.delivered()).ifPresent(commit -> refs.put("delivered", commit));
        repository.updateRefs(refs.entrySet().stream()
                .map(ref -> "update " + plan.ref(ref.getKey()) + " " + ref.getValue())
                .toList());
        return pinned;
    }

    /** Only an agent in place can reach the edits that the index hides. Any other does not get them. */
    private UserFiles.Saved save(Part part, Repository repository) {
        Map<String, String> submodules = new HashMap<>();
        for (Part other : plan.parts()) {
            if (saved.containsKey(other.path())
                    && plan.parts().stream()
                            .noneMatch(between -> part.pathTo(between).isPresent()
                                    && between.pathTo(other).isPresent())) {
                part.pathTo(other).ifPresent(path -> submodules.put(path, saved.get(other.path())));
            }
        }
        try (Quarantine quarantine = new Quarantine(repository, plan.id());
                UserFiles checkout = new UserFiles(quarantine.repository(), part.start())) {
            UserFiles.Saved files = checkout.save(submodules, plan.inPlace());
            quarantine.acceptMade(files.all(), List.of(part.start()));
            return files;
        }
    }
}
