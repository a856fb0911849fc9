package dev.outpost.agent.acp;

import dev.outpost.agent.driver.Turn;
import dev.outpost.event.Event;
import dev.outpost.io.Json;
import dev.outpost.io.Scripts;
import dev.outpost.result.Usage;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * Over Kimi Code's protocol a failed turn looks like a finished one, and has no usage. Background tasks, and the replies that
 * it gives when they end, do not show at all. Its journal has all of these.
 */
final class KimiDialect implements Dialect {
    private static final String TASKS = Scripts.load(KimiDialect.class, "kimi-tasks.sh");
    private static final AcpError UNKNOWN = new AcpError(0, "its journal does not say that the turn was completed");

    private final Turn turn;
    private final Optional<String> model;
    private Optional<AcpError> error = Optional.of(UNKNOWN);
    private boolean cut;
    private boolean hadTasks;
    private String lastText = "";
    private Usage total = Usage.NONE;
    private Usage beforeLastTurn = Usage.NONE;

    KimiDialect(Turn turn, Optional<String> model) {
        this.turn = turn;
        this.model = model;
    }

    @Override
    public Optional<String> model() {
        return model;
    }

    @Override
    public void answered(Reply reply) {
        look(reply, Duration.ZERO, "");
    }

    private void look(Reply reply, Duration pause, String before) {
        reply.inspect(pause, TASKS, List.of(reply.session()), journal -> {
            KimiTasks tasks = KimiTasks.read(journal);
            hadTasks = tasks.any();
            turn.waitsFor(tasks.replying() ? List.of() : tasks.running());
            // The reply to a task's end starts a moment after that end, so the journal must also have come to rest.
            if (!tasks.any() || (tasks.running().isEmpty() && !tasks.replying() && journal.equals(before))) {
                reply.finish();
            } else {
                look(reply, Reply.POLL, journal);
            }
        });
    }

    @Override
    public boolean judgesAtExit() {
        return true;
    }

    @Override
    public void other(String line, String session) {
        int start = line.indexOf(":{");
        String file = line.substring(0, Math.max(0, start));
        if (file.contains("/" + session + "/agents/")) {
            Json.parseObject(line.substring(start + 1))
                    .ifPresent(entry -> read(entry, file.endsWith("/main/wire.jsonl")));
        }
    }

    private void read(JsonNode entry, boolean main) {
        String type = entry.path("type").asString("");
        if (type.equals("usage.record")) {
            JsonNode usage = entry.path("usage");
            total = total.plus(Usage.of(
                    usage.path("inputOther").asLong(0)
                            + usage.path("inputCacheCreation").asLong(0),
                    usage.path("inputCacheRead").asLong(0),
                    usage.path("output").asLong(0)));
        } else if (main && type.equals("agent.turn.started")) {
            error = Optional.of(UNKNOWN);
            cut = false;
            beforeLastTurn = total;
        } else if (main && type.equals("agent.message.appended")) {
            cut = entry.at("/message/meta/finish/finishReason").isNull();
            lastText = entry.at("/message/message/content")
                    .valueStream()
                    .map(part -> part.path("text").asString(""))
                    .collect(Collectors.joining());
        } else if (main && type.equals("turn.ended")) {
            error = entry.path("reason").asString("").equals("completed")
                    ? Optional.of(new AcpError(0, "the model's last answer was cut off"))
                            .filter(any -> cut)
                    : Optional.of(new AcpError(
                            entry.at("/error/details/statusCode").asInt(0),
                            entry.at("/error/message").asString("")));
        }
    }

    @Override
    public Optional<AcpError> hiddenError(String answer) {
        if (hadTasks && !lastText.isBlank() && !lastText.equals(answer)) {
            turn.emit(new Event.Text(lastText));
            turn.answer(lastText);
        }
        turn.emit(new Event.UsageReported(turn.ownShare(total, total.minus(beforeLastTurn))));
        return error;
    }
}
