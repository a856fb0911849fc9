package dev.outpost.document;

import dev.outpost.catalog.Providers;
import dev.outpost.io.Durations;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxProvider;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values of a job's options and of its providers' keys, each with its source. Immutable. */
public final class JobDocument {
    public static final JobDocument EMPTY = new JobDocument(Map.of(), Map.of());

    /** The name of the table that flags fill, which goes to whichever provider is chosen. */
    public static final String CHOSEN_PROVIDER = "";

    private final Map<Option, List<Value>> options;
    private final Map<String, Map<String, Value>> tables;

    private JobDocument(Map<Option, List<Value>> options, Map<String, Map<String, Value>> tables) {
        this.options = options;
        this.tables = tables;
    }

    /** The options that are set, in the order of their table. */
    public Set<Option> options() {
        return Collections.unmodifiableSet(options.keySet());
    }

    public boolean has(Option option) {
        return options.containsKey(option);
    }

    public List<Value> values(Option option) {
        return options.getOrDefault(option, List.of());
    }

    public List<String> texts(Option option) {
        return values(option).stream().map(Value::text).toList();
    }

    /** The option's value, or else its default. */
    public Optional<String> text(Option option) {
        return texts(option).stream()
                .findFirst()
                .or(() -> Optional.ofNullable(option.declaration.fallback).map(Object::toString));
    }

    public boolean flag(Option option) {
        return text(option).map(Boolean::parseBoolean).orElse(false);
    }

    public int count(Option option) {
        return Integer.parseInt(text(option).orElseThrow());
    }

    public Duration time(Option option) {
        return Durations.parse(text(option).orElseThrow());
    }

    /** Whether the work goes to a remote. */
    public boolean pushes() {
        return text(Option.PUSH).map(remote -> !remote.equals("false")).orElseGet(() -> flag(Option.PR));
    }

    /** The base URL that {@code agent-url} gives this agent. */
    public Optional<Value> urlOf(String agent) {
        return values(Option.AGENT_URL).stream()
                .filter(item -> item.text().startsWith(agent + "="))
                .reduce((earlier, later) -> later)
                .map(item -> item.with(item.text().substring(agent.length() + 1)));
    }

    /** Turns each item into what it stands for. A failure names the flag, or the file and the key. */
    public <T> List<T> read(Option option, Function<String, T> reader) {
        return values(option).stream()
                .map(value -> value.source().blame(option.key(), () -> reader.apply(value.text())))
                .toList();
    }

    public <T> Optional<T> readOne(Option option, Function<String, T> reader) {
        return read(option, reader).stream().findFirst();
    }

    /** The Java object that a builder was given for this option. */
    public <T> Optional<T> object(Option option, Class<T> type) {
        return values(option).stream()
                .map(Value::object)
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst();
    }

    /** Sets an option for a builder. Null removes it. */
    public JobDocument with(Option option, @Nullable Object value) {
        return value == null ? without(option::equals) : with(option, value, Source.JAVA);
    }

    /** Checks the value, and sets the option. */
    public JobDocument with(Option option, Object value, Source source) {
        return put(option, source.blame(option.key(), () -> option.declaration.read(value, source)));
    }

    public JobDocument withObject(Option option, Object content, Object object) {
        return put(option, List.of(new Value(content, Source.JAVA, object)));
    }

    /** Replaces a list with items that have been checked. With none, the option is not set. */
    public JobDocument withItems(Option option, List<Value> items) {
        return items.isEmpty() ? without(option::equals) : put(option, items);
    }

    private JobDocument put(Option option, List<Value> items) {
        Map<Option, List<Value>> changed = new TreeMap<>(options);
        changed.put(option, List.copyOf(items));
        return new JobDocument(changed, tables);
    }

    /** Adds an item to a list for a builder. */
    public JobDocument plus(Option option, String item) {
        JobDocument added = EMPTY.with(option, item);
        return option.declaration.addsUp
                ? added.over(this)
                : put(
                        option,
                        Stream.concat(values(option).stream(), added.values(option).stream())
                                .toList());
    }

    public JobDocument without(Predicate<Option> unwanted) {
        Map<Option, List<Value>> kept = new TreeMap<>(options);
        kept.keySet().removeIf(unwanted);
        return new JobDocument(kept, tables);
    }

    /** Merges the two as each option's declaration says, with this one as the stronger. It reads this one's env files. */
    public JobDocument over(JobDocument weaker) {
        JobDocument stronger = JobVariables.withFilesRead(this);
        JobDocument merged = weaker.without(
                old -> !old.declaration.addsUp && options.keySet().stream().anyMatch(old::goesWith));
        Set<String> inFiles = JobVariables.inFiles(stronger).keySet();
        merged = merged.withItems(
                Option.ENV,
                merged.values(Option.ENV).stream()
                        .filter(old -> !inFiles.contains(((Variable) old.content()).name()))
                        .toList());
        for (Option option : stronger.options()) {
            List<Value> items = stronger.values(option);
            merged = merged.put(option, option.declaration.addsUp ? added(merged.values(option), items) : items);
        }
        for (Map.Entry<String, Map<String, Value>> table : tables.entrySet()) {
            Map<String, Value> keys = new TreeMap<>(merged.table(table.getKey()));
            keys.putAll(table.getValue());
            merged = merged.withTable(table.getKey(), keys);
        }
        return merged;
    }

    /** An item that is given again counts once, in its later place. */
    private static List<Value> added(List<Value> earlier, List<Value> later) {
        Map<String, Value> items = new LinkedHashMap<>();
        for (Value item : Stream.concat(earlier.stream(), later.stream()).toList()) {
            String identity = item.content() instanceof Variable variable ? variable.name() : item.text();
            items.remove(identity);
            items.put(identity, item);
        }
        return List.copyOf(items.values());
    }

    public Set<String> providersWithTables() {
        return Collections.unmodifiableSet(tables.keySet());
    }

    public Map<String, Value> table(String provider) {
        return tables.getOrDefault(provider, Map.of());
    }

    /** A table as a provider's factory takes it. */
    public Map<String, Object> settings(String provider) {
        Map<String, Object> settings = new TreeMap<>();
        table(provider).forEach((key, value) -> settings.put(key, value.content()));
        return settings;
    }

    public JobDocument withTable(String provider, Map<String, Value> table) {
        Map<String, Map<String, Value>> changed = new TreeMap<>(tables);
        changed.put(provider, Collections.unmodifiableMap(new TreeMap<>(table)));
        changed.values().removeIf(Map::isEmpty);
        return new JobDocument(options, changed);
    }

    public JobDocument withTable(String provider, Map<String, ?> settings, Source source) {
        Map<String, Value> table = new TreeMap<>();
        settings.forEach((key, value) -> table.put(key, new Value(value, source, null)));
        return withTable(provider, table);
    }

    public JobDocument withoutTables() {
        return new JobDocument(options, Map.of());
    }

    public String providerName() {
        return text(Option.SANDBOX).orElseThrow();
    }

    /** The object that a builder was given, unless another source has added to its settings. */
    public SandboxProvider provider() {
        Map<String, Object> settings = settings(providerName());
        return object(Option.SANDBOX, SandboxProvider.class)
                .filter(given -> given.settings().map(settings::equals).orElse(true))
                .orElseGet(() -> {
                    read(Option.SANDBOX, Providers::factory);
                    return Providers.create(providerName(), settings);
                });
    }

    Placement placement() {
        return provider().capabilities().placement();
    }
}
