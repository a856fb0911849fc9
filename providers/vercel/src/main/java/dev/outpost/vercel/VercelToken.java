package dev.outpost.vercel;

import dev.outpost.hosted.Reply;
import dev.outpost.hosted.Service;
import dev.outpost.provider.Host;
import dev.outpost.provider.shell.HostProgram;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The user's token. An OIDC token expires, and is renewed by the user's own {@code vercel} command where there is one. */
final class VercelToken implements Supplier<Service.Credentials> {
    private static final String OIDC = "VERCEL_OIDC_TOKEN";
    private static final String RENEW =
            "Get a new one with 'vercel env pull', or log in with 'vercel login' so that Outpost can renew it. VERCEL_TOKEN needs neither.";
    private static final Duration MARGIN = Duration.ofMinutes(10);
    private static final Duration BETWEEN_TRIES = Duration.ofMinutes(1);

    private final Host host;
    private final String team;
    private final String project;
    private Service.Credentials current;
    private Instant nextTry = Instant.MIN;

    private VercelToken(Host host, String team, String project, Service.Credentials first) {
        this.host = host;
        this.team = team;
        this.project = project;
        current = first;
    }

    static Optional<VercelToken> find(Host host, String team, String project) {
        return host.variable("VERCEL_TOKEN")
                .map(token -> new Service.Credentials("VERCEL_TOKEN", token))
                .or(() -> host.variable(OIDC).map(VercelToken::oidc))
                .map(first -> new VercelToken(host, team, project, first));
    }

    /** What the host's OIDC token says of itself. Missing if there is none, or if it is malformed. */
    static JsonNode claims(Host host) {
        return claims(host.variable(OIDC).orElse(""));
    }

    @Override
    public synchronized Service.Credentials get() {
        Instant now = Instant.now();
        if (expiresBefore(now.plus(MARGIN)) && now.isAfter(nextTry)) {
            nextTry = now.plus(BETWEEN_TRIES);
            var unused = renew();
        }
        return current;
    }

    /** With a token that ends sooner, the work could not be fetched nor the sandbox deleted. */
    synchronized void requireUntil(Instant deadline) {
        if (expiresBefore(deadline) && !renew()) {
            throw new OutpostException(
                    ErrorCode.AUTHENTICATION_FAILED,
                    expiresBefore(Instant.now())
                            ? OIDC + " expired at " + expiry() + "."
                            : OIDC + " expires at " + expiry() + ", before the run's time limit.",
                    RENEW);
        }
    }

    private boolean expiresBefore(Instant time) {
        return current.variable().equals(OIDC) && expiry().isBefore(time);
    }

    private Instant expiry() {
        JsonNode seconds = claims(current.token()).path("exp");
        return seconds.canConvertToLong() && Math.abs(seconds.asDouble()) < 1e12
                ? Instant.ofEpochSecond(seconds.asLong())
                : Instant.MAX;
    }

    /** It runs outside any repository, whose files would otherwise configure it. */
    private boolean renew() {
        List<String> command =
                List.of("vercel", "project", "token", project, "--format=json", "--scope", team, "--cwd", "/");
        try {
            HostProgram.Exit exit = HostProgram.of(host.environment(), command).run(new byte[0], BETWEEN_TRIES);
            String token = new Reply(200, exit.output()).json().path("token").asString("");
            if (exit.status() != 0 || token.isEmpty()) {
                return false;
            }
            current = oidc(token);
            return true;
        } catch (OutpostException notInstalled) {
            return false;
        }
    }

    private static Service.Credentials oidc(String token) {
        return new Service.Credentials(OIDC, token, OIDC + " may have expired. " + RENEW);
    }

    private static JsonNode claims(String token) {
        String[] parts = token.strip().split("\\.", -1);
        try {
            return parts.length == 3
                    ? Service.JSON.readTree(Base64.getUrlDecoder().decode(parts[1]))
                    : Service.JSON.missingNode();
        } catch (IllegalArgumentException | JacksonException e) {
            return Service.JSON.missingNode();
        }
    }
}
