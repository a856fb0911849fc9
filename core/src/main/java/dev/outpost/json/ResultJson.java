package dev.outpost.json;

import dev.outpost.io.Json;
import dev.outpost.result.CheckState;
import dev.outpost.result.Commit;
import dev.outpost.result.DiffSummary;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Failure;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Remedy;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.result.Usage;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JacksonSerializable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A result, held as the JSON that scripts read. Absent values are left out. */
public final class ResultJson implements Result {
    private final JsonNode run;
    private final @Nullable Supplier<Optional<Result>> whole;

    /** Nothing else may change the tree. Its remedy is still a {@link Remedy#text}. */
    public ResultJson(JsonNode run) {
        this(run, null);
    }

    private ResultJson(JsonNode run, @Nullable Supplier<Optional<Result>> whole) {
        this.run = run;
        this.whole = whole;
    }

    /** The same result, which takes its text and its answer from another each time that they are asked for. */
    public static Result withReplyFrom(Result shortened, Supplier<Optional<Result>> whole) {
        return new ResultJson(((ResultJson) shortened).run, whole);
    }

    private JsonNode reply() {
        return whole == null
                ? run
                : whole.get().map(result -> ((ResultJson) result).run).orElse(run);
    }

    /** A part of a document that is made only while it is being written, so that a long list never is in memory whole. */
    public static JsonNode whenWritten(Supplier<? extends JsonNode> part) {
        return JsonNodeFactory.instance.pojoNode(new JacksonSerializable.Base() {
            @Override
            public void serialize(JsonGenerator out, SerializationContext context) {
                part.get().serialize(out, context);
            }

            @Override
            public void serializeWithType(JsonGenerator out, SerializationContext context, TypeSerializer types) {
                serialize(out, context);
            }
        });
    }

    /** The tree with its remedy not yet worded, as the log keeps it. */
    public static ObjectNode stored(Result result) {
        ResultJson json = (ResultJson) result;
        ObjectNode run = (ObjectNode) json.run.deepCopy();
        JsonNode reply = json.reply();
        Stream.of("text", "answer")
                .filter(reply::has)
                .forEach(key -> run.set(key, reply.get(key).deepCopy()));
        return run;
    }

    public static ObjectNode of(Result result) {
        ObjectNode run = stored(result);
        result.error().ifPresent(failure -> run.set("error", error(failure)));
        return run;
    }

    public static ArrayNode of(List<Result> runs) {
        return JsonNodeFactory.instance
                .arrayNode()
                .addAll(runs.stream().map(run -> whenWritten(() -> of(run))).toList());
    }

    /** The run so far, or only the status and the error when the request never became a run. */
    public static ObjectNode of(OutpostException failure) {
        return failure.result()
                .map(ResultJson::of)
                .orElseGet(() -> Json.object().put("status", name(Status.after(failure))))
                .set("error", error(failure));
    }

    public static ObjectNode error(Failure failure) {
        return Json.object()
                .put("code", name(failure.code()))
                .put("message", failure.message())
                .put("remedy", failure.advice().forCommandLine());
    }

    public static ObjectNode usage(Usage usage) {
        ObjectNode tokens = Json.object()
                .put("input", usage.input())
                .put("cached", usage.cached())
                .put("output", usage.output());
        usage.costUsd().ifPresent(cost -> tokens.put("costUsd", cost));
        return tokens;
    }

    public static Usage usage(JsonNode tokens) {
        Usage usage = Usage.of(
                tokens.path("input").asLong(0),
                tokens.path("cached").asLong(0),
                tokens.path("output").asLong(0));
        return tokens.hasNonNull("costUsd")
                ? usage.withCostUsd(tokens.path("costUsd").asDouble(0))
                : usage;
    }

