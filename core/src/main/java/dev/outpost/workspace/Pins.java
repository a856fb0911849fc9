package dev.outpost.workspace;

import static java.util.Objects.requireNonNull;

import dev.outpost.git.Git;
import dev.outpost.git.LargeFiles;
import dev.outpost.git.Names;
import dev.outpost.git.Quarantine;
import dev.outpost.git.Repository;
import dev.outpost.git.UserFiles;
import dev.outpost.job.BranchMode;
import dev.outpost.provider.Host;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps what a run starts from safe in refs, whatever the user or the agent does meanwhile. */
public final class Pins {
    private final Host host;
    private final Plan plan;
    private final Map<String, String> saved = new HashMap<>();
    private final List<String> ignored = new ArrayList<>();
    private final List<String> unreadable = new ArrayList<>();

    /**
     * What was pinned.
     *
     * @param plan the plan, with the user's pending edits if they were saved
     * @param ignored the checkout's ignored files and folders then, by their paths from its root
     * @param unreadable those that could not be saved, as {@link Git#records}
     */
    public record Pinned(Plan plan, List<String> ignored, List<String> unreadable) {}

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
        return new Pinned(plan.withParts(parts), pins.ignored.stream().sorted().toList(), pins.unreadable);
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
            files.unreadable().forEach(path -> unreadable.add(Git.record(prefix) + path));
            if (!files.all().equals(part.start())) {
                refs.put("before", files.all());
            }
            List<String> names = nested.stream()
                    .filter(folder -> folder.startsWith(repository.root()))
                    .map(folder -> Names.quoted(
                            Git.record(repository.root().relativize(folder).toString())))
                    .toList();
            pinned = part.withBefore(new Snapshot(
                    part.start(), part.start(), files.visible(), files.staged(), false, names, List.of(), List.of()));
        } else if (pending) {
            // It goes on with an earlier run's copy, and needs only today's large files and the names of the ignored
            // ones.
            new Workspace(host, plan)
                    .largeFiles(part)
                    .keepThoseNotIn(List.of(
                            part.start(),
                            part.given(),
                            part.asStarted().work(),
                            requireNonNull(part.before()).work()));
            repository.ignoredPaths().forEach(path -> ignored.add(part.prefix() + path));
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
                UserFiles checkout = new UserFiles(
                        quarantine.repository(), part.start(), new Workspace(host, plan).largeFiles(part))) {
            UserFiles.Saved files = checkout.save(submodules, plan.inPlace());
            if (!files.all().equals(part.start())) {
                quarantine.acceptMade(files.all(), alreadySaved(repository, part));
            }
            return files;
        }
    }

    /** What earlier runs saved need not be stored again. Most runs start from much the same pending edits. */
    private static List<String> alreadySaved(Repository repository, Part part) {
        String trees = repository
                .git()
                .text(
                        "for-each-ref",
                        "--format=%(tree)",
                        "--sort=-committerdate",
                        "--count=100",
                        "refs/outpost/runs/*/before");
        return Stream.concat(
                        Stream.of(part.start()),
                        trees.lines().filter(tree -> !tree.isEmpty()).distinct())
                .toList();
    }

    /** The plan in which the saved pending edits also hold those of the user's large files that the agent has changed. */
    public static Plan withChangedLargeFiles(Host host, Plan plan, Map<String, Snapshot> work) {
        return plan.mode() != BranchMode.Kind.CURRENT
                ? plan
                : plan.withParts(plan.parts().stream()
                        .map(part -> new Pins(host, plan).withChangedLargeFiles(part, work.get(part.path())))
                        .toList());
    }

    private Part withChangedLargeFiles(Part part, @Nullable Snapshot work) {
        Snapshot before = part.before();
        if (before == null || work == null) {
            return part;
        }
        LargeFiles large = new Workspace(host, plan).largeFiles(part);
        List<String> changed = !large.exist()
                ? List.of()
                : plan.inPlace() ? large.changedInCheckout(plan.id()) : large.changedIn(work.files(), plan.id());
        if (changed.isEmpty()) {
            return part;
        }
        Repository repository = part.open(host.environment());
        String visible = large.addTo(before.work(), parents(repository, before, before.work()), changed, plan.id());
        String all = repository
                .resolve(plan.ref("before"))
                .filter(saved -> !saved.equals(before.work()))
                .map(saved -> large.addTo(
                        saved,
                        Stream.concat(parents(repository, before, saved).stream(), Stream.of(visible))
                                .toList(),
                        changed,
                        plan.id()))
                .orElse(visible);
        repository.updateRefs(List.of("update " + plan.ref("before") + " " + all));
        return part.withBefore(before.withWork(visible));
    }

    private static List<String> parents(Repository repository, Snapshot before, String saved) {
        return saved.equals(before.head())
                ? List.of(saved)
                : repository.git().text("rev-parse", saved + "^@").lines().toList();
    }
}
