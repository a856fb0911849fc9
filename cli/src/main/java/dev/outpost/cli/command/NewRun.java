package dev.outpost.cli.command;

import dev.outpost.cli.option.JobOptions;
import dev.outpost.cli.option.RepositoryOption;
import dev.outpost.cli.settings.Catalog;
import dev.outpost.cli.settings.Checkout;
import dev.outpost.cli.settings.Key;
import dev.outpost.cli.settings.Layer;
import dev.outpost.cli.settings.Settings;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Host;
import dev.outpost.provider.Placement;
import dev.outpost.result.Result;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say where a new run takes place, and what they come to with the settings files. */
final class NewRun {
    @Mixin
    private RepositoryOption repository;

    @Mixin
    private JobOptions options;

    @Option(names = "--resume", paramLabel = "RUN", description = "Continue that run's conversation and its work.")
    private @Nullable String resume;

    record Loaded(Settings settings, SandboxOptions sandbox) {}

    JobOptions options() {
        return options;
    }

    Loaded load(Invocation invocation) {
        Host host = invocation.outpost().host();
        Optional<Result> earlier = Optional.ofNullable(resume).map(invocation.runs()::get);
        Path directory = earlier.map(Result::repository).orElse(repository.directory());
        Layer flags = options.flags();
        if (!options.agent().isNamed()) {
            flags.set(
                    Key.AGENT,
                    earlier.flatMap(Result::agent).filter(Catalog::isAgent).orElse(null));
        }
        if (!flags.has(Key.VERIFY)) {
            // A weaker check in the settings would let the work land around the one that it failed.
            flags.set(Key.VERIFY, earlier.flatMap(Result::verify).orElse(null));
        }
        Settings settings = Settings.load(host, Checkout.around(directory), flags);
        SandboxOptions.Builder builder = options.sandbox(settings, host, directory).toBuilder();
        earlier.map(Result::id).ifPresent(builder::resume);
        SandboxOptions sandbox = builder.build();
        if (sandbox.sandboxProvider().capabilities().placement() == Placement.HOST) {
            Stream.of(Key.SETUP, Key.VERIFY)
                    .flatMap(key -> settings.strongest(key).stream())
                    .filter(settings::isFromRepository)
                    .forEach(step ->
                            invocation.terminal().say("outpost.toml runs this on your machine: " + step.text()));
        }
        return new Loaded(settings, sandbox);
    }
}