    /** How JSON and the command line write a constant. */
    public static String name(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    public static <E extends Enum<E>> E constant(Class<E> type, JsonNode name) {
        return Enum.valueOf(type, name.asString("").toUpperCase(Locale.ROOT));
    }

    private Optional<String> optional(String key) {
        return run.optional(key).map(JsonNode::asString);
    }

    @Override
    public String id() {
        return run.path("id").asString();
    }

    @Override
    public Status status() {
        return constant(Status.class, run.path("status"));
    }

    @Override
    public Path repository() {
        return Path.of(run.path("repository").asString());
    }

    @Override
    public String provider() {
        return run.path("provider").asString();
    }

    @Override
    public Optional<String> agent() {
        return optional("agent");
    }

    @Override
    public String title() {
        return optional("title").orElse("");
    }

    @Override
    public Instant startedAt() {
        return Instant.parse(run.path("startedAt").asString());
    }

    @Override
    public Optional<Instant> finishedAt() {
        return optional("finishedAt").map(Instant::parse);
    }

    @Override
    public Duration duration() {
        return Duration.ofMillis(run.path("durationMillis").asLong(0));
    }

    @Override
    public Optional<Instant> waitingUntil() {
        return optional("waitingUntil").map(Instant::parse);
    }

    @Override
    public Optional<String> waitingFor() {
        return optional("waitingFor");
    }

    @Override
    public Optional<String> name() {
        return optional("name");
    }

    @Override
    public Optional<String> group() {
        return optional("group");
    }

    @Override
    public Optional<String> label() {
        return optional("label");
    }

    @Override
    public String startCommit() {
        return run.path("startCommit").asString();
    }

    @Override
    public String branch() {
        return optional("branch").orElse("HEAD");
    }

    @Override
    public Optional<String> integratedInto() {
        return optional("integratedInto");
    }

    @Override
    public Optional<String> deliveredTo() {
        return optional("deliveredTo");
    }

    @Override
    public Optional<String> landedAs() {
        return optional("landedAs");
    }

    @Override
    public Optional<String> pushedTo() {
        return optional("pushedTo");
    }

    @Override
    public Optional<String> pullRequest() {
        return optional("pullRequest");
    }

    @Override
    public boolean awaitsPush() {
        return run.has("awaitsPush");
    }

    @Override
    public List<Commit> commits() {
        record Entry(String oid, String subject) implements Commit {}
        return run.path("commits")
                .valueStream()
                .<Commit>map(commit -> new Entry(
                        commit.path("oid").asString(), commit.path("subject").asString()))
                .toList();
    }

    @Override
    public DiffSummary diff() {
        record Size(int files, long insertions, long deletions) implements DiffSummary {}
        JsonNode diff = run.path("diff");
        return new Size(
                diff.path("files").asInt(),
                diff.path("insertions").asLong(),
                diff.path("deletions").asLong());
    }

    @Override
    public String text() {
        return reply().path("text").asString();
    }

    @Override
    public Optional<String> answer() {
        return reply().optional("answer").map(JsonNode::toString);
    }

    @Override
    public Usage usage() {
        return usage(run.path("usage"));
    }

    @Override
    public Map<String, Usage> usageByAgent() {
        Map<String, Usage> shares = new TreeMap<>();
        run.path("usageByAgent").forEachEntry((agent, tokens) -> shares.put(agent, usage(tokens)));
        return shares.isEmpty() ? agent().map(only -> Map.of(only, usage())).orElse(Map.of()) : shares;
    }

    @Override
    public Optional<String> verify() {
        return optional("verify");
    }

    @Override
    public CheckState check() {
        return run.optional("check")
                .map(state -> constant(CheckState.class, state))
                .orElse(CheckState.NONE);
    }

    @Override
    public Optional<String> recoveryRef() {
        return run.path("recovery").optional("ref").map(JsonNode::asString);
    }

    @Override
    public boolean keptUncommitted() {
        return run.has("keptUncommitted");
    }

    @Override
    public List<String> notes() {
        return run.path("notes").valueStream().map(JsonNode::asString).toList();
    }

    @Override
    public Optional<Failure> error() {
        return run.optional("error")
                .map(error -> new Fault(
                        constant(ErrorCode.class, error.path("code")),
                        error.path("message").asString(),
                        error.path("remedy").asString()));
    }

    @Override
    public boolean hasMergeConflict() {
        return run.has("mergeConflict");
    }

    @Override
    public boolean needsRecovery() {
        return run.has("needsRecovery");
    }

    @Override
    public Optional<String> resumes() {
        return optional("resumes");
    }

    @Override
    public Optional<String> continuedBy() {
        return optional("continuedBy");
    }

    @Override
    public boolean awaitsLanding() {
        return run.has("awaitsLanding");
    }

    @Override
    public String toJson() {
        return of(this).toString();
    }

    @Override
    public String toString() {
        return "Run " + id() + ": " + status();
    }
}
