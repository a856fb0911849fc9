package dev.outpost.vercel;

import dev.outpost.hosted.builder.HostedProviderFactory;
import dev.outpost.provider.ProviderKey;
import dev.outpost.provider.ProviderKey.InRepository;
import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.SandboxProvider;

/** Makes the provider named {@code vercel} from its settings. */
public final class VercelProviderFactory extends HostedProviderFactory {
    public VercelProviderFactory() {
        super(
                ProviderKey.text(
                                "image",
                                "IMAGE",
                                "An image in Vercel's store. Default: Vercel's own.",
                                "vercel/sandbox/node:24")
                        .withFlags("--image")
                        .allowInRepository(InRepository.ANY_VALUE),
                ProviderKey.text(
                        "snapshot", "ID", "The id of a snapshot to start from, instead of an image.", "snap_123"),
                ProviderKey.integer("cpus", "N", "The number of processors, each with 2 GB of memory.", 4)
                        .withFlags("--cpus")
                        .allowInRepository(InRepository.ONLY_LOWER),
                ProviderKey.text("region", "REGION", "Where the sandbox runs. Default: Vercel's choice.", "iad1"));
    }

    @Override
    public String name() {
        return "vercel";
    }

    @Override
    public String purpose() {
        return "work off the host";
    }

    @Override
    public String preparation() {
        return "artifact, credentials";
    }

    @Override
    public SandboxProvider create(ProviderSettings settings) {
        return new VercelSandboxProvider(read(settings));
    }
}
