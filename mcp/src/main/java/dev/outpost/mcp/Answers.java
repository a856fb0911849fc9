package dev.outpost.mcp;

import dev.outpost.event.Event;
import dev.outpost.result.Failure;
import dev.outpost.result.Result;
import dev.outpost.run.FileChange;
import dev.outpost.run.RunChain;
import dev.outpost.run.RunReport;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Words the tools' results. None has more than {@link #MOST} characters, since each goes into a model's context. */
final class Answers {
    static final JsonMapper JSON = JsonMapper.shared();
    static final int MOST = 40_000;

    /** Leaves room for the last line. */
    private static final int PAGE = MOST - 200;

    private static final int LONGEST_TEXT = 6000;

    private static final int LONGEST_LINE = 200;
    private static final int MOST_ITEMS = 20;

    private Answers() {}

    static ObjectNode run(Result run) {
        ObjectNode json = ((ObjectNode) JSON.readTree(run.toJson()))
                .remove(List.of("commits", "text", "answer", "notes", "error", "verify"));
        run.error().ifPresent(error -> json.set("error", error(error)));
        return json;
    }

    static String report(RunReport report) {
        Result run = report.run();
        ObjectNode json = run(run).put("reply", start(run.answer().orElse(run.text()), LONGEST_TEXT))
                .put("commitCount", run.commits().size());
        run.commits().stream()
                .limit(MOST_ITEMS)
                .map(commit -> start(commit.subject(), LONGEST_LINE))
                .forEach(json.putArray("commits")::add);
        run.notes().stream()
                .limit(MOST_ITEMS)
                .map(note -> start(note, 2 * LONGEST_LINE))
                .forEach(json.putArray("notes")::add);
        report.steps().stream()
                .flatMap(step -> step.checks().stream())
                .reduce((earlier, later) -> later)
                .ifPresent(check -> json.putObject("lastCheck")
                        .put("command", start(check.command(), LONGEST_LINE))
                        .put("passed", check.passed())
                        .put(
                                "output",
                                check.output()
                                        .substring(Math.max(0, check.output().length() - LONGEST_TEXT))));
        return start(json.toString(), PAGE);
    }

    static ObjectNode error(Failure failure) {
        return JSON.createObjectNode()
                .put("code", name(failure.code()))
                .put("message", start(failure.message(), LONGEST_TEXT / 2))
                .put("remedy", start(failure.advice().forCommandLine(), LONGEST_TEXT / 2));
    }

    static String list(List<RunChain> chains) {
        return chains.isEmpty()
                ? "There are no runs."
                : start(
                        chains.stream()
                                .map(chain -> JSON.createObjectNode()
                                        .put("id", chain.latest().id())
                                        .put("status", name(chain.latest().status()))
                                        .put("title", chain.runs().get(0).title())
                                        .put(
                                                "repository",
                                                chain.latest().repository().toString())
                                        .put(
                                                "startedAt",
                                                chain.latest().startedAt().toString())
                                        .toString())
                                .collect(Collectors.joining("\n")),
                        PAGE);
    }

    static String log(long after, Consumer<Consumer<Event>> log) {
        StringBuilder page = new StringBuilder();
        AtomicLong cursor = new AtomicLong(after);
        AtomicBoolean full = new AtomicBoolean();
        log.accept(event -> {
            String line = full.get()
                    ? ""
                    : line(event)
                            .map(text -> start(text, LONGEST_TEXT).replace("\n", "\n  ") + "\n")
                            .orElse("");
            full.set(full.get() || page.length() + line.length() > PAGE);
            if (!full.get()) {
                page.append(line);
                cursor.set(event.cursor());
            }
        });
        return page + (full.get() ? "There is more." : "That is all so far.") + " To go on: after=" + cursor;
    }

    private static Optional<String> line(Event event) {
        if (event instanceof Event.RunEnded ended) {
            return Optional.of("ended: " + name(ended.result().status()));
        }
        if (event instanceof Event.ToolFinished tool) {
            return Optional.of("tool failed").filter(line -> tool.failed());
        }
        JsonNode json = JSON.readTree(event.toJson());
        return json.optional("text")
                .or(() -> json.optional("phase"))
                .map(text -> json.path("type").asString()
                        + json.optional("name")
                                .map(name -> " " + name.asString())
                                .orElse("") + ": " + text.asString());
    }

    static String patch(List<FileChange> files, int offset) {
        StringBuilder whole = new StringBuilder();
        for (FileChange file : files) {
            whole.append(name(file.kind()))
                    .append(' ')
                    .append(JSON.writeValueAsString(file.path()))
                    .append(file.previousPath()
                            .map(path -> " from " + JSON.writeValueAsString(path))
                            .orElse(""))
                    .append(file.newMode()
                            .filter(mode -> !mode.equals("100644"))
                            .map(mode -> ", mode " + mode)
                            .orElse(""))
                    .append(file.isBinary() ? ", binary\n" : ", +" + file.insertions() + " -" + file.deletions() + "\n")
                    .append(file.hunks().orElse("(too large to show)\n"));
        }
        int from = Math.min(offset, whole.length());
        int to = boundary(whole, Math.min(whole.length(), from + PAGE));
        return files.isEmpty()
                ? "There are no changes."
                : whole.substring(from, to)
                        + (to < whole.length()
                                ? "\nThere are " + (whole.length() - to) + " more characters. To go on: offset=" + to
                                : "");
    }

    private static String start(String text, int length) {
        return text.length() <= length ? text : text.substring(0, boundary(text, length)) + " [...]";
    }

    /** No cut goes through a character. */
    private static int boundary(CharSequence text, int at) {
        return at < text.length() && Character.isLowSurrogate(text.charAt(at)) ? at - 1 : at;
    }

    private static String name(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
