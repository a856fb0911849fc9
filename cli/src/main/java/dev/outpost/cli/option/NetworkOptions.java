package dev.outpost.cli.option;

import dev.outpost.cli.settings.Key;
import dev.outpost.cli.settings.Layer;
import dev.outpost.cli.settings.Settings;
import dev.outpost.cli.settings.Value;
import dev.outpost.job.Egress;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Destination;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the sandbox may reach. */
final class NetworkOptions {
    @Option(names = "--egress", paramLabel = "RULE", description = "open (the default), model-only or deny-all.")
    private @Nullable String egress;

    @Option(names = "--allow", paramLabel = "HOST[:PORT]", description = "Reach only the model and this. Repeatable.")
    private List<String> allow = new ArrayList<>();

    @Option(
            names = "--broker-key",
            negatable = true,
            description = "Keep the model's key out of the sandbox. Default: on, where possible.")
    private @Nullable Boolean brokerKey;

    void addTo(Layer flags) {
        flags.set(Key.EGRESS, egress).setAll(Key.ALLOW, allow).set(Key.BROKER_KEY, brokerKey);
    }

    /** The strongest layer that has a rule gives all of it. */
    static void apply(Settings settings, SandboxOptions.Builder options) {
        settings.one(Key.BROKER_KEY).ifPresent(value -> options.brokerKey(Boolean.parseBoolean(value.text())));
        for (Function<Key, List<Value>> layer : settings.eachLayer()) {
            List<Value> allowed = layer.apply(Key.ALLOW);
            layer.apply(Key.EGRESS)
                    .forEach(rule -> options.egress(rule.read(text -> egress(text, !allowed.isEmpty()))));
            if (!allowed.isEmpty()) {
                allowed.forEach(rule -> rule.read(Destination::parse));
                options.egress(Egress.allow(allowed.stream().map(Value::text).toArray(String[]::new)));
            }
        }
    }

    private static Egress egress(String text, boolean withList) {
        if (withList && !text.equals("model-only")) {
            throw Mistakes.usage("'" + text + "' does not go with a list to allow.", "Give one or the other.");
        }
        return switch (text) {
            case "open" -> Egress.open();
            case "model-only" -> Egress.modelOnly();
            case "deny-all" -> Egress.denyAll();
            default -> throw Mistakes.usage("'" + text + "' is not a choice.", "Use open, model-only or deny-all.");
        };
    }
}
