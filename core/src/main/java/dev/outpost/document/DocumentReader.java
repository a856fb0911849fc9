package dev.outpost.document;

import dev.outpost.catalog.Providers;
import dev.outpost.io.Spelling;
import dev.outpost.result.OutpostException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a document of the keys and values that a file or the flags gave. Every key and type is checked, even one that a stronger source will hide. */
public final class DocumentReader {
    private DocumentReader() {}

    public static JobDocument read(Map<String, ?> entries, Source source) {
        JobDocument document = JobDocument.EMPTY;
        for (Map.Entry<String, ?> entry : entries.entrySet()) {
            document = add(document, entry.getKey(), entry.getValue(), source);
        }
        List<String> agent = List.of(document.text(Option.AGENT).orElseThrow().split(":", 2));
        if (agent.size() == 2) {
            document = document.with(Option.AGENT, agent.get(0), source).with(Option.MODEL, agent.get(1), source);
        }
        // In a settings file, in-place is meant for the runs that are in the current mode anyway.
        if (source.isForThisRun()
                && document.flag(Option.IN_PLACE)
                && document.options().stream().noneMatch(Option.BRANCH::goesWith)) {
            document = document.with(Option.BRANCH_MODE, "current", source);
        }
        return document;
    }

    private static JobDocument add(JobDocument document, String key, @Nullable Object value, Source source) {
        Option option = Option.named(key)
                .filter(named -> named.isInSettings() || !source.isSettings())
                .orElse(null);
        if (option != null
                && option.isList()
                && !option.hasHarmlessValues()
                && List.of().equals(value)) {
            // Only a harmless list can be cleared. An empty list of hosts must not lift an egress rule.
            return document;
        }
        if (option != null && value != null) {
            return document.with(option, value, source);
        }
        return source.blame(key, () -> {
            if (option != null) {
                throw option.declaration.wrongType();
            }
            if (!Providers.exists(key)) {
                throw unknown(key, source);
            }
            Map<String, Object> table = table(value);
            if (Providers.installed().containsKey(key)) {
                Providers.create(key, table);
            }
            return document.withTable(key, table, source);
        });
    }

    public static Map<String, Object> table(@Nullable Object value) {
        if (!(value instanceof Map<?, ?> entries)) {
            throw Limits.invalid(
                    "The value is not a table.", "Put its keys under [NAME] in TOML, and in braces in JSON.");
        }
        Map<String, Object> table = new LinkedHashMap<>();
        entries.forEach((key, item) -> {
            if (item == null) {
                throw Limits.invalid("The key '" + key + "' is null.", "Give it a value, or leave it out.");
            }
            table.put(key.toString(), item);
        });
        return table;
    }

    private static OutpostException unknown(String key, Source source) {
        if (key.equals("max-running")) {
            return Limits.invalid(
                    "This setting is for the whole machine.",
                    "Put it at the top of your own ~/.config/outpost/config.toml.");
        }
        if (Option.named(key).isPresent()) {
            return Limits.invalid(
                    "This option is for one run, so a settings file cannot hold it.",
                    "Give it as a flag, or in a job document.");
        }
        List<String> keys = Stream.of(Option.values())
                .filter(option -> option.isInSettings() || !source.isSettings())
                .map(Option::key)
                .toList();
        return Limits.invalid(
                "There is no such " + (source.isSettings() ? "setting." : "option."),
                Spelling.suggestion(key, keys) + "The keys are " + String.join(", ", keys)
                        + ". A provider's settings, such as image, go in its table: "
                        + String.join(", ", Providers.installed().keySet()) + ".");
    }
}
