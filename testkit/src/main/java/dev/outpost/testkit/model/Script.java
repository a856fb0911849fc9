package dev.outpost.testkit.model;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Hands out the steps of one agent, and those of the subagents that it starts. */
final class Script {
    private final List<Step> steps;
    /** Those of subagents and of other conversations, by the text of their tasks. */
    private final Map<String, Script> subagents = new LinkedHashMap<>();

    private int taken;

    Script(List<Step> steps) {
        if (steps.isEmpty() || steps.get(steps.size() - 1).callsTool()) {
            throw new IllegalArgumentException("End the script with Step.say or Step.fail, or the agent never stops.");
        }
        this.steps = steps;
        steps.stream()
                .filter(step -> step.action == Step.Action.DELEGATE)
                .forEach(step -> subagents.put(step.text, new Script(step.subagentScript)));
    }

    synchronized void add(String task, List<Step> steps) {
        subagents.put(task, new Script(steps));
    }

    /** The next step of the agent or subagent that sent the request. Its last step repeats. */
    synchronized Step next(JsonNode request) {
        Script sender = subagentThatSent(request).orElse(this);
        return sender.steps.get(Math.min(sender.taken++, sender.steps.size() - 1));
    }

    private Optional<Script> subagentThatSent(JsonNode request) {
        return subagents.entrySet().stream()
                .flatMap(subagent -> wasGiven(subagent.getKey(), request)
                        ? Stream.of(subagent.getValue())
                        : subagent.getValue().subagentThatSent(request).stream())
                .findFirst();
    }

    /** The task is in the parent's conversation too, but there it first appears in the model's own tool call. */
    private static boolean wasGiven(String task, JsonNode request) {
        return Stream.of("messages", "input", "contents")
                .flatMap(conversation -> request.path(conversation).valueStream())
                .filter(entry -> entry.toString().contains(task))
                .findFirst()
                .filter(entry -> !entry.path("role").asString("").matches("assistant|model")
                        && !entry.path("type").asString("").equals("function_call"))
                .isPresent();
    }
}
