package dev.outpost.agent.driver;

import dev.outpost.agent.Auth;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.net.URI;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The choices that every coding CLI has. Immutable. */
public final class AgentSettings {
    private static final AgentSettings DEFAULTS = new AgentSettings(null, null, null);

    private final @Nullable String model;
    private final @Nullable URI baseUrl;
    private final @Nullable Auth auth;

    private AgentSettings(@Nullable String model, @Nullable URI baseUrl, @Nullable Auth auth) {
        this.model = model;
        this.baseUrl = baseUrl;
        this.auth = auth;
    }

    public static AgentSettings defaults() {
        return DEFAULTS;
    }

    public AgentSettings withModel(String model) {
        if (model.isBlank() || model.startsWith("-") || model.chars().anyMatch(Character::isISOControl)) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "'" + model + "' is not a model name.",
                    "Give the name that the agent uses.");
        }
        return new AgentSettings(model, baseUrl, auth);
    }

    /** The model service's address. It reaches a command line, so it may not hold a password. */
    public AgentSettings withBaseUrl(URI baseUrl) {
        boolean web = "http".equals(baseUrl.getScheme()) || "https".equals(baseUrl.getScheme());
        if (!web || baseUrl.getHost() == null || baseUrl.getUserInfo() != null) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "The base URL is not an http or https address, or holds a login.",
                    "Write it like https://models.example.com");
        }
        return new AgentSettings(model, baseUrl, auth);
    }

    public AgentSettings withAuth(Auth auth) {
        return new AgentSettings(model, baseUrl, auth);
    }

    /** The options of a job document that choose this agent with these settings. */
    public Map<String, String> asOptions(String agent) {
        Map<String, String> options = new HashMap<>(Map.of("agent", agent));
        model().ifPresent(name -> options.put("model", name));
        baseUrl().ifPresent(url -> options.put("base-url", url.toString()));
        auth().ifPresent(kind -> options.put("auth", kind.name().toLowerCase(Locale.ROOT)));
        return options;
    }

    public Optional<String> model() {
        return Optional.ofNullable(model);
    }

    public Optional<URI> baseUrl() {
        return Optional.ofNullable(baseUrl);
    }

    public Optional<Auth> auth() {
        return Optional.ofNullable(auth);
    }
}
