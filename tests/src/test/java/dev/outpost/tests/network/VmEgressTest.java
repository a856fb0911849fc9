package dev.outpost.tests.network;

import dev.outpost.catalog.Providers;
import dev.outpost.io.FileTrees;
import dev.outpost.job.Job;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.support.Lab;
import dev.outpost.tests.provider.Vms;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** On the stand-in for Firecracker. */
@Tag("root")
class VmEgressTest extends EgressContract {
    private Map<String, Object> settings() {
        Map<String, Object> settings = new HashMap<>(Vms.settings());
        settings.put("memory", "2g");
        // No rule inside the guest would bind its root.
        settings.put("user", "root");
        return settings;
    }

    @Override
    SandboxProvider provider() {
        return Providers.create("firecracker", settings());
    }

    @Override
    List<String> flags() {
        FileTrees.copy(
                Vms.settingsFile(),
                FileTrees.createPrivate(user.home().resolve(".config/outpost")).resolve("config.toml"));
        return List.of("--sandbox", "firecracker");
    }

    @Override
    String interfaces() {
        return "eth0 lo";
    }

    /** The guest's image has no agent. */
    @Override
    Job.Builder withCli(Job.Builder job, String name) {
        // Codex runs its tool calls in a second program.
        user.sh(
                        name.equals("claude")
                                ? "readlink -f " + Lab.hostTools() + "/bin/claude"
                                : "find " + Lab.hostTools()
                                        + "/lib/node_modules/@openai -type f -name codex -o -name codex-code-mode-host")
                .lines()
                .map(Path::of)
                .forEach(program ->
                        job.file(program, "/usr/local/bin/" + (name.equals("claude") ? name : program.getFileName())));
        return job;
    }

    @Tag("full")
    @Test
    @Timeout(900)
    @Override
    void claudeCodeCommitsUnderModelOnlyWithoutItsKey() {
        super.claudeCodeCommitsUnderModelOnlyWithoutItsKey();
    }

    @Tag("full")
    @Test
    @Timeout(900)
    @Override
    void codexCommitsUnderModelOnlyWithoutItsKey() {
        super.codexCommitsUnderModelOnlyWithoutItsKey();
    }
}
