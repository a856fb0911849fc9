package dev.outpost.agent.acp;

import dev.outpost.agent.driver.Turn;
import dev.outpost.event.Event;
import dev.outpost.io.Json;
import dev.outpost.io.Scripts;
import dev.outpost.result.Usage;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Over OpenCode's protocol a prompt's usage is that of its last model call. Its database has all of them. */
final class OpenCodeDialect implements Dialect {
    private static final String USAGE = Scripts.load(OpenCodeDialect.class, "opencode-usage.sh");

    private final Turn turn;
    private final Optional<String> model;

    OpenCodeDialect(Turn turn, Optional<String> model) {
        this.turn = turn;
        this.model = model;
    }

    @Override
    public Optional<String> model() {
        return model;
    }

    @Override
    public void answered(Reply reply) {
        count(reply, reply::finish);
    }

    @Override
    public void failed(Reply reply, Runnable report) {
        count(reply, report);
    }

    private void count(Reply reply, Runnable then) {
        reply.inspect(Duration.ZERO, USAGE, List.of(reply.session()), output -> {
            // The output is an array of one row.
            Optional<JsonNode> row = Json.parseObject(output.replaceAll("[\\[\\]\\s]", ""));
            turn.emit(row.filter(sums -> sums.path("input").isNumber())
                    .<Event>map(sums -> new Event.UsageReported(turn.ownShare(
                            Usage.of(
                                    sums.path("input").asLong(0),
                                    sums.path("cached").asLong(0),
                                    sums.path("output").asLong(0)),
                            Usage.NONE)))
                    .orElseGet(() -> new Event.Notice(
                            "OpenCode's database could not be read, so the usage counts only the last model call.")));
            then.run();
        });
    }
}
