package dev.outpost.hosted.builder;

import dev.outpost.hosted.Connection;
import dev.outpost.provider.ProviderKey;
import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.ProviderTable;
import dev.outpost.provider.SandboxProviderFactory;
import java.util.ArrayList;
import java.util.List;

/** What the Vercel and Daytona factories share: the keys that say how to reach a vendor, and the reading of a table. */
public abstract class HostedProviderFactory implements SandboxProviderFactory {
    private final List<ProviderKey> keys;

    /** For the Vercel and Daytona factories only. The vendor's own keys come first. */
    protected HostedProviderFactory(ProviderKey... own) {
        List<ProviderKey> all = new ArrayList<>(List.of(own));
        all.add(ProviderKey.integer(
                "renewal-seconds",
                "SECONDS",
                "How long a sandbox goes on running after Outpost has died. Default: " + Connection.RENEWAL_SECONDS,
                300));
        all.add(ProviderKey.integer(
                "request-seconds",
                "SECONDS",
                "How long a request or a stream may be silent before it is tried again. Default: "
                        + Connection.REQUEST_SECONDS,
                120));
        // Connection checks the address. A rule here would quote a refused one, and with it any password that it holds.
        all.add(ProviderKey.text(
                "api-url", "URL", "The API's address. Default: the vendor's.", "https://api.example.com"));
        keys = List.copyOf(all);
    }

    @Override
    public final List<ProviderKey> keys() {
        return keys;
    }

    /** The checked values of the settings. */
    protected final ProviderTable read(ProviderSettings settings) {
        settings.refuseBoth("image", "snapshot");
        return ProviderTable.of(name(), keys).with(settings);
    }
}
