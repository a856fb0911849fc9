package dev.outpost.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.outpost.result.ErrorCode;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Keeps strangers out. The token travels only in a header, which no other site's page can make a browser send. */
final class Guard implements Handler {
    /** DNS rebinding needs a name that the attacker controls, so an address is safe. */
    private static final Pattern OWN_HOST =
            Pattern.compile("(localhost|[0-9]{1,3}(\\.[0-9]{1,3}){3}|\\[[0-9a-f:.]+])(:[0-9]+)?");

    private final byte[] token;

    /** The page sends this in place of the token. It ends with this server, so whoever takes the port afterwards gains nothing from it. */
    private final byte[] session;

    private final String nonce = UUID.randomUUID().toString();
    private final @Nullable URI publicUrl;
    private final String contentPolicy;

    Guard(String token, @Nullable URI publicUrl, String contentPolicy) {
        this.token = token.getBytes(UTF_8);
        session = signed(this.token, nonce).getBytes(UTF_8);
        this.publicUrl = publicUrl;
        this.contentPolicy = contentPolicy;
    }

    @Override
    public void handle(Context request) {
        request.header("Content-Security-Policy", contentPolicy)
                .header("X-Content-Type-Options", "nosniff")
                .header("Referrer-Policy", "no-referrer")
                .header("Cross-Origin-Resource-Policy", "same-origin")
                .header("Cross-Origin-Opener-Policy", "same-origin")
                .header("Cache-Control", "no-store");
        String host = requireNonNullElse(request.header("Host"), "").toLowerCase(Locale.ROOT);
        if (!OWN_HOST.matcher(host).matches() && !isPublic(host)) {
            throw new Refusal(
                    403,
                    ErrorCode.AUTHENTICATION_FAILED,
                    "This server does not answer under that name.",
                    "Use the link that it printed, or start it with ‹--public-url›.");
        }
        String origin = request.header("Origin");
        String site = origin == null ? host : origin.replaceFirst("^https?://", "");
        if (!site.equals(host) && !isPublic(site)) {
            throw new Refusal(
                    403,
                    ErrorCode.AUTHENTICATION_FAILED,
                    "The request comes from another site's page.",
                    "Use the server's own page.");
        }
        if (!Page.serves(request.path()) && !hasToken(request)) {
            request.header("WWW-Authenticate", "Bearer nonce=" + nonce);
            throw new Refusal(
                    401,
                    ErrorCode.AUTHENTICATION_FAILED,
                    "The request lacks the server's token.",
                    "Open the link that the server printed, or send its token as: Authorization: Bearer TOKEN");
        }
    }

    private static String signed(byte[] key, String text) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key, mac.getAlgorithm()));
            return HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private boolean isPublic(String authority) {
        return publicUrl != null && authority.equalsIgnoreCase(publicUrl.getRawAuthority());
    }

    private boolean hasToken(Context request) {
        String[] words = requireNonNullElse(request.header("Authorization"), "").split(" +", 2);
        return words.length == 2
                && words[0].equalsIgnoreCase("Bearer")
                && Stream.of(token, session)
                        .anyMatch(secret -> MessageDigest.isEqual(secret, words[1].getBytes(UTF_8)));
    }
}
