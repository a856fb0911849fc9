package dev.outpost.answer;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.outpost.io.Json;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Finds the JSON in an agent's text, and checks it against a schema. The validator is loaded with this class. */
public final class AnswerCheck {
    private static final String FENCE = "```";

    private final Schema schema;

    /** Fails unless the text is a valid schema that refers to nothing outside itself. */
    public AnswerCheck(String text) {
        SchemaRegistry registry = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
        String problem;
        try {
            JsonNode json = Json.MAPPER.readTree(text);
            String dialect = json.path("$schema").asString(SpecificationVersion.DRAFT_2020_12.getDialectId());
            if (SchemaLoops.in(json)) {
                throw new IllegalArgumentException("a $ref leads back to itself without going into the value");
            }
            problem = problems(registry.getSchema(SchemaLocation.of(dialect)), json);
            schema = registry.getSchema(json);
            schema.initializeValidators();
        } catch (StackOverflowError e) {
            throw invalid("it is nested too deeply");
        } catch (RuntimeException e) {
            throw invalid(e instanceof JacksonException syntax ? syntax.getOriginalMessage() : e.getMessage());
        }
        if (!problem.isEmpty()) {
            throw invalid(problem);
        }
    }

    /**
     * The value in the text, as compact JSON.
     *
     * @throws IllegalArgumentException with words for the agent, if there is none that fits
     */
    public String valueIn(String text) {
        JsonNode value = candidates(text.strip())
                .flatMap(AnswerCheck::parse)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("it holds no valid JSON"));
        String problems;
        try {
            problems = problems(schema, value);
        } catch (StackOverflowError e) {
            problems = "it is nested too deeply, or has too long a text for a pattern";
        }
        if (!problems.isEmpty()) {
            throw new IllegalArgumentException(problems);
        }
        return value.toString();
    }

    /** Models put words and fences around what they were asked for. */
    private static Stream<String> candidates(String text) {
        int close = text.lastIndexOf("\n" + FENCE);
        int open = Math.max(text.lastIndexOf("\n" + FENCE, close - 1), text.startsWith(FENCE) ? 0 : -1);
        return Stream.of(
                text,
                open < 0 ? "" : slice(text, text.indexOf('\n', open + 1), close),
                slice(text, text.indexOf('{'), text.lastIndexOf('}') + 1),
                slice(text, text.lastIndexOf('\n'), text.length()));
    }

    private static String slice(String text, int from, int to) {
        return from < 0 || to < from ? "" : text.substring(from, to);
    }

    private static Stream<JsonNode> parse(String text) {
        try {
            return text.isBlank() ? Stream.empty() : Stream.of(Json.MAPPER.readTree(text));
        } catch (JacksonException e) {
            return Stream.empty();
        }
    }

    private static String problems(Schema schema, JsonNode value) {
        return schema.validate(value).stream()
                .limit(10)
                .map(error -> "at '" + error.getInstanceLocation() + "': " + error.getMessage())
                .collect(Collectors.joining("; "));
    }

    private static OutpostException invalid(@Nullable String reason) {
        return new OutpostException(
                ErrorCode.INVALID_INPUT,
                "The answer's schema is not valid (" + reason + ").",
                "Give a JSON Schema that refers to no other document.");
    }
}
