package dev.outpost.agent.claude;

import dev.outpost.agent.driver.Turn;
import dev.outpost.result.Usage;
import java.util.HashSet;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Adds up Claude Code's tokens. Its messages carry provisional counts, and its results the exact ones. */
final class ClaudeUsage {
    private final Turn turn;
    private final Set<String> counted = new HashSet<>();
    private Usage running = Usage.NONE;
    private Usage ofResults = Usage.NONE;

    ClaudeUsage(Turn turn) {
        this.turn = turn;
    }

    /** The total so far. A message arrives once for each of its blocks, and counts once. */
    Usage add(JsonNode message) {
        if (counted.add(message.path("id").asString(""))) {
            running = running.plus(counts(message.path("usage")));
        }
        return running;
    }

    /** Reads {@code modelUsage}, which like the cost covers subagents, every model, and the whole conversation. */
    Usage exact(JsonNode result) {
        ofResults = ofResults.plus(counts(result.path("usage")));
        JsonNode models = result.path("modelUsage");
        Usage total = Usage.NONE;
        for (JsonNode model : models) {
            total = total.plus(Usage.of(
                    model.path("inputTokens").asLong(0)
                            + model.path("cacheCreationInputTokens").asLong(0),
                    model.path("cacheReadInputTokens").asLong(0),
                    model.path("outputTokens").asLong(0)));
        }
        JsonNode cost = result.path("total_cost_usd");
        Usage known = ofResults.withCostUsd(
                cost.asDouble(0) * ofResults.total() / Math.max(1, Math.max(total.total(), ofResults.total())));
        if (!models.isEmpty()) {
            running = turn.ownShare(cost.isNumber() ? total.withCostUsd(cost.asDouble(0)) : total, known);
        }
        if (running.total() < ofResults.total()) {
            // The conversation's totals lack an earlier turn that was killed.
            running = known;
        }
        return running;
    }

    private static Usage counts(JsonNode usage) {
        return Usage.of(
                usage.path("input_tokens").asLong(0)
                        + usage.path("cache_creation_input_tokens").asLong(0),
                usage.path("cache_read_input_tokens").asLong(0),
                usage.path("output_tokens").asLong(0));
    }
}
