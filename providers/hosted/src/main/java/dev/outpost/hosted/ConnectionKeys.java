package dev.outpost.hosted;

import dev.outpost.provider.ProviderKey;
import java.util.ArrayList;
import java.util.List;

/** The keys that {@link Connection} reads. They have a class of their own so that a factory is light to load. */
public final class ConnectionKeys {
    static final int REQUEST_SECONDS = 60;
    static final int RENEWAL_SECONDS = 900;

    private ConnectionKeys() {}

    /** A vendor's own keys, followed by these. */
    public static List<ProviderKey> after(ProviderKey... own) {
        List<ProviderKey> keys = new ArrayList<>(List.of(own));
        keys.add(ProviderKey.integer(
                "renewal-seconds",
                "SECONDS",
                "How long a sandbox goes on running after Outpost has died. Default: " + RENEWAL_SECONDS,
                300));
        keys.add(ProviderKey.integer(
                "request-seconds",
                "SECONDS",
                "How long a request or a stream may be silent before it is tried again. Default: " + REQUEST_SECONDS,
                120));
        // Connection checks the address. A rule here would quote a refused one, and with it any password that it holds.
        keys.add(ProviderKey.text(
                "api-url", "URL", "The API's address. Default: the vendor's.", "https://api.example.com"));
        return List.copyOf(keys);
    }
}
