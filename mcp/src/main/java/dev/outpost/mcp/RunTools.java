package dev.outpost.mcp;

import dev.outpost.Outpost;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.CallerAccess;
import dev.outpost.run.Delivery;
import dev.outpost.run.DiffOptions;
import dev.outpost.run.FileChange;
import dev.outpost.run.RunFilter;
import dev.outpost.run.Runs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What each tool does with its arguments. */
final class RunTools {
    private final Outpost outpost;
    private final CallerAccess access;
    private final Runs runs;
    private final Object landing = new Object();
    private boolean finished;

    RunTools(Outpost outpost, CallerAccess access) {
        this.outpost = outpost;
        this.access = access;
        runs = outpost.runs();
    }

    List<Path> repositories() {
        return access.repositories();
    }

    String start(JsonNode arguments) {
        ObjectNode job = arguments.path("options") instanceof ObjectNode options
                ? options.deepCopy()
                : Answers.JSON.createObjectNode();
        Stream.of("brief", "repo", "name").filter(arguments::has).forEach(key -> job.set(key, arguments.get(key)));
        return detach(job);
    }

    String resume(JsonNode arguments) {
        ObjectNode job = Answers.JSON.createObjectNode().put("resume", id(arguments));
        arguments.optional("brief").ifPresent(brief -> job.set("brief", brief));
        return detach(job);
    }

    private String detach(ObjectNode job) {
        if (!job.path("review").asBoolean(true)) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT, "An assistant's runs are always held for review.", "Leave out 'review'.");
        }
        return Answers.run(runs.get(
                        outpost.detach(access.job(job.put("review", true).toString()))
                                .id()))
                .toString();
    }

    /** A run that has failed is an answer, and no failure of the wait. */
    String await(JsonNode arguments) {
        String id = id(arguments);
        Duration limit = Duration.ofSeconds(number(arguments, "seconds", 50, 0, 600));
        try {
            return describe(runs.join(id).await(limit).map(Result::id).orElse(id));
        } catch (OutpostException e) {
            return describe(e.result().orElseThrow(() -> e).id());
        }
    }

    String show(JsonNode arguments) {
        return describe(id(arguments));
    }

    private String describe(String id) {
        return Answers.report(runs.report(id));
    }

    String list(JsonNode arguments) {
        List<Path> roots = arguments
                .optional("repo")
                .map(name -> List.of(access.repository(name.asString())))
                .orElse(access.repositories());
        return Answers.list(runs.chains(
                RunFilter.all().withRepositories(roots).withLimit((int) number(arguments, "limit", 20, 1, 100))));
    }

    String log(JsonNode arguments) {
        String id = id(arguments);
        long after = number(arguments, "after", 0, 0, Long.MAX_VALUE);
        return Answers.log(after, listener -> runs.log(id, after, listener));
    }

    String diff(JsonNode arguments) {
        String path = arguments.path("path").asString("").replaceFirst("/$", "");
        List<FileChange> files = runs
                .changes(
                        id(arguments),
                        arguments.path("only_last_step").asBoolean(false)
                                ? DiffOptions.Scope.STEP
                                : DiffOptions.Scope.WORK)
                .stream()
                .filter(file -> path.isEmpty() || (file.path() + "/").startsWith(path + "/"))
                .toList();
        return Answers.patch(files, (int) number(arguments, "offset", 0, 0, Integer.MAX_VALUE));
    }

    String steer(JsonNode arguments) {
        return runs.steer(id(arguments), arguments.path("text").asString()) == Delivery.LIVE
                ? "The agent has the message."
                : "The agent gets the message at its next turn.";
    }

    String cancel(JsonNode arguments) {
        return Answers.run(runs.cancel(id(arguments))).toString();
    }

    String land(JsonNode arguments) {
        synchronized (landing) {
            if (finished) {
                throw new OutpostException(ErrorCode.INTERRUPTED, "The server is stopping.", "Start it again.");
            }
            return Answers.run(runs.land(id(arguments))).toString();
        }
    }

    /** Waits for a landing that is under way, and lets no other begin. */
    void finish() {
        synchronized (landing) {
            finished = true;
        }
    }

    private String id(JsonNode arguments) {
        String name = arguments.path("run").asString();
        return access.find(name)
                .map(Result::id)
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        "There is no run '" + name + "' in the repositories of this server.",
                        "Look for it with list_runs."));
    }

    private static long number(JsonNode arguments, String name, long fallback, long least, long most) {
        long number = arguments.has(name) ? arguments.path(name).asLong(-1) : fallback;
        if (number < least || number > most) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "'" + name + "' is out of range.",
                    "Give one from " + least + " to " + most + ".");
        }
        return number;
    }
}
