package dev.outpost.gateway;

import java.net.URI;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpMessage;

/** Puts the real key in place of the placeholder, in requests to the model's endpoint. */
public final class Broker {
    /** A key in any other header might be sent back. */
    private static final List<String> KEY_HEADERS = List.of("Authorization", "x-api-key");

    private static final Pattern WAY_UP = Pattern.compile("(?i)(\\.|%2e){2}|%25");

    private final URI endpoint;
    private final String placeholder;
    private final String key;
    private final Pattern quotedKey;

    public Broker(URI endpoint, String placeholder, String key) {
        this.endpoint = endpoint;
        this.placeholder = placeholder;
        this.key = key;
        // A model on one's own machine takes any key, and one such as "x" is also a part of "text/event-stream".
        String exact = Pattern.quote(key);
        quotedKey = Pattern.compile(key.length() >= 8 ? exact : "(?<![\\w/-])" + exact + "(?![\\w/-])");
    }

    URI endpoint() {
        return endpoint;
    }

    /** Other services may share the endpoint's host, under other paths. A TRACE would echo the key. */
    boolean serves(Wire.Request request) {
        String path = request.target().replaceFirst("\\?.*", "");
        return (path + "/").startsWith(endpoint.getRawPath().replaceFirst("/+$", "") + "/")
                && !WAY_UP.matcher(path).find()
                && request.method().matches("GET|HEAD|POST|PUT|PATCH|DELETE");
    }

    void addKey(HttpMessage request) {
        for (String name : KEY_HEADERS) {
            Header header = request.getFirstHeader(name);
            if (header != null && List.of(placeholder, "Bearer " + placeholder).contains(header.getValue())) {
                request.setHeader(name, header.getValue().replace(placeholder, key));
            }
        }
        // An error must stay readable to hideKey.
        request.setHeader("Accept-Encoding", "identity");
    }

    /** A service that rejects a key may quote it. */
    String hideKey(String text) {
        return quotedKey.matcher(text).replaceAll(Matcher.quoteReplacement(placeholder));
    }
}
