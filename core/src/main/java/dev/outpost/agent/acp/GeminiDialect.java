package dev.outpost.agent.acp;

import dev.outpost.agent.adapter.BackgroundMessages;
import dev.outpost.agent.driver.Turn;
import dev.outpost.io.Json;
import dev.outpost.io.Scripts;
import dev.outpost.result.Usage;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * In Gemini CLI a cut, empty or blocked answer ends the turn like any other. Only a whole one is followed by its usage. Of a
 * command in the background it tells only the process id, and only its journals have the tokens of subagents.
 */
final class GeminiDialect implements Dialect {
    private static final String RUNNING = Scripts.load(GeminiDialect.class, "running.sh");
    private static final String SUBAGENTS = Scripts.load(GeminiDialect.class, "gemini-subagents.sh");
    private static final Pattern IN_BACKGROUND =
            Pattern.compile("Command (?:moved to background \\(|is running in background\\. )PID: (\\d+)");

    private final Turn turn;
    /** The commands in the background, by their process ids. */
    private final Map<String, String> commands = new LinkedHashMap<>();

    /** The id of the first call that started a subagent whose tokens are not counted yet, or empty text. */
    private String delegation = "";

    private boolean counted;

    GeminiDialect(Turn turn) {
        this.turn = turn;
    }

    @Override
    public Optional<String> retryIn(JsonNode update) {
        if (Updates.kind(update).equals("usage_update")) {
            counted = true;
        } else if (Updates.kind(update).matches("tool_call|agent_(message|thought)_chunk")) {
            counted = false;
        }
        if (delegation.isEmpty()
                && Updates.kind(update).equals("tool_call")
                && update.path("title").asString("").startsWith("Delegating to agent")) {
            delegation = update.path("toolCallId").asString("");
        }
        Matcher background = IN_BACKGROUND.matcher(Updates.output(update));
        if (update.path("kind").asString("").equals("execute") && background.lookingAt()) {
            commands.put(background.group(1), update.path("title").asString("a command"));
        }
        return update.at("/_meta/retry").asBoolean(false)
                ? Optional.of("the answer was interrupted")
                : Optional.empty();
    }

    @Override
    public void answered(Reply reply) {
        countSubagents(reply, () -> {
            if (commands.isEmpty() || !counted) {
                reply.finish();
            } else {
                look(reply, false);
            }
        });
    }

    @Override
    public void failed(Reply reply, Runnable report) {
        countSubagents(reply, report);
    }

    private void countSubagents(Reply reply, Runnable then) {
        if (delegation.isEmpty()) {
            then.run();
            return;
        }
        reply.inspect(Duration.ZERO, SUBAGENTS, List.of(reply.session(), delegation), output -> {
            delegation = "";
            String since = output.lines().findFirst().orElse("");
            reply.alsoSpent(output.lines()
                    .flatMap(line -> Json.parseObject(line).stream())
                    .filter(message -> message.path("timestamp").asString("").compareTo(since) >= 0)
                    .map(message -> usage(message.path("tokens")))
                    .reduce(Usage.NONE, Usage::plus));
            then.run();
        });
    }

    /** The journal counts cached tokens inside the input, and thoughts beside the output. */
    private static Usage usage(JsonNode tokens) {
        long cached = tokens.path("cached").asLong(0);
        return Usage.of(
                Math.max(0, tokens.path("input").asLong(0) - cached),
                cached,
                tokens.path("output").asLong(0) + tokens.path("thoughts").asLong(0));
    }

    private void look(Reply reply, boolean waited) {
        reply.inspect(waited ? Reply.POLL : Duration.ZERO, RUNNING, List.copyOf(commands.keySet()), output -> {
            commands.keySet().retainAll(output.lines().toList());
            if (!commands.isEmpty()) {
                // The answer to the next prompt must bring its own usage.
                counted = false;
                turn.waitsFor(List.copyOf(commands.values()));
                look(reply, true);
            } else if (waited) {
                reply.prompt(BackgroundMessages.ENDED);
            } else {
                reply.finish();
            }
        });
    }

    @Override
    public Optional<AcpError> hiddenError(String answer) {
        return counted
                ? Optional.empty()
                : Optional.of(new AcpError(0, "the model's last answer was cut off, empty or blocked"));
    }
}
