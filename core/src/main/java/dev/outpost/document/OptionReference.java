package dev.outpost.document;

import dev.outpost.catalog.Providers;
import dev.outpost.io.Json;
import dev.outpost.provider.ProviderKey;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Describes every option and every installed provider's keys: as a JSON Schema, and as the rows of tables. */
public final class OptionReference {
    public static final List<String> HEADING = List.of("Option", "Meaning", "In your settings", "In a checkout");

    private OptionReference() {}

    public static ObjectNode schema() {
        ObjectNode schema = Json.object()
                .put("$schema", "https://json-schema.org/draft/2020-12/schema")
                .put("title", "Outpost job document")
                .put("type", "object")
                .put("additionalProperties", false);
        ObjectNode properties = schema.putObject("properties");
        properties.putObject("$schema").put("type", "string");
        properties.putObject("format").put("const", JobJson.FORMAT);
        for (Option option : Option.values()) {
            Declaration declared = option.declaration;
            ObjectNode property = property(properties, option.key(), option.help(), option.example());
            type(property, option.isList() ? "array" : declared.type.inJsonSchema);
            if (declared.type == ValueType.SCHEMA) {
                property.putArray("type").add("string").add("object").add("boolean");
            } else if (declared.type == ValueType.FLAG_OR_TEXT) {
                property.putArray("type").add("boolean").add("string");
            } else if (declared.type == ValueType.COUNT) {
                property.put("minimum", declared.least).put("maximum", declared.most);
            } else if (!declared.choices.isEmpty()) {
                declared.choices.forEach(
                        (option.isList() ? property.withObjectProperty("items") : property).putArray("enum")::add);
            }
        }
        Providers.installed().forEach((name, factory) -> {
            ObjectNode table = properties.putObject(name).put("type", "object");
            // A provider that declares no keys may still read some.
            table.put("additionalProperties", factory.keys().isEmpty() && !name.equals("local"));
            for (ProviderKey key : factory.keys()) {
                type(
                        property(table.withObjectProperty("properties"), key.name(), key.help(), key.example()),
                        switch (key.type()) {
                            case TEXT -> "string";
                            case FLAG -> "boolean";
                            case NUMBER -> "number";
                            case INTEGER -> "integer";
                            case LIST -> "array";
                        });
            }
        });
        return schema;
    }

    private static ObjectNode property(ObjectNode properties, String key, String help, Object example) {
        ObjectNode property = properties.putObject(key).put("description", help);
        property.putArray("examples").add(Json.MAPPER.<JsonNode>valueToTree(example));
        return property;
    }

    /** One string alone is a list of one. */
    private static void type(ObjectNode property, String type) {
        if (type.equals("array")) {
            property.putArray("type").add("array").add("string");
            property.putObject("items").put("type", "string");
        } else {
            property.put("type", type);
        }
    }

    /** The rows of each topic, and then those of each provider's table, by their heading. */
    public static Map<String, List<List<String>>> sections() {
        Map<String, List<List<String>>> sections = new LinkedHashMap<>();
        for (Topic topic : Topic.values()) {
            sections.put(
                    topic.heading(),
                    Stream.of(Option.values())
                            .filter(option -> option.topic() == topic)
                            .map(OptionReference::row)
                            .toList());
        }
        Map<List<ProviderKey>, List<String>> tables = new LinkedHashMap<>();
        Providers.installed()
                .forEach((name, factory) -> tables.computeIfAbsent(factory.keys(), keys -> new ArrayList<>())
                        .add(name));
        tables.remove(List.<ProviderKey>of());
        tables.forEach((keys, names) -> sections.put(
                "Settings of " + String.join(" and ", names),
                keys.stream().map(OptionReference::row).toList()));
        return sections;
    }

    private static List<String> row(Option option) {
        Declaration declared = option.declaration;
        String value = option.type() == ValueType.FLAG_OR_TEXT ? "[=" + option.label() + "]" : " " + option.label();
        return List.of(
                code("--" + option.key() + value),
                option.help(),
                !declared.inSettings ? "no" : declared.addsUp ? "yes, adds up" : "yes",
                declared.checkoutRule);
    }

    private static List<String> row(ProviderKey key) {
        return List.of(
                code(key.name() + " " + key.label())
                        + key.flags().stream().map(flag -> ", " + code(flag)).collect(Collectors.joining()),
                key.help() + (key.type() == ProviderKey.Type.LIST ? " A list." : ""),
                "yes",
                switch (key.inRepository()) {
                    case NEVER -> "no";
                    case ANY_VALUE -> "yes";
                    case ONLY_LOWER -> "only to lower yours";
                    case ONLY_TRUE -> "only true";
                });
    }

    private static String code(String text) {
        return "`" + text.strip() + "`";
    }
}
