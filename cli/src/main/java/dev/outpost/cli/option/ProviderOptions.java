package dev.outpost.cli.option;

import dev.outpost.cli.settings.Key;
import dev.outpost.cli.settings.Layer;
import dev.outpost.image.Recipe;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The choice of provider, and the flags that go into its table. */
final class ProviderOptions {
    @Option(
            names = "--sandbox",
            paramLabel = "NAME",
            description = "Where the agent runs. Default: docker. See: outpost providers")
    private @Nullable String name;

    @Option(names = "--image", paramLabel = "IMAGE", description = "Default: " + Recipe.DEFAULT_IMAGE)
    private @Nullable String image;

    @Option(names = "--cpus", paramLabel = "N", description = "The most processors to use, such as 1.5.")
    private @Nullable Double cpus;

    @Option(names = "--memory", paramLabel = "SIZE", description = "The most memory to use, such as 4g.")
    private @Nullable String memory;

    @Option(names = "--pids-limit", paramLabel = "N", description = "The most processes to allow.")
    private @Nullable Integer pidsLimit;

    @Option(
            names = {"--mount", "--mounts"},
            paramLabel = "HOST:GUEST[:ro]",
            description = "Mount a host path. Repeatable.")
    private List<String> mounts = new ArrayList<>();

    @Option(
            names = {"--network", "--networks"},
            paramLabel = "NAME",
            description = "Join an engine's network. Repeatable.")
    private List<String> networks = new ArrayList<>();

    @Option(names = "--user", paramLabel = "UID:GID", description = "The user in the container. Default: you.")
    private @Nullable String user;

    @Option(names = "--selinux", paramLabel = "disable|relabel", description = "How mounts are labelled for SELinux.")
    private @Nullable String selinux;

    @Option(names = "--isolated", negatable = true, description = "Upload the repository instead of mounting it.")
    private @Nullable Boolean isolated;

    void addTo(Layer flags) {
        flags.set(Key.SANDBOX, name)
                .setForProvider("image", image)
                .setForProvider("cpus", cpus)
                .setForProvider("memory", memory)
                .setForProvider("pids-limit", pidsLimit)
                .setForProvider("mounts", mounts)
                .setForProvider("networks", networks)
                .setForProvider("user", user)
                .setForProvider("selinux", selinux)
                .setForProvider("isolated", isolated);
    }
}
