package dev.outpost.settings;

import dev.outpost.catalog.Agents;
import dev.outpost.catalog.Providers;
import dev.outpost.document.Declaration;
import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.document.Source;
import dev.outpost.document.Value;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Merges a job's sources into one document, which names its agent and its sandbox and holds only what applies. */
final class LayerMerge {
    private LayerMerge() {}

    /** The weakest layer comes first. The rules are absent if files from a checkout have met them already. */
    static JobDocument of(List<JobDocument> layers, @Nullable CheckoutRules rules) {
        JobDocument choices = JobDocument.EMPTY;
        for (JobDocument layer : layers) {
            choices = layer.without(option -> option != Option.SANDBOX && !option.goesWith(Option.AGENT))
                    .over(choices);
        }
        String provider = choices.providerName();

        JobDocument merged = JobDocument.EMPTY;
        Optional<String> usersProvider = Optional.empty();
        for (JobDocument layer : layers) {
            JobDocument admitted = rules == null ? layer : rules.admit(layer, merged);
            if (!isForAgent(layer, choices)) {
                admitted = admitted.without(Option::isAgentSetting);
            }
            if (rules != null && choices.has(Option.AGENT)) {
                rules.requireOwnBaseUrl(admitted, choices.values(Option.AGENT).get(0));
            }
            admitted = withOwnUrl(admitted, choices);
            if (layer.values(Option.SANDBOX).stream()
                    .anyMatch(value -> !value.source().isUntrusted())) {
                usersProvider = Optional.of(layer.providerName());
            }
            merged = forProvider(admitted, provider).over(merged);
        }
        if (rules != null) {
            rules.requireNoLooserSandbox(usersProvider, merged);
        }
        return withoutMisfits(withOwnBranch(named(merged.withoutTables().withTable(provider, merged.table(provider)))));
    }

    /** Work that is pushed needs a branch of its own, unless the user has chosen a mode for this very run. */
    private static JobDocument withOwnBranch(JobDocument job) {
        boolean chosen = job.has(Option.BRANCH)
                || job.values(Option.BRANCH_MODE).stream()
                        .anyMatch(mode -> mode.source().isForThisRun());
        return job.pushes() && !chosen ? job.with(Option.BRANCH_MODE, "integrate") : job;
    }

    /** The chosen agent's own URL is the layer's base URL, unless the layer has one. */
    private static JobDocument withOwnUrl(JobDocument layer, JobDocument choices) {
        return layer.urlOf(choices.text(Option.AGENT).orElseThrow())
                .filter(url -> !layer.has(Option.BASE_URL) && !choices.has(Option.COMMAND) && !choices.has(Option.ACP))
                .map(url -> layer.withItems(Option.BASE_URL, List.of(url)))
                .orElse(layer);
    }

    /** A layer that names another agent has no say on the model, the base URL or the credential. */
    private static boolean isForAgent(JobDocument layer, JobDocument choices) {
        if (layer.options().stream().anyMatch(Option.AGENT::goesWith)) {
            return layer.options().stream()
                    .filter(Option.AGENT::goesWith)
                    .allMatch(option -> layer.texts(option).equals(choices.texts(option)));
        }
        // Beside a command, a model that was given for this run stays, so that it is refused.
        return !(choices.has(Option.COMMAND) || choices.has(Option.ACP))
                || layer.options().stream()
                        .flatMap(option -> layer.values(option).stream())
                        .anyMatch(value -> value.source().isForThisRun());
    }

    /** Gives the chosen provider the flags, and the table of a stored job whose provider has the same keys, as the two engines have. */
    private static JobDocument forProvider(JobDocument layer, String provider) {
        Map<String, Value> table = new TreeMap<>(layer.table(provider));
        for (String other : layer.providersWithTables()) {
            boolean stored = layer.table(other).values().stream()
                    .allMatch(value -> value.source().kind() == Source.Kind.STORED_JOB);
            if (other.equals(JobDocument.CHOSEN_PROVIDER)
                    || (stored
                            && !Providers.keys(other).isEmpty()
                            && Providers.keys(other).equals(Providers.keys(provider)))) {
                table.putAll(layer.table(other));
            }
        }
        return layer.withTable(provider, table);
    }

    private static JobDocument named(JobDocument job) {
        JobDocument named = job.has(Option.SANDBOX) ? job : job.with(Option.SANDBOX, job.providerName());
        return job.options().stream().anyMatch(Option.AGENT::goesWith)
                ? named
                : named.with(Option.AGENT, Agents.DEFAULT);
    }

    /** What a builder was given stays, and is refused or ignored where it is used. */
    private static JobDocument withoutMisfits(JobDocument job) {
        JobDocument fitting = job;
        for (Option option : job.options()) {
            Declaration.Condition condition = option.condition().orElse(null);
            if (condition == null) {
                continue;
            }
            List<Value> kept = new ArrayList<>();
            for (Value value : job.values(option)) {
                if (value.source().kind() == Source.Kind.JAVA
                        || condition.holds().test(value, job)) {
                    kept.add(value);
                } else if (value.source().isForThisRun()) {
                    value.source().blame(option.key(), () -> {
                        throw new OutpostException(ErrorCode.INVALID_INPUT, condition.message(), condition.remedy());
                    });
                }
            }
            fitting = fitting.withItems(option, kept);
        }
        return fitting;
    }
}
