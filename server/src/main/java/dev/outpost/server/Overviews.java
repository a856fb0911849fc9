package dev.outpost.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.job.Job;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.GroupResult;
import dev.outpost.result.OutpostException;
import dev.outpost.run.Spending;
import io.javalin.http.Context;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The requests about more than one run: repositories, spending, batches and speculations. */
record Overviews(Visible visible) {
    /** The rest of the settings names the user's files and variables. */
    private static final List<String> SHOWN_SETTINGS = List.of(
            "agent", "model", "sandbox", "verify", "review", "timeout", "retries", "cost-budget", "egress", "allow");

    void repositories(Context request) {
        ObjectNode answer = Replies.object();
        ArrayNode all = answer.putArray("repositories");
        for (Path root : visible.access().repositories()) {
            ObjectNode repository = all.addObject().put("path", root.toString());
            try {
                Job job = visible.access()
                        .job(Replies.object().put("repo", root.toString()).toString());
                repository.set("settings", ((ObjectNode) Replies.JSON.readTree(job.toJson())).retain(SHOWN_SETTINGS));
            } catch (OutpostException e) {
                repository.set("error", Replies.error(e));
            }
        }
        Replies.send(request, answer);
    }

    void usage(Context request) {
        ObjectNode answer = Replies.object();
        ArrayNode rows = answer.putArray("rows");
        for (Spending row : visible.runs().usage(visible.filter(Query.of(request, "repo", "since")))) {
            rows.addObject()
                    .put("day", row.day().toString())
                    .put("repository", row.repository().toString())
                    .put("agent", row.agent())
                    .put("runs", row.runs())
                    .put("unpricedTokens", row.unpricedTokens())
                    .set("usage", Replies.usage(row.usage()));
        }
        Replies.send(request, answer);
    }

    void groups(Context request) {
        List<Path> roots = visible.repositories(Query.of(request, "repo"));
        ObjectNode answer = Replies.object();
        ArrayNode all = answer.putArray("groups");
        for (GroupResult group : visible.outpost().groups().list()) {
            if (roots.contains(group.repository())) {
                ArrayNode verdicts = all.addObject()
                        .put("name", group.name())
                        .put("kind", group.isSpeculation() ? "speculation" : "batch")
                        .put("repository", group.repository().toString())
                        .put("status", Replies.name(group.status()))
                        .set("usage", Replies.usage(group.usage()))
                        .putArray("verdicts");
                group.members().forEach(member -> verdicts.add(Replies.name(member.verdict())));
            }
        }
        Replies.send(request, answer);
    }

    /** Its name is a parameter, since it may hold a slash. */
    void group(Context request) {
        Query query = Query.of(request, "name", "repo");
        String name = query.text("name").orElse("");
        Path root = visible.access().repository(query.text("repo").orElse(null));
        GroupResult group = visible.outpost()
                .groups()
                .in(root)
                .find(name)
                .filter(found -> found.repository().equals(root))
                .orElseThrow(() -> new Refusal(
                        404,
                        ErrorCode.INVALID_INPUT,
                        "There is no batch or speculation '" + name + "' in " + root + ".",
                        "Look for it in the list of groups."));
        request.contentType("application/json").result(group.toJson().getBytes(UTF_8));
    }
}
