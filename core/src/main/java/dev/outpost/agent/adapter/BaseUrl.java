package dev.outpost.agent.adapter;

import dev.outpost.agent.driver.AgentContext;
import dev.outpost.agent.driver.AgentSettings;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.net.URI;
import java.util.Optional;

/** Where an agent's model service is. */
public final class BaseUrl {
    private BaseUrl() {}

    /**
     * The address in the settings, else the one in the CLI's own variable. A gateway's key that went without its
     * address would be sent to the vendor.
     */
    public static Optional<URI> of(AgentSettings settings, AgentContext context, String variable) {
        return settings.baseUrl()
                .or(() -> context.variable(variable).flatMap(value -> {
                    try {
                        return settings.withBaseUrl(URI.create(value.strip())).baseUrl();
                    } catch (IllegalArgumentException | OutpostException e) {
                        throw new OutpostException(
                                ErrorCode.INVALID_INPUT,
                                variable + " is not an http or https address, or holds a login.",
                                "Write it like https://models.example.com, or unset it.");
                    }
                }));
    }

    /** The address without a final slash, ready for a path. */
    public static String text(URI url) {
        return url.toString().replaceFirst("/+$", "");
    }
}
