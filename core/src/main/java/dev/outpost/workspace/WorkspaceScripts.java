package dev.outpost.workspace;

import dev.outpost.io.Program;
import dev.outpost.io.Scripts;
import dev.outpost.provider.Command;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The scripts that run in a workspace, each after the lines that they share. */
final class WorkspaceScripts {
    /** The status with which a script names a missing program. */
    private static final int TOOL_MISSING = 97;

    private static final Set<String> STAGE_FILES = Set.of("snapshot.sh", "stage.sh", "commit-rest.sh");

    private WorkspaceScripts() {}

    private static String load(String name) {
        return Scripts.load(WorkspaceScripts.class, name);
    }

    static String script(String name) {
        return load("common.sh") + (STAGE_FILES.contains(name) ? load("files.sh") : "") + load(name);
    }

    static Command command(String name, List<String> arguments) {
        return Command.shell(script(name), arguments.toArray(String[]::new));
    }

    /**
     * The call of {@code snapshot.sh} for one part.
     *
     * @param known commits that the host has; none if the script runs in the user's own repository
     * @param others what the other parts hold, by their paths; the part's submodules must be among them
     */
    static Command snapshot(Plan plan, Part part, List<String> known, Map<String, Snapshot> others) {
        List<String> arguments = new ArrayList<>();
        for (Part other : plan.parts()) {
            Snapshot inner = others.get(other.path());
            if (inner != null) {
                part.pathTo(other).ifPresent(path -> arguments.addAll(List.of(path, inner.work())));
            }
        }
        Snapshot before = part.before();
        return command("snapshot.sh", arguments)
                .with(Map.of(
                        "OUTPOST_PART",
                        "./" + part.path(),
                        "OUTPOST_BRANCH",
                        part.branch(),
                        "OUTPOST_START",
                        part.start(),
                        "OUTPOST_KNOWN",
                        String.join(" ", known),
                        "OUTPOST_GIVEN",
                        plan.copiesCheckout() ? part.given() : "",
                        "OUTPOST_USERS_NESTED",
                        before == null || !plan.inPlace() ? "" : String.join("\n", before.nested())));
    }

    /** The parts, each before its parent. */
    static List<Part> innermostFirst(Plan plan) {
        List<Part> parts = new ArrayList<>(plan.parts());
        Collections.reverse(parts);
        return parts;
    }

    static void refuseMissingTool(Program.Exit exit) {
        if (exit.status() == TOOL_MISSING) {
            throw new OutpostException(
                    ErrorCode.TOOL_MISSING,
                    "The sandbox has no " + exit.text() + ".",
                    "Use an image that has it, such as the one from: outpost image build");
        }
    }
}
