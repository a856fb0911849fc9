package dev.outpost.forge;

import dev.outpost.io.Json;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** GitHub, and Gitea, whose API follows it. */
record PullsForge(ForgeApi api, String path) implements Forge {
    /** GitHub filters by the branch. Gitea ignores that, and lists them all, page by page. */
    @Override
    public Optional<PullRequest> find(String branch) {
        String query =
                "/pulls?state=open&head=" + ForgeApi.encoded(path.split("/", 2)[0] + ":" + branch) + "&limit=50&page=";
        return Stream.iterate(1, page -> page + 1)
                .limit(1000)
                .map(page -> api.get(repository() + query + page))
                .takeWhile(page -> page.isArray() && !page.isEmpty())
                .flatMap(JsonNode::valueStream)
                .filter(pull -> pull.at("/head/ref").asString("").equals(branch)
                        && pull.at("/head/repo/id").equals(pull.at("/base/repo/id")))
                .findFirst()
                .map(PullsForge::read);
    }

    @Override
    public PullRequest open(String branch, String base, String title, String text) {
        return read(api.call(
                "POST",
                repository() + "/pulls",
                Json.object()
                        .put("head", branch)
                        .put("base", base)
                        .put("title", title)
                        .put("body", text)));
    }

    @Override
    public void rewrite(PullRequest request, String text) {
        api.call(
                "PATCH",
                repository() + "/pulls/" + request.number(),
                Json.object().put("body", text));
    }

    @Override
    public String defaultBranch() {
        return api.get(repository()).path("default_branch").asString("");
    }

    private String repository() {
        return "repos/" + ForgeApi.encoded(path).replace("%2F", "/");
    }

    private static PullRequest read(JsonNode pull) {
        return new PullRequest(
                pull.path("number").asLong(0),
                pull.path("html_url").asString(""),
                pull.path("body").asString(""));
    }
}
