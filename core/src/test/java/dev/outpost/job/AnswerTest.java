package dev.outpost.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outpost.result.OutpostException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AnswerTest {
    enum Verdict {
        GOOD,
        BAD
    }

    record Finding(String file, int line) {
        Finding {
            if (line < 1) {
                throw new IllegalArgumentException("lines start at one");
            }
        }
    }

    record Review(
            Verdict verdict,
            List<Finding> findings,
            Optional<String> note,
            @Nullable Map<String, Double> scores) {}

    record Loop(List<Loop> next) {}

    private static final Answer<Review> REVIEW = Answer.of(Review.class);
    private static final String VALUE = "{\"verdict\":\"GOOD\",\"findings\":[{\"file\":\"a{\",\"line\":1}]}";

    @ParameterizedTest
    @ValueSource(
            strings = {"%s", "Done: %s.", "Use {x}.\n```json\n%s\n```\nBye {y}", "```\r\n%s\r\n```", "See {x}\n%s\n"})
    void theValueIsFoundAmongWords(String reply) {
        assertThat(REVIEW.validate(reply.formatted(VALUE))).isEqualTo(VALUE);
    }

    @Test
    void aFaultIsNamed() {
        assertThatThrownBy(() -> REVIEW.validate("{\"verdict\":\"GOOD\"}")).hasMessageContaining("findings");
        assertThatThrownBy(() -> REVIEW.validate(VALUE.replace("GOOD", "FINE"))).hasMessageContaining("/verdict");
        assertThatThrownBy(() -> REVIEW.validate(VALUE.replace(":1", ":0"))).hasMessageContaining("lines start at one");
        assertThatThrownBy(() -> REVIEW.validate("")).hasMessageContaining("no valid JSON");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{",
                "[]",
                "{\"type\":\"nothing\"}",
                "{\"$ref\":\"other.json\"}",
                "{\"$ref\":\"#\"}",
                "{\"properties\":{\"a\":{\"anyOf\":[{\"$ref\":\"#/properties/a\"}]}}}",
                "{\"$defs\":{\"a\":{\"$anchor\":\"x\",\"not\":{\"$ref\":\"#x\"}}},\"items\":{\"$ref\":\"#x\"}}",
                "{\"$ref\":\"#/$defs/none\"}"
            })
    void aBadSchemaIsRefused(String schema) {
        assertThatThrownBy(() -> Answer.ofSchema(schema))
                .isInstanceOf(OutpostException.class)
                .hasMessageContaining("schema is not valid");
    }

    @Test
    void aSchemaMayReferToItselfForAPartOfTheValue() {
        assertThat(Answer.ofSchema("{\"type\":\"array\",\"items\":{\"$ref\":\"#\"}}")
                        .validate("[[],[[]]]"))
                .isEqualTo("[[],[[]]]");
    }

    @Test
    void aRecordThatHoldsItselfIsRefused() {
        assertThatThrownBy(() -> Answer.of(Loop.class)).hasMessageContaining("Loop inside itself");
    }
}
