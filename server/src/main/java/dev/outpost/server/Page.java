package dev.outpost.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.NotFoundResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves the page's files from the jar. They hold nothing of the user's, so they need no token. */
final class Page implements Handler {
    private static final Pattern FILE = Pattern.compile("/page/(?:\\w[\\w.-]*/)*\\w[\\w.-]*\\.(js|mjs|css|svg)");
    private static final Map<String, String> TYPES =
            Map.of("js", "text/javascript", "mjs", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

    private final String index = new String(resource("page/index.html").orElseThrow(), UTF_8);

    static boolean serves(String path) {
        return path.equals("/") || FILE.matcher(path).matches();
    }

    static Optional<byte[]> resource(String name) {
        try (InputStream in = Page.class.getResourceAsStream(name)) {
            return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Lets the page load only its own files, and run no inline script but its import map. */
    String contentPolicy() {
        String importMap = index.replaceFirst("(?s).*<script type=\"importmap\">(.*?)</script>.*", "$1");
        try {
            return "default-src 'none'; script-src 'self' 'sha256-"
                    + Base64.getEncoder()
                            .encodeToString(MessageDigest.getInstance("SHA-256").digest(importMap.getBytes(UTF_8)))
                    + "'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void handle(Context request) {
        Matcher file = FILE.matcher(request.path());
        if (request.path().equals("/")) {
            request.contentType("text/html; charset=utf-8").result(index.getBytes(UTF_8));
        } else {
            byte[] content = Optional.of(request.path().substring(1))
                    .filter(name -> file.matches())
                    .flatMap(Page::resource)
                    .orElseThrow(NotFoundResponse::new);
            request.contentType(TYPES.get(file.group(1)) + "; charset=utf-8").result(content);
        }
    }
}
