package dev.outpost.agent.adapter;

import dev.outpost.agent.driver.AgentContext;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The one credential that a run uses.
 *
 * @param source names it in a sentence, such as "the API key in OPENAI_API_KEY"
 * @param billing the rest of that sentence, which says who pays
 * @param renewal what to do when the service rejects it
 */
public record Credential(
        String source,
        String billing,
        String renewal,
        Map<String, String> variables,
        Map<String, String> files,
        Set<String> secrets) {

    /** The first of the variables that is set, as an API key. */
    public static Optional<Credential> key(AgentContext context, List<String> names) {
        return names.stream()
                .flatMap(name -> variable(
                        context,
                        name,
                        "API key",
                        "the key's owner is billed by use.",
                        "Put a valid key in " + name + ".")
                        .stream())
                .findFirst();
    }

    public static Optional<Credential> variable(
            AgentContext context, String name, String kind, String billing, String renewal) {
        return context.variable(name).map(String::strip).map(value -> {
            if (!value.chars().allMatch(c -> c > ' ' && c < 127)) {
                throw new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        name + " holds a space, a line break or another character that no " + kind + " has.",
                        "Copy it again, as one line.");
            }
            return new Credential(
                    "the " + kind + " in " + name, billing, renewal, Map.of(name, value), Map.of(), Set.of(value));
        });
    }

    /** Whatever the CLI is logged in with, for a run on the host. */
    public static Credential ownLogin(String renewal) {
        return new Credential(
                "its own login on this machine", "that account pays.", renewal, Map.of(), Map.of(), Set.of());
    }

    /** The variables, with each rival that is set made empty: a CLI that saw two would choose by its own rule. */
    public Map<String, String> environment(AgentContext context, List<String> rivals) {
        Map<String, String> environment = new HashMap<>();
        rivals.stream().filter(name -> context.variable(name).isPresent()).forEach(name -> environment.put(name, ""));
        environment.putAll(variables);
        return environment;
    }

    /** The same with a placeholder in its variable. Empty for a login, which the CLI must hold to refresh it. */
    public Optional<Credential> withPlaceholder(String placeholder) {
        return variables.keySet().stream()
                .findFirst()
                .map(name -> new Credential(source, billing, renewal, Map.of(name, placeholder), files, secrets));
    }

    public String sentence(String agent, Optional<URI> baseUrl) {
        return agent + " uses " + source
                + baseUrl.map(url -> ", sent to " + url.getAuthority()).orElse("") + "; " + billing;
    }

    @Override
    public String toString() {
        return source;
    }
}
