package dev.outpost.workspace;

import dev.outpost.git.Branch;
import dev.outpost.git.Branches;
import dev.outpost.git.Repository;
import dev.outpost.job.BranchMode;
import dev.outpost.provider.Placement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a run starts from and where its work goes. Made before anything is allocated, and stored in the run record.
 *
 * @param copiesCheckout whether a run in {@code current} mode works on a copy of the checkout, not in place
 * @param target the branch that landing moves; absent when {@code integrate} starts from a detached checkout
 * @param base the commit that the target is expected to hold: the start, unless that is an earlier run's work
 * @param parts the user's repository, then its initialised submodules, each after its parent
 */
public record Plan(
        String id,
        Placement placement,
        BranchMode.Kind mode,
        boolean copiesCheckout,
        @Nullable String target,
        String base,
        List<Part> parts) {
    /** The last part of each ref that a run may have. */
    public static final List<String> REFS =
            List.of("start", "before", "inherited", "work", "merge", "delivered", "original");

    /** Its place among the parts. */
    int numberOf(Part part) {
        return parts.stream().map(Part::path).toList().indexOf(part.path());
    }

    public Part root() {
        return parts.get(0);
    }

    /** Whether the agent works in the user's own files. */
    public boolean inPlace() {
        return mode == BranchMode.Kind.CURRENT && !copiesCheckout;
    }

    /** Whether the agent uses the user's own Git directory too, as it does in place on the local provider. */
    public boolean inRepository() {
        return inPlace() && placement == Placement.HOST;
    }

    /** One of this run's {@link #REFS}. */
    public String ref(String name) {
        return ref(id, name);
    }

    public static String ref(String id, String name) {
        return "refs/outpost/runs/" + id + "/" + name;
    }

    /** Git cannot have a branch {@code outpost/job-ID} beside one that is named {@code outpost}. */
    static String jobBranch(String id, Branches branches) {
        return (branches.names().contains("outpost") ? "outpost-job-" : "outpost/job-") + id;
    }

    /** The branch for this run's commits while they are on none of the user's. */
    public String jobBranch(Repository repository) {
        return jobBranch(id, repository);
    }

    public static String jobBranch(String id, Repository repository) {
        return jobBranch(id, Branches.of(repository));
    }

    public static boolean isJobBranch(String ref) {
        return ref.matches("refs/heads/outpost[/-]job-.*");
    }

    public Plan withBase(String base) {
        return new Plan(id, placement, mode, copiesCheckout, target, base, parts);
    }

    public Plan withTarget(@Nullable String target) {
        return new Plan(id, placement, mode, copiesCheckout, target, base, parts);
    }

    public Plan withParts(List<Part> parts) {
        return new Plan(id, placement, mode, copiesCheckout, target, base, List.copyOf(parts));
    }

    /** This plan, starting from an earlier run's work, of which the target is expected to hold the given commit. */
    public Plan continuing(Plan earlier, Map<String, Snapshot> work, String held) {
        // The uncommitted files of a run in place are in the checkout, from which the current mode takes them anyway.
        boolean fromCheckout = earlier.inPlace() && mode == BranchMode.Kind.CURRENT;
        return withBase(held)
                .withParts(parts.stream()
                        .map(part -> {
                            Snapshot left = work.get(part.path());
                            Part continued = left == null
                                    ? part
                                    : part.startingAt(
                                            left.tip(),
                                            fromCheckout || left.files().equals(left.tip()) ? null : left.files());
                            return earlier.parts.stream()
                                    .filter(old -> !fromCheckout && old.path().equals(part.path()))
                                    .findFirst()
                                    .map(old -> continued.withCheckoutOf(old, copiesCheckout))
                                    .orElse(continued);
                        })
                        .toList());
    }

    /** The plan of a workspace that holds this commit and nothing of the user's checkout. */
    public Plan forCheck(Placement placement, String commit, Map<String, Snapshot> work) {
        List<Part> clean = parts.stream()
                .map(part -> part.path().isEmpty()
                        ? new Part("", part.location(), part.inode(), "outpost/job-" + id, commit, null, null, null)
                        : new Part(
                                part.path(),
                                part.location(),
                                part.inode(),
                                Branch.DETACHED,
                                Optional.ofNullable(work.get(part.path()))
                                        .map(Snapshot::tip)
                                        .orElse(part.start()),
                                null,
                                null,
                                null))
                .toList();
        return new Plan(id, placement, BranchMode.Kind.INTEGRATE, false, null, commit, clean);
    }
}
