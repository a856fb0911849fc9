package dev.outpost.state;

import dev.outpost.provider.Locator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A run's sandbox and workspace.
 *
 * @param name with the details, the provider's locator
 * @param hostFiles files that were supplied on the host itself, and are deleted with the sandbox
 * @param helpers the details of each short-lived sandbox that may exist before this one, by its name
 */
public record SandboxState(
        String provider,
        String name,
        Map<String, String> details,
        Stage stage,
        Network network,
        List<String> hostFiles,
        Map<String, Map<String, String>> helpers) {
    public SandboxState {
        helpers = Objects.requireNonNullElse(helpers, Map.of());
    }

    public enum Stage {
        NONE,
        /** Recorded before anything is allocated, so the sandbox may or may not exist. */
        REQUESTED,
        ACQUIRED,
        REMOVED
    }

    /** What a sandbox that is made again, or a shell in this one, must be given. */
    public enum Network {
        /** Whatever the provider gives it. */
        OWN,
        CUT_OFF,
        /** It is cut off, and its traffic goes through the owner's gateway. */
        GATEWAY
    }

    /** The name of a run's first sandbox. */
    public static String nameFor(String runId) {
        return "outpost-" + runId;
    }

    public static SandboxState planned(String provider, Locator locator) {
        return new SandboxState(
                provider, locator.name(), locator.details(), Stage.NONE, Network.OWN, List.of(), Map.of());
    }

    public Locator locator() {
        return Locator.of(name, details);
    }

    public List<Locator> helperLocators() {
        return helpers.entrySet().stream()
                .map(helper -> Locator.of(helper.getKey(), helper.getValue()))
                .toList();
    }

    public boolean mayExist() {
        return stage == Stage.REQUESTED || stage == Stage.ACQUIRED;
    }

    /** Those whose creation may still be under way. This one is not asked for while a helper exists. */
    public List<Locator> lastRequested() {
        if (stage != Stage.REQUESTED) {
            return List.of();
        }
        return helpers.isEmpty() ? List.of(locator()) : helperLocators();
    }

    public SandboxState restricted(Network network) {
        return new SandboxState(provider, name, details, stage, network, hostFiles, helpers);
    }

    public SandboxState hostFileSupplied(String path) {
        return new SandboxState(
                provider,
                name,
                details,
                stage,
                network,
                Stream.concat(hostFiles.stream(), Stream.of(path)).toList(),
                helpers);
    }

    /** Says that the helper may exist from now on, or that it is gone. */
    public SandboxState withHelper(Locator helper, boolean mayExist) {
        Map<String, Map<String, String>> all = new TreeMap<>(helpers);
        all.compute(helper.name(), (key, old) -> mayExist ? helper.details() : null);
        return new SandboxState(provider, name, details, stage, network, hostFiles, all);
    }

    SandboxState at(Stage stage) {
        boolean gone = stage == Stage.REMOVED;
        return new SandboxState(
                provider, name, details, stage, network, gone ? List.of() : hostFiles, gone ? Map.of() : helpers);
    }
}
