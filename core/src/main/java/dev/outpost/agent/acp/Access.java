package dev.outpost.agent.acp;

import dev.outpost.agent.Auth;
import dev.outpost.agent.adapter.Credential;
import dev.outpost.agent.driver.AgentContext;
import dev.outpost.agent.driver.AgentSettings;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/**
 * How a CLI reaches its model.
 *
 * @param vendor the addresses that the credential needs when there is no base URL
 */
record Access(String title, Credential credential, Optional<URI> baseUrl, List<String> vendor) {
    List<URI> endpoints() {
        return baseUrl.map(List::of)
                .orElseGet(() -> vendor.stream().map(URI::create).toList());
    }

    /** The same way with a placeholder for the key. Empty for any other credential. */
    Optional<Access> withPlaceholder(String placeholder) {
        return credential.withPlaceholder(placeholder).map(held -> new Access(title, held, baseUrl, vendor));
    }

    /** Whether the CLI is left to its own login. */
    boolean isOwnLogin() {
        return credential.secrets().isEmpty();
    }

    /** The key that was chosen. */
    String key() {
        return credential.variables().values().iterator().next();
    }

    static boolean wants(AgentSettings settings, Auth auth) {
        return settings.auth().equals(Optional.of(auth));
    }

    /**
     * A key, or on the host the CLI's own login. A login is never sent to a base URL.
     *
     * @param login the command that logs in
     */
    static Credential keyOrOwnLogin(
            String title,
            List<String> keys,
            String login,
            boolean gateway,
            AgentSettings settings,
            AgentContext context) {
        String setKey = "set " + String.join(" or ", keys) + ".";
        Credential own = Credential.ownLogin("Log in with '" + login + "', or " + setKey);
        if (wants(settings, Auth.ACCOUNT)) {
            refuseLoginAt(title, gateway);
            if (!context.onHost()) {
                throw new OutpostException(
                        ErrorCode.CREDENTIAL_MISSING,
                        "The login of " + title + " cannot be copied into a sandbox.",
                        "Leave out ‹--auth account›, and " + setKey);
            }
            return own;
        }
        return Credential.key(context, keys)
                .or(() -> Optional.of(own)
                        .filter(any -> context.onHost() && settings.auth().isEmpty() && !gateway))
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.CREDENTIAL_MISSING,
                        title + " has no API key in " + String.join(" or ", keys) + ".",
                        gateway
                                ? "Set it to the key of the service at the base URL, or to any word if that needs none."
                                : "Get a key from the model's vendor, and " + setKey));
    }

    static void refuseLoginAt(String title, boolean gateway) {
        if (gateway) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    title + " takes an API key with a base URL, not an account.",
                    "Leave out ‹--auth account›, or the base URL.");
        }
    }

    static OutpostException needsModel(String title, String when, String example) {
        return new OutpostException(
                ErrorCode.INVALID_INPUT, title + " needs a model " + when + ".", "Name one: ‹--model " + example + "›");
    }
}
