package dev.outpost.mcp;

import static java.util.Objects.requireNonNullElse;

import dev.outpost.result.OutpostException;
import io.modelcontextprotocol.server.McpServerFeatures.SyncToolSpecification;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Declares the tools. The SDK checks each call's arguments against these schemas. */
final class ToolList {
    private static final Parameter RUN = new Parameter("run", "string", true, "The run's id or name.");
    private static final Parameter REPO =
            new Parameter("repo", "string", false, "The repository's path. It is needed only if there are several.");

    private record Parameter(String name, String type, boolean required, String description) {}

    private enum Effect {
        READS,
        CHANGES
    }

    private ToolList() {}

    static List<SyncToolSpecification> of(RunTools tools, boolean landing) {
        List<SyncToolSpecification> all = new ArrayList<>(List.of(
                tool(
                        "start_task",
                        "Hands a task to a coding agent in a sandbox, and returns the run at once. The repositories are: "
                                + tools.repositories(),
                        Effect.CHANGES,
                        tools::start,
                        new Parameter(
                                "brief",
                                "string",
                                true,
                                "All that the agent needs to know. Ask it to commit its work."),
                        REPO,
                        new Parameter(
                                "name",
                                "string",
                                false,
                                "A name for the run. The same name returns the same run, and starts no other."),
                        new Parameter(
                                "options",
                                "object",
                                false,
                                "Further keys of a job document, such as agent, model, verify, timeout or cost-budget. Default: the user's settings.")),
                tool(
                        "wait",
                        "Waits until a run has ended or the time is up, and returns it as it stands.",
                        Effect.READS,
                        tools::await,
                        RUN,
                        new Parameter("seconds", "integer", false, "How long to wait. Default: 50. At most 600.")),
                tool(
                        "list_runs",
                        "Lists the newest runs, also those that the user started.",
                        Effect.READS,
                        tools::list,
                        REPO,
                        new Parameter("limit", "integer", false, "Default: 20. At most 100.")),
                tool(
                        "show_run",
                        "Returns a run's status, commits, reply, cost and last check.",
                        Effect.READS,
                        tools::show,
                        RUN),
                tool(
                        "read_log",
                        "Returns what the agent said and did, as far as fits. The last line gives the cursor to go on from.",
                        Effect.READS,
                        tools::log,
                        RUN,
                        new Parameter("after", "integer", false, "A cursor. Default: the start.")),
                tool(
                        "diff",
                        "Returns a run's changes as a patch, as far as fits. The last line says how to get the rest.",
                        Effect.READS,
                        tools::diff,
                        RUN,
                        new Parameter("path", "string", false, "Only this file, or the files in this folder."),
                        new Parameter(
                                "only_last_step",
                                "boolean",
                                false,
                                "Only what changed since the run that this one resumes."),
                        new Parameter("offset", "integer", false, "How many characters to skip.")),
                tool(
                        "steer",
                        "Sends a message to an agent that is at work.",
                        Effect.CHANGES,
                        tools::steer,
                        RUN,
                        new Parameter("text", "string", true, "The message.")),
                tool(
                        "resume",
                        "Sends a run that has ended back to its agent, and returns the new run at once.",
                        Effect.CHANGES,
                        tools::resume,
                        RUN,
                        new Parameter(
                                "brief",
                                "string",
                                false,
                                "What to change. Without it, the agent carries on with its task.")),
                tool("cancel", "Stops a run. Its work so far is kept.", Effect.CHANGES, tools::cancel, RUN)));
        if (landing) {
            all.add(tool(
                    "land",
                    "Merges a run's work into the user's branch, if it passes its check and guards.",
                    Effect.CHANGES,
                    tools::land,
                    RUN));
        }
        return all;
    }

    private static SyncToolSpecification tool(
            String name, String description, Effect effect, Function<JsonNode, String> call, Parameter... parameters) {
        Map<String, Object> properties = new LinkedHashMap<>();
        Stream.of(parameters)
                .forEach(each ->
                        properties.put(each.name(), Map.of("type", each.type(), "description", each.description())));
        Map<String, Object> schema = Map.of(
                "type",
                "object",
                "additionalProperties",
                false,
                "properties",
                properties,
                "required",
                Stream.of(parameters)
                        .filter(Parameter::required)
                        .map(Parameter::name)
                        .toList());
        McpSchema.Tool tool = McpSchema.Tool.builder(name, schema)
                .description(description)
                .annotations(McpSchema.ToolAnnotations.builder()
                        .readOnlyHint(effect == Effect.READS)
                        .build())
                .build();
        return new SyncToolSpecification(tool, (exchange, request) -> {
            McpSchema.CallToolResult.Builder result = McpSchema.CallToolResult.builder();
            try {
                return result.addTextContent(
                                call.apply(Answers.JSON.valueToTree(requireNonNullElse(request.arguments(), Map.of()))))
                        .isError(false)
                        .build();
            } catch (OutpostException e) {
                return result.addTextContent(Answers.JSON
                                .createObjectNode()
                                .set("error", Answers.error(e))
                                .toString())
                        .isError(true)
                        .build();
            }
        });
    }
}
