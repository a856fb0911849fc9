package dev.outpost.project;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Collects what a project's file asks for and does not get, so that each is named once. */
public final class LeftOut {
    private final Project project;
    private final Map<String, Set<String>> byReason = new LinkedHashMap<>();

    public LeftOut(Project project) {
        this.project = project;
    }

    /** Whether the user trusts the file with this. If not, it is noted. */
    public boolean allows(Trust trust, String what) {
        if (!project.trusts(trust)) {
            add(
                    what,
                    trust.liftsEgressRule() && project.hasEgressRule()
                            ? "That could get around the egress rule."
                            : trust == Trust.VARIABLES
                                    ? "To pass one on: --env NAME"
                                    : "If you trust the file with that: --trust " + trust.word());
        }
        return project.trusts(trust);
    }

    public void unsupported(String what) {
        add(what, "A sandbox cannot have that.");
    }

    public void add(String what, String reason) {
        byReason.computeIfAbsent(reason, key -> new LinkedHashSet<>()).add(what.replaceAll("\\p{Cntrl}", " "));
    }

    public void report(Path file) {
        byReason.forEach((reason, items) -> project.notes()
                .accept("Left out of " + file.getFileName() + ": " + String.join(", ", items) + ". " + reason));
        byReason.clear();
    }
}
