package dev.outpost.server;

import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.run.DiffOptions;
import dev.outpost.run.FileChange;
import dev.outpost.run.RunChain;
import dev.outpost.run.RunFilter;
import dev.outpost.run.RunReport;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The requests that read runs. */
record RunQueries(Visible visible) {
    private static final long DEFAULT_PAGE = 50;
    private static final long LARGEST_PAGE = 500;

    void list(Context request) {
        Query query = Query.of(request, "repo", "since", "status", "attention", "search", "before", "limit");
        int limit = query.number("limit", 1, LARGEST_PAGE).orElse(DEFAULT_PAGE).intValue();
        List<Status> statuses = query.choices("status", List.of(Status.values()));
        RunFilter filter = visible.filter(query)
                .withBefore(query.time("before").orElse(Instant.MAX))
                .withLimit(limit + 1);
        filter = statuses.isEmpty() ? filter : filter.withStatuses(statuses);
        if (query.text("attention").isPresent()) {
            boolean wanted = query.flag("attention");
            filter = filter.withCondition(run -> run.needsAttention() == wanted);
        }
        filter = query.text("search")
                .map(RunQueries::mentions)
                .map(filter::withCondition)
                .orElse(filter);

        List<RunChain> chains = visible.runs().chains(filter);
        ObjectNode page = Replies.object();
        chains.stream().limit(limit).map(RunQueries::entry).forEach(page.putArray("runs")::add);
        if (chains.size() > limit) {
            page.put("next", chains.get(limit - 1).latest().startedAt().toString());
        }
        Replies.send(request, page);
    }

    private static Predicate<Result> mentions(String search) {
        List<String> words = List.of(search.toLowerCase(Locale.ROOT).strip().split("\\s+"));
        return run -> words.stream()
                .allMatch(String.join(
                                " ",
                                run.id(),
                                run.title(),
                                run.branch(),
                                run.name().orElse(""),
                                run.group().orElse(""),
                                run.label().orElse(""),
                                run.agent().orElse(""))
                        .toLowerCase(Locale.ROOT)::contains);
    }

    private static ObjectNode entry(RunChain chain) {
        return Replies.object()
                .put("title", chain.runs().get(0).title())
                .put("runs", chain.runs().size())
                .put("needsAttention", chain.latest().needsAttention())
                .put("durationMillis", chain.duration().toMillis())
                .set("usage", Replies.usage(chain.usage()))
                .set("run", Replies.run(chain.latest()).remove(List.of("text", "answer")));
    }

    void show(Context request) {
        RunReport report = visible.runs().report(visible.run(request));
        ObjectNode answer =
                Replies.object().set("run", Replies.run(report.run())).set("usage", Replies.usage(report.usage()));
        ArrayNode steps = answer.putArray("steps");
        for (RunReport.Step step : report.steps()) {
            ArrayNode checks = steps.addObject()
                    .put("id", step.run().id())
                    .put("brief", step.brief())
                    .putArray("checks");
            for (RunReport.Check check : step.checks()) {
                ObjectNode json = checks.addObject()
                        .put("command", check.command())
                        .put("commit", check.commit())
                        .put("startedAt", check.startedAt().toString())
                        .put("durationMillis", check.duration().toMillis())
                        .put("output", check.output());
                check.exitStatus().ifPresent(status -> json.put("exitStatus", status));
            }
        }
        Replies.send(request, answer);
    }

    /** The patch is whole before its first byte is sent, so that a failure cannot pass for its end. */
    void diff(Context request) throws IOException {
        DiffOptions options = DiffOptions.defaults().withScope(scope(request));
        String run = visible.run(request);
        Path file = Files.createTempFile("outpost-", ".patch");
        try {
            try (OutputStream patch = Files.newOutputStream(file)) {
                visible.runs().diff(run, options, patch);
            }
            request.contentType("text/plain; charset=utf-8").result(Files.newInputStream(file));
        } finally {
            Files.delete(file);
        }
    }

    void changes(Context request) {
        ObjectNode answer = Replies.object();
        ArrayNode files = answer.putArray("files");
        for (FileChange change : visible.runs().changes(visible.run(request), scope(request))) {
            ObjectNode file = files.addObject()
                    .put("path", change.path())
                    .put("kind", Replies.name(change.kind()))
                    .put("binary", change.isBinary())
                    .put("insertions", change.insertions())
                    .put("deletions", change.deletions());
            change.previousPath().ifPresent(path -> file.put("previousPath", path));
            change.newMode().ifPresent(mode -> file.put("newMode", mode));
            change.hunks().ifPresent(hunks -> file.put("hunks", hunks));
        }
        Replies.send(request, answer);
    }

    private static DiffOptions.Scope scope(Context request) {
        return Query.of(request, "scope").choices("scope", List.of(DiffOptions.Scope.values())).stream()
                .findFirst()
                .orElse(DiffOptions.Scope.WORK);
    }
}
