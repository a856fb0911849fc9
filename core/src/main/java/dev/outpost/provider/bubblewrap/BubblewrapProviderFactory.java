package dev.outpost.provider.bubblewrap;

import dev.outpost.provider.ProviderKey;
import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.ProviderTable;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxProviderFactory;
import java.util.List;

/** Makes the provider named {@code bubblewrap}. */
public final class BubblewrapProviderFactory implements SandboxProviderFactory {
    static final List<ProviderKey> KEYS = List.of(
            ProviderKey.list("tools", "COMMAND|DIR", "Show a tool that is installed outside /usr, read-only.", "mvn")
                    .withFlags("--tool", "--tools")
                    .matching(
                            "[\\w.+-]+|~?/[^:\\p{Cntrl}]*",
                            "a command or an absolute path",
                            "Write it like mvn or ~/.sdkman/candidates/java/current"),
            ProviderKey.flag(
                            "host-network",
                            "Share the host's network, with its loopback and its abstract sockets.",
                            true)
                    .withFlags("--host-network"));

    @Override
    public String name() {
        return "bubblewrap";
    }

    @Override
    public String purpose() {
        return "your own tools, with no engine";
    }

    @Override
    public String preparation() {
        return "Linux, bwrap, agent CLI";
    }

    @Override
    public List<ProviderKey> keys() {
        return KEYS;
    }

    @Override
    public SandboxProvider create(ProviderSettings settings) {
        return new BubblewrapSandboxProvider(ProviderTable.of(name(), KEYS).with(settings));
    }
}
