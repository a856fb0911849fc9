package dev.outpost.daytona;

import dev.outpost.hosted.builder.HostedProviderFactory;
import dev.outpost.provider.ProviderKey;
import dev.outpost.provider.ProviderKey.InRepository;
import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.SandboxProvider;

/** Makes the provider named {@code daytona} from its settings. */
public final class DaytonaProviderFactory extends HostedProviderFactory {
    public DaytonaProviderFactory() {
        super(
                // The name goes into a Dockerfile, so it must be one word.
                ProviderKey.text("image", "IMAGE", "A public image, from which Daytona builds the sandbox.", "node:24")
                        .withFlags("--image")
                        .allowInRepository(InRepository.ANY_VALUE)
                        .matching("\\w[\\w.:/@-]*", "an image's name", "Write it like node:24."),
                ProviderKey.text(
                        "snapshot",
                        "NAME",
                        "A snapshot to start from, instead of an image. Default: Daytona's own.",
                        "daytona-medium"),
                ProviderKey.integer("cpus", "N", "The number of processors, only with an image.", 2)
                        .withFlags("--cpus")
                        .allowInRepository(InRepository.ONLY_LOWER),
                gigabytes("memory", "The memory in whole gigabytes, only with an image.", "4g")
                        .withFlags("--memory")
                        .allowInRepository(InRepository.ONLY_LOWER),
                gigabytes("disk", "The disk's size in whole gigabytes, only with an image.", "10g"),
                ProviderKey.text(
                        "region",
                        "REGION",
                        "Where the sandbox runs. Default: DAYTONA_TARGET, else the organisation's.",
                        "eu"),
                ProviderKey.flag(
                        "enforces-names",
                        "Whether the server enforces an egress rule of names. Default: only Daytona's own does.",
                        true));
    }

    @Override
    public String name() {
        return "daytona";
    }

    @Override
    public String purpose() {
        return "work off the host, on a kept disk";
    }

    @Override
    public String preparation() {
        return "artifact, API key";
    }

    @Override
    public SandboxProvider create(ProviderSettings settings) {
        return new DaytonaSandboxProvider(read(settings));
    }

    private static ProviderKey gigabytes(String name, String help, String example) {
        return ProviderKey.text(name, "SIZE", help, example)
                .matching("(?i)[1-9][0-9]{0,3}gb?", "a size in whole gigabytes", "Write it like 4g.");
    }
}
