package dev.outpost.hosted;

import dev.outpost.provider.Locator;
import dev.outpost.provider.ProviderTable;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * How a hosted provider reaches its vendor. It goes into the locator, so that recovery needs no settings.
 *
 * @param apiUrl absent for the vendor's usual address
 * @param patience how long a request or a stream may be silent
 * @param window how long a sandbox goes on running after the last sign of life from Outpost
 */
public record Connection(Optional<String> apiUrl, Duration patience, Duration window) {
    public static final int REQUEST_SECONDS = 60;
    public static final int RENEWAL_SECONDS = 900;

    private static final Duration USUAL_PATIENCE = Duration.ofSeconds(REQUEST_SECONDS);
    static final Duration USUAL_WINDOW = Duration.ofSeconds(RENEWAL_SECONDS);

    public Connection {
        apiUrl = apiUrl.map(Connection::checked);
        if (patience.toSeconds() < 1 || window.toSeconds() < 1) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT, "A provider's time setting is under one second.", "Give 1 or more.");
        }
    }

    public static Connection of(ProviderTable table) {
        return new Connection(
                table.text("api-url"),
                table.integer("request-seconds").map(Duration::ofSeconds).orElse(USUAL_PATIENCE),
                table.integer("renewal-seconds").map(Duration::ofSeconds).orElse(USUAL_WINDOW));
    }

    static Connection of(Locator locator) {
        Map<String, String> details = locator.details();
        return new Connection(
                Optional.ofNullable(details.get("url")),
                Duration.parse(details.getOrDefault("patience", USUAL_PATIENCE.toString())),
                Duration.parse(details.getOrDefault("window", USUAL_WINDOW.toString())));
    }

    /** The details of a locator, given the address to use if none was set. */
    public Map<String, String> details(String usualUrl) {
        return new HashMap<>(Map.of(
                "url", checked(apiUrl.orElse(usualUrl)), "patience", patience.toString(), "window", window.toString()));
    }

    private static String checked(String url) {
        String plain = url.strip().replaceFirst("/+$", "");
        if (!plain.matches("https?://[A-Za-z0-9.-]+(:[0-9]{1,5})?(/[A-Za-z0-9._~/-]*)?")) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "The provider's API address is not an http or https address, or holds a login.",
                    "Write it like https://api.example.com");
        }
        return plain;
    }
}
