package dev.outpost.document;

import static java.util.Objects.requireNonNull;

import dev.outpost.agent.Agent;
import dev.outpost.catalog.Providers;
import dev.outpost.io.Json;
import dev.outpost.io.SecretValues;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reads and writes job documents. */
public final class JobJson {
    public static final int FORMAT = 1;

    /** Room for the longest brief with its escapes. */
    public static final int LIMIT = 64 << 20;

    /** The options whose text a user may have put a secret in. */
    private static final Set<Option> FREE_TEXT = Set.of(
            Option.BRIEF,
            Option.COMMAND,
            Option.ACP,
            Option.SETUP,
            Option.PREPARE,
            Option.VERIFY,
            Option.UNTIL,
            Option.BASE_URL,
            Option.AGENT_URL,
            Option.NOTIFY);

    private JobJson() {}

    public static JobDocument read(String json, Source source) {
        Map<String, Object> entries = parse(json, source);
        entries.remove("$schema");
        Object format = entries.containsKey("format") ? entries.remove("format") : FORMAT;
        if (!Integer.valueOf(FORMAT).equals(format)) {
            throw Limits.invalid(
                    source.place() + ", key 'format': This Outpost reads only the format " + FORMAT + ".",
                    format instanceof Integer later && later > FORMAT
                            ? "Upgrade it."
                            : "Write that number, without quotes.");
        }
        return DocumentReader.read(entries, source);
    }

    private static Map<String, Object> parse(String json, Source source) {
        try {
            if (Json.MAPPER
                            .readerFor(Object.class)
                            .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                            .readValue(json.replaceFirst("^\uFEFF", ""))
                    instanceof Map<?, ?> object) {
                Map<String, Object> entries = new LinkedHashMap<>();
                object.forEach((key, value) -> entries.put(key.toString(), value));
                return entries;
            }
            throw Limits.invalid(
                    source.place() + ": This is not a JSON object.",
                    "Write it like {\"brief\": \"Fix the importer.\"}");
        } catch (JacksonException e) {
            // The parser's other messages quote the text, which may hold a secret.
            String problem = e.getOriginalMessage().startsWith("Duplicate") ? " (" + e.getOriginalMessage() + ")" : "";
            String line = e.getLocation() == null || e.getLocation().getLineNr() < 1
                    ? ""
                    : ", line " + e.getLocation().getLineNr() + ", column "
                            + e.getLocation().getColumnNr();
            throw Limits.invalid(
                    source.place() + line + ": This is not valid JSON" + problem + ".",
                    json.contains("\u00a0")
                            ? "The text has no-break spaces, as text copied from a web page does: retype them as spaces."
                            : "Write each key once, with straight double quotes, no comments and no comma before a closing bracket.");
        }
    }

    /** Why each option that a document cannot hold is so. The predicate finds further secrets in a text. */
    public static Map<Option, String> obstacles(JobDocument job, Predicate<String> holdsSecret) {
        Map<Option, String> obstacles = new TreeMap<>();
        job.object(Option.SANDBOX, SandboxProvider.class)
                .filter(provider ->
                        provider.settings().isEmpty() || !Providers.installed().containsKey(provider.name()))
                .ifPresent(provider -> obstacles.put(
                        Option.SANDBOX,
                        "the provider '" + provider.name()
                                + "' is a Java object that no factory can make again from its settings"));
        job.object(Option.AGENT, Agent.class)
                .ifPresent(agent -> obstacles.put(
                        Option.AGENT,
                        "the agent '" + agent.name() + "' is a Java object that Outpost cannot make again"));
        List<Variable> secrets = JobVariables.of(job).stream()
                .filter(variable -> requireNonNull(variable.value()).length() >= 5
                        && SecretValues.mayBeSecret(variable.name(), variable.value()))
                .toList();
        for (Option option : FREE_TEXT) {
            for (String text : job.texts(option)) {
                secrets.stream()
                        .filter(secret -> text.contains(requireNonNull(secret.value())))
                        .map(secret -> "the value of " + secret.name())
                        .findFirst()
                        .or(() -> holdsSecret.test(text) ? Optional.of("a secret") : Optional.empty())
                        .ifPresent(secret -> obstacles.put(option, "its '" + option.key() + "' holds " + secret));
            }
        }
        return obstacles;
    }

    /** The document for another process, with the values of its variables. It must never be stored or shown. */
    public static ObjectNode withSecrets(JobDocument job) {
        refuse(obstacles(job.without(FREE_TEXT::contains), text -> false));
        ObjectNode json = write(job);
        if (job.has(Option.ENV)) {
            JobVariables.named(job)
                    .map(variable -> variable.passedOn() ? variable.name() : variable.name() + "=" + variable.value())
                    .forEach(json.putArray(Option.ENV.key())::add);
        }
        return json;
    }

    /** The document of a job that can be written whole. */
    public static ObjectNode whole(JobDocument job, Predicate<String> holdsSecret) {
        refuse(obstacles(job, holdsSecret));
        return write(job);
    }

    private static void refuse(Map<Option, String> obstacles) {
        for (Map.Entry<Option, String> obstacle : obstacles.entrySet()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "The job cannot be written as a document: " + obstacle.getValue() + ".",
                    FREE_TEXT.contains(obstacle.getKey())
                            ? "Refer to the secret by the name of a variable."
                            : "It can still be run in this process.");
        }
    }

    /** Writes the options that are set. The caller has dealt with the {@link #obstacles}. */
    public static ObjectNode write(JobDocument job) {
        ObjectNode json = Json.object().put("format", FORMAT);
        for (Option option : job.options()) {
            List<JsonNode> items =
                    job.values(option).stream().map(JobJson::node).toList();
            json.set(option.key(), option.isList() ? json.arrayNode().addAll(items) : items.get(0));
            if (option == Option.SANDBOX) {
                putTable(job, json);
            }
        }
        putTable(job, json);
        return json;
    }

    private static void putTable(JobDocument job, ObjectNode json) {
        job.settings(job.providerName())
                .forEach((key, value) ->
                        json.withObjectProperty(job.providerName()).set(key, tree(value)));
    }

    private static JsonNode node(Value value) {
        return value.content() instanceof ValueType.Schema schema
                ? Json.MAPPER.readTree(schema.text())
                : tree(value.content());
    }

    /** Not by the mapper, which is slow to get ready for a type. */
    private static JsonNode tree(Object value) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (value instanceof List<?> items) {
            return nodes.arrayNode().addAll(items.stream().map(JobJson::tree).toList());
        }
        if (value instanceof Number number) {
            return number.doubleValue() == number.intValue()
                    ? nodes.numberNode(number.intValue())
                    : nodes.numberNode(number.doubleValue());
        }
        return value instanceof Boolean flag ? nodes.booleanNode(flag) : nodes.stringNode(value.toString());
    }
}
