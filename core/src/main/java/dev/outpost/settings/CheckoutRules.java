package dev.outpost.settings;

import dev.outpost.catalog.Agents;
import dev.outpost.catalog.Providers;
import dev.outpost.document.JobDocument;
import dev.outpost.document.JobVariables;
import dev.outpost.document.Option;
import dev.outpost.document.Source;
import dev.outpost.document.Value;
import dev.outpost.document.Variable;
import dev.outpost.io.Scripts;
import dev.outpost.provider.ProviderKey;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a file in a checkout may set: {@code outpost.toml}, or a job document that lies there. An agent can edit such a file,
 * so it may hold only what gives the next agent no more of the host than the user's own settings do.
 */
final class CheckoutRules {
    private static final Set<String> ENGINES = Set.of("docker", "podman");
    private static final Pattern AMOUNT = Pattern.compile("(\\d+(?:\\.\\d+)?)([kmgt])?i?b?");

    private final Path userFile;

    CheckoutRules(Path userFile) {
        this.userFile = userFile;
    }

    /** Returns the layer without the limits that would raise those below it. A value that only repeats one below it is harmless. */
    JobDocument admit(JobDocument layer, JobDocument below) {
        for (Option option : layer.options()) {
            for (Value value : layer.values(option)) {
                if (value.source().isUntrusted() && !option.isHarmless(value) && !repeats(option, value, below)) {
                    throw refusal(
                            value.source(),
                            "set '" + option.key() + "'" + (option.hasHarmlessValues() ? " to " + value.text() : ""));
                }
            }
        }
        JobDocument admitted = layer.without(option -> raisesLimit(option, layer, below));
        for (String provider : layer.providersWithTables()) {
            Map<String, Value> table = new TreeMap<>(layer.table(provider));
            table.entrySet()
                    .removeIf(entry -> entry.getValue().source().isUntrusted()
                            && !applies(
                                    provider,
                                    entry.getKey(),
                                    entry.getValue(),
                                    below.settings(provider).get(entry.getKey())));
            admitted = admitted.withTable(provider, table);
        }
        return admitted;
    }

    static boolean raisesLimit(Option option, JobDocument layer, JobDocument below) {
        return option.isOnlyLowered()
                && below.has(option)
                && layer.values(option).get(0).source().isUntrusted()
                && amount(layer.texts(option).get(0))
                        > amount(below.texts(option).get(0));
    }

    private static boolean repeats(Option option, Value value, JobDocument below) {
        // A variable's text may leave its value out.
        return value.content() instanceof Variable variable
                ? JobVariables.named(below).anyMatch(variable::equals)
                : below.texts(option).contains(value.text());
    }

    private boolean applies(String provider, String key, Value value, @Nullable Object users) {
        ProviderKey.InRepository rule = rule(provider, key);
        boolean harmless = rule == ProviderKey.InRepository.ONLY_TRUE
                ? value.content().equals(true)
                : rule != ProviderKey.InRepository.NEVER;
        if (!harmless && !value.content().equals(users)) {
            throw refusal(
                    value.source(),
                    (rule == ProviderKey.InRepository.ONLY_TRUE ? "turn off '" : "set '") + key + "' in [" + provider
                            + "]");
        }
        return rule != ProviderKey.InRepository.ONLY_LOWER || users == null || amount(value.content()) <= amount(users);
    }

    /** A provider that declares no keys, or is not installed, has the rules of the keys that have flags. */
    private static ProviderKey.InRepository rule(String provider, String key) {
        List<ProviderKey> declared = Providers.keys(provider);
        return (declared.isEmpty() ? Providers.commonKeys() : declared)
                .stream()
                        .filter(each -> each.name().equals(key))
                        .map(ProviderKey::inRepository)
                        .findFirst()
                        .orElse(ProviderKey.InRepository.NEVER);
    }

    /**
     * Fails if such a file chose a sandbox that may give the agent more than the user's would. Only the two engines can be
     * compared. Any other provider takes the code or the model's key elsewhere, which is for the user to choose.
     *
     * @param users the provider that the user named; without one it is Docker, for which Podman may stand in
     * @param job holds the merged tables of all providers
     */
    void requireNoLooserSandbox(Optional<String> users, JobDocument job) {
        String chosen = job.providerName();
        String replaced = users.orElse(Providers.DEFAULT);
        for (Value value : job.values(Option.SANDBOX)) {
            if (!value.source().isUntrusted() || chosen.equals(replaced)) {
                return;
            }
            boolean onHost = !Option.SANDBOX.isHarmless(new Value(replaced, Source.JAVA, null));
            if (!ENGINES.contains(chosen)
                    || !(onHost || (users.isEmpty() && isNoLooser(job.settings(chosen), job.settings(replaced))))) {
                throw refusal(value.source(), "choose the sandbox " + chosen + " in place of " + replaced);
            }
        }
    }

    private static boolean isNoLooser(Map<String, Object> table, Map<String, Object> replaced) {
        return Stream.concat(table.keySet().stream(), replaced.keySet().stream())
                .allMatch(key -> {
                    Object own = table.get(key);
                    Object users = replaced.get(key);
                    return switch (rule(Providers.DEFAULT, key)) {
                        case ANY_VALUE -> true;
                        case ONLY_TRUE -> Boolean.TRUE.equals(own) || !Boolean.TRUE.equals(users);
                        case ONLY_LOWER -> users == null || (own != null && amount(own) <= amount(users));
                        case NEVER -> Objects.equals(own, users);
                    };
                });
    }

    /** A base URL without an agent beside it was written for the default agent, and must not get another's credential. */
    void requireOwnBaseUrl(JobDocument layer, Value agent) {
        if (agent.source().isUntrusted()
                && !agent.text().equals(Agents.DEFAULT)
                && layer.has(Option.BASE_URL)
                && !layer.has(Option.AGENT)) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    agent.source().place() + " chooses the agent " + agent.text()
                            + ", whose credential would go to your base-url.",
                    "Name the agent beside that base-url, or with ‹--agent›.");
        }
    }

    /** A count, or a size such as {@code 4g} or {@code 512Mi}. What is not a positive amount is no limit. */
    private static double amount(Object value) {
        Matcher parts = AMOUNT.matcher(value.toString().toLowerCase(Locale.ROOT));
        double amount = parts.matches()
                ? Double.parseDouble(parts.group(1))
                        * Math.pow(1024, parts.group(2) == null ? 0 : "kmgt".indexOf(parts.group(2)) + 1)
                : 0;
        return amount > 0 ? amount : Double.POSITIVE_INFINITY;
    }

    private OutpostException refusal(Source source, String action) {
        if (source.kind() == Source.Kind.REMOTE_CALLER) {
            return CallerJobs.refusal(action);
        }
        return new OutpostException(
                ErrorCode.INVALID_INPUT,
                source.place() + " may not " + action + ", because an agent can edit that file.",
                source.isSettings()
                        ? "Remove it there, and give it as a flag or in " + userFile + "."
                        : "Keep the document outside the checkout. Or, once you have read it: outpost run --job - < "
                                + Scripts.quote(source.place()));
    }
}
