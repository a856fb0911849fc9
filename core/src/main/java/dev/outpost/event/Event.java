package dev.outpost.event;

import dev.outpost.io.Json;
import dev.outpost.json.ResultJson;
import dev.outpost.result.Result;
import dev.outpost.result.Usage;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Something that happened in a run. Listeners test for the kinds they want and ignore the rest, since later releases
 * add kinds. Text in an event comes from the sandbox: secrets are masked, control characters are not. Immutable.
 */
@SuppressWarnings("exports")
public abstract class Event {
    final ObjectNode json;

    private Event(ObjectNode json) {
        this.json = json;
    }

    private static ObjectNode of(String type) {
        return Json.object().put("type", type).put("at", Instant.now().toString());
    }

    /**
     * Empty for a kind that this release does not know. Nothing else may change the tree.
     *
     * @hidden
     */
    public static Optional<Event> read(ObjectNode json) {
        return Optional.ofNullable(
                switch (json.path("type").asString("")) {
                    case "run" -> new RunStarted(json);
                    case "phase" ->
                        Stream.of(Phase.values())
                                        .map(ResultJson::name)
                                        .anyMatch(json.path("phase").asString("")::equals)
                                ? new PhaseStarted(json)
                                : null;
                    case "text" -> new Text(json);
                    case "output" -> new Output(json);
                    case "tool" -> new ToolStarted(json);
                    case "tool_finished" -> new ToolFinished(json);
                    case "usage" -> new UsageReported(json);
                    case "egress_refused" -> new EgressRefused(json);
                    case "notice" -> new Notice(json);
                    case "ended" -> new RunEnded(json);
                    default -> null;
                });
    }

    /**
     * A copy of what {@link #read} takes.
     *
     * @hidden
     */
    public final ObjectNode stored() {
        return json.deepCopy();
    }

    public final Instant at() {
        return Instant.parse(string("at"));
    }

    /** The place in the run's log just after this event. {@code Runs.log} and {@code Runs.follow} can go on from there. */
    public final long cursor() {
        return json.path("cursor").asLong(0);
    }

    /** The object that {@code outpost logs --json} prints. */
    public final String toJson() {
        return (this instanceof RunEnded ended ? stored().set("run", ResultJson.of(ended.result())) : json).toString();
    }

    final String string(String key) {
        return json.path(key).asString("");
    }

    /** The run has a record. Always the first event. */
    public static final class RunStarted extends Event {
        public RunStarted(String id) {
            this(of("run").put("id", id));
        }

        private RunStarted(ObjectNode json) {
            super(json);
        }

        public String id() {
            return string("id");
        }
    }

    /** The run entered a phase. */
    public static final class PhaseStarted extends Event {
        public PhaseStarted(Phase phase) {
            this(of("phase").put("phase", ResultJson.name(phase)));
        }

        private PhaseStarted(ObjectNode json) {
            super(json);
        }

        public Phase phase() {
            return ResultJson.constant(Phase.class, json.path("phase"));
        }
    }

    /** The run is over. Always the last event, until a later landing or recovery adds its own events and another of these. */
    public static final class RunEnded extends Event {
        public RunEnded(Result result) {
            this(of("ended").set("run", ResultJson.stored(result)));
        }

        private RunEnded(ObjectNode json) {
            super(json);
        }

        public Result result() {
            return new ResultJson(json.path("run"));
        }
    }

    /** The agent said something. For a shell command, one line of its standard output. */
    public static final class Text extends Event {
        public Text(String text) {
            this(of("text").put("text", text));
        }

        private Text(ObjectNode json) {
            super(json);
        }

        public String text() {
            return string("text");
        }
    }

    /** One line from a setup step, a check, or the agent's standard error. */
    public static final class Output extends Event {
        public Output(String line) {
            this(of("output").put("text", line));
        }

        private Output(ObjectNode json) {
            super(json);
        }

        public String line() {
            return string("text");
        }
    }

    /** The agent began a tool call. The idle limit pauses until it finishes. */
    public static final class ToolStarted extends Event {
        public ToolStarted(String id, String name, String detail) {
            this(of("tool").put("id", id).put("name", name).put("text", detail));
        }

        private ToolStarted(ObjectNode json) {
            super(json);
        }

        public String id() {
            return string("id");
        }

        public String name() {
            return string("name");
        }

        /** The command, the path or whatever else says best what the call does. */
        public String detail() {
            return string("text");
        }
    }

    /** A tool call ended. */
    public static final class ToolFinished extends Event {
        public ToolFinished(String id, boolean failed) {
            this(of("tool_finished").put("id", id).put("failed", failed));
        }

        private ToolFinished(ObjectNode json) {
            super(json);
        }

        public String id() {
            return string("id");
        }

        public boolean failed() {
            return json.path("failed").asBoolean(false);
        }
    }

    /** The total so far. A later report replaces it, and may correct it. */
    public static final class UsageReported extends Event {
        public UsageReported(Usage usage) {
            this(of("usage").set("usage", ResultJson.usage(usage)));
        }

        private UsageReported(ObjectNode json) {
            super(json);
        }

        public Usage usage() {
            return ResultJson.usage(json.path("usage"));
        }
    }

    /** The gateway refused a destination for the first time. A run reports at most 20. */
    public static final class EgressRefused extends Event {
        public EgressRefused(String destination, String message) {
            this(of("egress_refused").put("destination", destination).put("text", message));
        }

        private EgressRefused(ObjectNode json) {
            super(json);
        }

        /** As {@code HOST:PORT}. */
        public String destination() {
            return string("destination");
        }

        /** Says why, with the flag that would allow it if there is one. */
        public String message() {
            return string("text");
        }
    }

    /** Something that Outpost wants the user to know now: which credential pays, or that nothing is isolated. */
    public static final class Notice extends Event {
        public Notice(String message) {
            this(of("notice").put("text", message));
        }

        private Notice(ObjectNode json) {
            super(json);
        }

        public String message() {
            return string("text");
        }
    }
}
