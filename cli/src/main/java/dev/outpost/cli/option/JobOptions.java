package dev.outpost.cli.option;

import dev.outpost.cli.settings.Key;
import dev.outpost.cli.settings.Layer;
import dev.outpost.cli.settings.Settings;
import dev.outpost.cli.settings.Value;
import dev.outpost.job.Attachment;
import dev.outpost.job.SandboxOptions;
import dev.outpost.job.Task;
import dev.outpost.provider.Host;
import dev.outpost.provider.SandboxProvider;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of every command that dispatches, and the making of a job from them and the settings files. */
public final class JobOptions {
    @Mixin
    private AgentOptions agent;

    @Mixin
    private ProviderOptions provider;

    @Mixin
    private BranchOptions branch;

    @Mixin
    private SetupOptions setup;

    @Mixin
    private WorkspaceOptions workspace;

    @Mixin
    private NetworkOptions network;

    @Option(names = "--auto-commit", negatable = true, description = "Commit what the agent leaves uncommitted.")
    private @Nullable Boolean autoCommit;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "The limit for the whole run. Default: 30m, or 8h for attach")
    private @Nullable String timeout;

    @Option(
            names = "--idle-timeout",
            paramLabel = "TIME",
            description = "How long the agent may be silent. Default: 10m")
    private @Nullable String idleTimeout;

    @Option(names = "--verify", paramLabel = "SH", description = "A check that the work must pass before it lands.")
    private @Nullable String verify;

    @Option(
            names = "--retries",
            paramLabel = "N",
            description = "Turns to mend a failed check or a conflict. Default: 0")
    private @Nullable Integer retries;

    public AgentOptions agent() {
        return agent;
    }

    /** These flags as the strongest layer of settings. */
    public Layer flags() {
        Layer flags = Layer.flags()
                .set(Key.AUTO_COMMIT, autoCommit)
                .set(Key.VERIFY, verify)
                .set(Key.RETRIES, retries)
                .set(Key.TIMEOUT, timeout)
                .set(Key.IDLE_TIMEOUT, idleTimeout);
        agent.addTo(flags);
        provider.addTo(flags);
        branch.addTo(flags);
        setup.addTo(flags);
        workspace.addTo(flags);
        network.addTo(flags);
        return flags;
    }

    public SandboxOptions sandbox(Settings settings, Host host, Path repository) {
        SandboxProvider chosen = settings.provider();
        SandboxOptions.Builder options =
                SandboxOptions.builder().repository(repository).sandboxProvider(chosen);
        branch.branchMode(settings, chosen.capabilities().placement()).ifPresent(options::branchMode);
        SetupOptions.apply(settings, host, options);
        NetworkOptions.apply(settings, options);
        workspace.apply(settings, chosen.capabilities().placement(), options);
        return options.build();
    }

    /** A task that has its limits, and still needs an agent and a brief. */
    public Task.Builder task(Settings settings) {
        Task.Builder task = Task.builder();
        settings.one(Key.VERIFY).ifPresent(value -> value.read(task::verify));
        settings.one(Key.RETRIES)
                .filter(value -> value.isFlag() || settings.one(Key.VERIFY).isPresent())
                .ifPresent(value -> value.read(text -> task.retries(Integer.parseInt(text))));
        settings.one(Key.AUTO_COMMIT).ifPresent(value -> task.autoCommit(Boolean.parseBoolean(value.text())));
        settings.one(Key.TIMEOUT).ifPresent(value -> value.read(text -> task.timeout(Value.duration(text))));
        settings.one(Key.IDLE_TIMEOUT).ifPresent(value -> value.read(text -> task.idleTimeout(Value.duration(text))));
        return task;
    }

    /** The attachment with these flags. A timeout in a settings file is meant for agents that work alone, and is left out. */
    public Attachment limit(Settings settings, Attachment attachment) {
        Attachment limited = settings.one(Key.VERIFY)
                .map(Value::text)
                .map(attachment::withVerify)
                .orElse(attachment)
                .withAutoCommit(settings.isOn(Key.AUTO_COMMIT));
        return settings.one(Key.TIMEOUT)
                .filter(value -> timeout != null)
                .map(value -> value.read(text -> limited.withTimeout(Value.duration(text))))
                .orElse(limited);
    }
}
