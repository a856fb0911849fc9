package dev.outpost.cli.output;

import dev.outpost.event.Event;
import dev.outpost.io.Json;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** An event of a run's log, for scripts and for people. The line is empty for one that only scripts need. */
public record LoggedEvent(ObjectNode json, String line) {
    /** Empty for a kind that the command line does not know. */
    public static Optional<LoggedEvent> of(Event event) {
        if (event instanceof Event.RunStarted run) {
            return logged(type("run").put("id", run.id()), "Run " + run.id());
        } else if (event instanceof Event.PhaseStarted started) {
            String phase = Words.name(started.phase());
            return logged(type("phase").put("phase", phase), "[" + phase + "]");
        } else if (event instanceof Event.Text text) {
            return logged(type("text").put("text", text.text()), indented(text.text()));
        } else if (event instanceof Event.Output output) {
            return logged(type("output").put("text", output.line()), indented(output.line()));
        } else if (event instanceof Event.ToolStarted tool) {
            return logged(
                    type("tool").put("id", tool.id()).put("name", tool.name()).put("text", tool.detail()),
                    indented(tool.name() + ": " + tool.detail()));
        } else if (event instanceof Event.ToolFinished tool) {
            return logged(
                    type("tool_finished").put("id", tool.id()).put("failed", tool.failed()),
                    tool.failed() ? indented("(a tool call failed)") : "");
        } else if (event instanceof Event.UsageReported report) {
            return logged(type("usage").set("usage", RunJson.usage(report.usage())), "");
        } else if (event instanceof Event.EgressRefused refused) {
            return logged(
                    type("egress_refused")
                            .put("destination", refused.destination())
                            .put("text", refused.message()),
                    refused.message());
        } else if (event instanceof Event.Notice notice) {
            return logged(type("notice").put("text", notice.message()), notice.message());
        }
        return Optional.empty();
    }

    private static Optional<LoggedEvent> logged(ObjectNode json, String line) {
        return Optional.of(new LoggedEvent(json, line));
    }

    private static ObjectNode type(String type) {
        return Json.object().put("type", type);
    }

    /** Every line of it, so that nothing from the sandbox can pass for Outpost's own words. */
    private static String indented(String text) {
        return "  " + text.replace("\n", "\n  ");
    }
}
