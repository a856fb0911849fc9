package dev.outpost.gateway;

import java.net.URI;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpMessage;

/** Puts the real key in place of the placeholder, in requests to the model's endpoints. */
public final class Broker {
    /** A key in any other header might be sent back. */
    private static final List<String> KEY_HEADERS = List.of("Authorization", "x-api-key", "api-key", "x-goog-api-key");

    private static final Pattern WAY_UP = Pattern.compile("(?i)(\\.|%2e){2}|%25");

    private final List<URI> endpoints;
    private final String placeholder;
    private final Supplier<String> keys;

    /** The supplier is asked for each request, since a turn may outlast a token. It may block, and fail. */
    public Broker(List<URI> endpoints, String placeholder, Supplier<String> keys) {
        this.endpoints = List.copyOf(endpoints);
        this.placeholder = placeholder;
        this.keys = keys;
    }

    /**
     * The endpoint with the longest path that the request's is under. Other services may share its host, under other paths. A
     * TRACE would echo the key.
     */
    Optional<URI> endpointFor(Wire.Request request) {
        String path = request.target().replaceFirst("\\?.*", "");
        if (WAY_UP.matcher(path).find() || !request.method().matches("GET|HEAD|POST|PUT|PATCH|DELETE")) {
            return Optional.empty();
        }
        return endpoints.stream()
                .filter(endpoint ->
                        (path + "/").startsWith(endpoint.getRawPath().replaceFirst("/+$", "") + "/"))
                .max(Comparator.comparingInt(endpoint -> endpoint.getRawPath().length()));
    }

    Key key() {
        return new Key(keys.get());
    }

    /** The key of one request. */
    final class Key {
        private final String value;
        private final Pattern quoted;

        private Key(String value) {
            this.value = value;
            // A model on one's own machine takes any key, and one such as "x" is also a part of "text/event-stream".
            String exact = Pattern.quote(value);
            quoted = Pattern.compile(value.length() >= 8 ? exact : "(?<![\\w/-])" + exact + "(?![\\w/-])");
        }

        void addTo(HttpMessage request) {
            for (String name : KEY_HEADERS) {
                Header header = request.getFirstHeader(name);
                if (header != null
                        && List.of(placeholder, "Bearer " + placeholder).contains(header.getValue())) {
                    request.setHeader(name, header.getValue().replace(placeholder, value));
                }
            }
            // An error must stay readable to hideIn.
            request.setHeader("Accept-Encoding", "identity");
        }

        /** A service that rejects a key may quote it. */
        String hideIn(String text) {
            return quoted.matcher(text).replaceAll(Matcher.quoteReplacement(placeholder));
        }
    }
}
