package dev.outpost.server;

import dev.outpost.Outpost;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Result;
import dev.outpost.run.CallerAccess;
import dev.outpost.run.RunFilter;
import dev.outpost.run.Runs;
import io.javalin.http.Context;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** What a request may name: the repositories that the user chose, and their runs. */
record Visible(Outpost outpost, CallerAccess access) {
    Runs runs() {
        return outpost.runs();
    }

    /** The id of the run in the request's path. */
    String run(Context request) {
        String name = request.pathParam("run");
        return access.find(name)
                .map(Result::id)
                .orElseThrow(() -> new Refusal(
                        404,
                        ErrorCode.INVALID_INPUT,
                        "There is no run '" + name + "' in the repositories of this server.",
                        "Look for it in the list of runs."));
    }

    /** The one that the parameter {@code repo} names, or else all. */
    List<Path> repositories(Query query) {
        return query.text("repo").map(name -> List.of(access.repository(name))).orElse(access.repositories());
    }

    RunFilter filter(Query query) {
        return RunFilter.all()
                .withRepositories(repositories(query))
                .withSince(query.time("since").orElse(Instant.MIN));
    }
}
