package dev.outpost.forge;

import dev.outpost.io.Json;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** GitLab, which calls them merge requests. */
record GitLabForge(ForgeApi api, String path) implements Forge {
    @Override
    public Optional<PullRequest> find(String branch) {
        return api.get(project() + "/merge_requests?state=opened&per_page=100&source_branch="
                        + ForgeApi.encoded(branch))
                .valueStream()
                .filter(request -> request.path("source_project_id").equals(request.path("target_project_id")))
                .findFirst()
                .map(GitLabForge::read);
    }

    @Override
    public PullRequest open(String branch, String base, String title, String text) {
        return read(api.call(
                "POST",
                project() + "/merge_requests",
                Json.object()
                        .put("source_branch", branch)
                        .put("target_branch", base)
                        .put("title", title)
                        .put("description", text)));
    }

    @Override
    public void rewrite(PullRequest request, String text) {
        api.call(
                "PUT",
                project() + "/merge_requests/" + request.number(),
                Json.object().put("description", text));
    }

    @Override
    public String defaultBranch() {
        return api.get(project()).path("default_branch").asString("");
    }

    private String project() {
        return "projects/" + ForgeApi.encoded(path);
    }

    private static PullRequest read(JsonNode request) {
        return new PullRequest(
                request.path("iid").asLong(0),
                request.path("web_url").asString(""),
                request.path("description").asString(""));
    }
}
