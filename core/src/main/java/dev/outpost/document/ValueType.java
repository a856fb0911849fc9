package dev.outpost.document;

import dev.outpost.io.Durations;
import dev.outpost.io.Json;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** What an option's value is in JSON and TOML. */
public enum ValueType {
    TEXT("string", "a string in quotes"),
    FLAG("boolean", "true or false, without quotes"),
    FLAG_OR_TEXT("string", "true, false or a name in quotes"),
    COUNT("integer", "a whole number, without quotes"),
    TIME("string", "a string like \"30m\""),
    AMOUNT("number", "a number, without quotes"),
    SCHEMA("string", "a JSON Schema, or the path of a file that holds one");

    final String inJsonSchema;
    final String expected;

    ValueType(String inJsonSchema, String expected) {
        this.inJsonSchema = inJsonSchema;
        this.expected = expected;
    }

    /** A JSON Schema itself, as opposed to the path of one. The agent gets exactly this text. */
    public record Schema(String text) {
        @Override
        public String toString() {
            return text;
        }
    }

    /** The value as a document keeps it. Empty if it has another type. */
    Optional<Object> accept(Object given) {
        Object content = switch (this) {
            case TEXT -> given instanceof String ? given : null;
            case FLAG -> given instanceof Boolean ? given : null;
            case FLAG_OR_TEXT -> given instanceof Boolean || given instanceof String ? given : null;
            case COUNT -> given instanceof Integer ? given : null;
            case AMOUNT ->
                given instanceof Number number && Double.isFinite(number.doubleValue())
                        ? (Object) Limits.amount(number.doubleValue())
                        : null;
            case TIME -> {
                Object time = given instanceof String text ? Durations.parse(text) : given;
                yield time instanceof Duration limit ? Durations.format(Limits.checked(limit)) : null;
            }
            case SCHEMA ->
                given instanceof Map || given instanceof Boolean
                        ? new Schema(Json.MAPPER.writeValueAsString(given))
                        : given instanceof String || given instanceof Schema ? given : null;
        };
        return Optional.ofNullable(content);
    }
}
