package dev.outpost.job;

import dev.outpost.answer.AnswerCheck;
import dev.outpost.answer.RecordSchema;
import dev.outpost.document.JobDocument;
import dev.outpost.document.Limits;
import dev.outpost.document.Option;
import dev.outpost.document.ValueType;
import dev.outpost.io.Json;
import dev.outpost.io.Links;
import dev.outpost.io.TextFiles;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.core.JacksonException;

/** The form in which a task wants the agent's last reply, and the way to read it from the result. Immutable. */
public final class Answer<T> {
    private static final int LIMIT = 1 << 20;

    private final String schema;
    private final AnswerCheck check;
    private final Function<String, T> reader;
    private final int repairs;

    private Answer(String schema, AnswerCheck check, Function<String, T> reader, int repairs) {
        this.schema = schema;
        this.check = check;
        this.reader = reader;
        this.repairs = repairs;
    }

    /**
     * A value of this record. Components are required unless they are {@code Optional} or {@code @Nullable}, and what its
     * constructor rejects is repaired too. In a module, open the record's package.
     */
    public static <T extends Record> Answer<T> of(Class<T> type) {
        String schema = RecordSchema.of(type);
        return new Answer<>(schema, new AnswerCheck(schema), json -> Json.MAPPER.readValue(json, type), 2);
    }

    /** JSON text that fits this JSON Schema. */
    public static Answer<String> ofSchema(String schema) {
        return new Answer<>(schema, new AnswerCheck(schema), json -> json, 2);
    }

    /** The same for a UTF-8 file of up to 1 MB, which is read now. */
    public static Answer<String> ofSchemaFile(Path file) {
        return ofSchema(TextFiles.read(Links.refuseInCheckout(file), "schema", LIMIT));
    }

    /** How many further turns the agent gets to correct a reply that does not fit. Default: 2. */
    public Answer<T> withRepairs(int repairs) {
        return new Answer<>(schema, check, reader, Limits.counted(repairs, 0));
    }

    static Optional<Answer<?>> in(JobDocument document) {
        return document.values(Option.SCHEMA).stream().findFirst().map(value -> {
            Answer<?> answer = value.object() instanceof Answer<?> given
                    ? given
                    : value.content() instanceof ValueType.Schema inline
                            ? value.source().blame(Option.SCHEMA.key(), () -> ofSchema(inline.text()))
                            : ofSchemaFile(Path.of(value.text()));
            return answer.withRepairs(document.count(Option.REPAIRS));
        });
    }

    JobDocument writeTo(JobDocument document) {
        return document.withObject(Option.SCHEMA, new ValueType.Schema(schema), this)
                .with(Option.REPAIRS, repairs);
    }

    /** The JSON Schema, as the agent gets it. */
    public String schema() {
        return schema;
    }

    public int repairs() {
        return repairs;
    }

    /**
     * The value in an agent's reply, as compact JSON.
     *
     * @throws IllegalArgumentException saying what is wrong, if the reply holds none that fits
     */
    public String validate(String reply) {
        String json = check.valueIn(reply);
        try {
            Objects.requireNonNull(reader.apply(json));
        } catch (JacksonException e) {
            throw new IllegalArgumentException(e.getOriginalMessage(), e);
        }
        return json;
    }

    /** The value that a task with this answer produced. */
    public T from(Result result) {
        return reader.apply(result.answer()
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        "Run " + result.id() + " has no typed answer.",
                        "Ask for one with answer(...), and read it from a turn that succeeded.")));
    }
}
