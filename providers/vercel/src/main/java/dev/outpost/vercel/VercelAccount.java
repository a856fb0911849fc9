package dev.outpost.vercel;

import dev.outpost.hosted.Account;
import dev.outpost.hosted.Connection;
import dev.outpost.hosted.Hosted;
import dev.outpost.hosted.Machine;
import dev.outpost.hosted.Reply;
import dev.outpost.hosted.Service;
import dev.outpost.hosted.Waits;
import dev.outpost.provider.Host;
import dev.outpost.provider.Locator;
import dev.outpost.provider.ProviderTable;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A Vercel project's sandboxes. */
final class VercelAccount implements Account {
    static final String TITLE = "Vercel";

    private static final Duration START_LIMIT = Duration.ofMinutes(5);

    private final VercelToken credentials;
    private final Service service;
    private final String url;
    private final String team;
    private final String project;
    private final Duration window;
    private final ObjectNode wanted;

    VercelAccount(Host host, Locator locator, Connection connection, ProviderTable table) {

        team = locator.details().getOrDefault("team", "");
        project = locator.details().getOrDefault("project", "");
        Optional<VercelToken> token = VercelToken.find(host, team, project);
        if (token.isEmpty() || team.isEmpty() || project.isEmpty()) {
            throw new OutpostException(
                    ErrorCode.CREDENTIAL_MISSING,
                    "Vercel needs "
                            + (token.isEmpty()
                                    ? "VERCEL_TOKEN"
                                    : team.isEmpty() ? "VERCEL_TEAM_ID" : "VERCEL_PROJECT_ID")
                            + ", which is not set.",
                    "Set VERCEL_TOKEN, VERCEL_TEAM_ID and VERCEL_PROJECT_ID, or VERCEL_OIDC_TOKEN alone.");
        }
        credentials = token.get();
        service = new Service(TITLE, host, credentials, Map.of(), connection.patience(), (address, reply) -> false);
        url = connection.apiUrl().orElseThrow();
        window = connection.window();
        wanted = requestFields(table);
    }

    /** The fields of a create request that the user chose. */
    private static ObjectNode requestFields(ProviderTable table) {
        ObjectNode fields = Service.object();
        table.text("image").ifPresent(image -> fields.put("image", image));
        table.text("snapshot")
                .ifPresent(
                        id -> fields.putObject("source").put("type", "snapshot").put("snapshotId", id));
        table.integer("cpus").ifPresent(cpus -> fields.putObject("resources").put("vcpus", cpus));
        table.text("region").ifPresent(region -> fields.put("region", region));
        return fields;
    }

    /** The team and the project, from their variables or else from the claims of an OIDC token. */
    static Map<String, String> scope(Host host) {
        JsonNode claims = VercelToken.claims(host);
        return Map.of(
                "team",
                        host.variable("VERCEL_TEAM_ID")
                                .orElse(claims.path("owner_id").asString(""))
                                .strip(),
                "project",
                        host.variable("VERCEL_PROJECT_ID")
                                .orElse(claims.path("project_id").asString(""))
                                .strip());
    }

    @Override
    public Service service() {
        return service;
    }

    /** The path may have a query. */
    String url(String path) {
        return url + path + (path.contains("?") ? "&" : "?") + "teamId=" + Service.encode(team);
    }

    @Override
    public Reply create(SandboxSpec spec, Instant deadline) {
        credentials.requireUntil(deadline);
        String name = spec.locator().name();
        long first = Math.min(
                window.toMillis(), Duration.between(Instant.now(), deadline).toMillis());
        // A persistent sandbox would leave a snapshot, which is billed.
        ObjectNode body = wanted.deepCopy()
                .put("projectId", project)
                .put("name", name)
                .put("persistent", false)
                .put("timeout", Math.max(1000, first));
        body.set("tags", Hosted.tags(name, deadline)).putArray("ports");
        spec.allowed().ifPresent(allowed -> body.set("networkPolicy", VercelPolicy.of(allowed)));
        return service.once(Service.Call.post(url("/v3/sandboxes"), body));
    }

    private Optional<JsonNode> describe(String name) {
        Reply reply = service.send(Service.Call.get(sandboxUrl(name)));
        return reply.gone() ? Optional.empty() : Optional.of(service.require("describe " + name, reply));
    }

    @Override
    public boolean exists(String name) {
        return describe(name).isPresent();
    }

    @Override
    public Machine awaitCreated(SandboxSpec spec) {
        String name = spec.locator().name();
        Instant limit = Instant.now().plus(START_LIMIT);
        for (int attempt = 0; ; attempt++) {
            JsonNode found = describe(name).orElse(Service.JSON.missingNode());
            String status = found.at("/session/status").asString("missing");
            if (status.equals("running")) {
                spec.allowed()
                        .ifPresent(allowed -> VercelPolicy.confirm(
                                allowed,
                                found.path("session").has("networkPolicy")
                                        ? found.at("/session/networkPolicy")
                                        : found.at("/sandbox/networkPolicy")));
                return new VercelMachine(this, name, found.path("session"));
            }
            if (!status.equals("pending") || Instant.now().isAfter(limit)) {
                throw new OutpostException(
                        ErrorCode.PROVIDER_UNAVAILABLE,
                        "The Vercel sandbox " + name + " did not start: it is " + status + ".",
                        "Check its image, and try again.");
            }
            Waits.sleep(Waits.backoff(attempt));
        }
    }

    /** A session that has stopped took its disk with it. */
    @Override
    public Optional<Found> find(String name) {
        return describe(name)
                .filter(found -> found.at("/session/status").asString("").matches("running|pending"))
                .map(found -> new Found(
                        new VercelMachine(this, name, found.path("session")),
                        Hosted.deadline(found.at("/sandbox/tags"))));
    }

    @Override
    public void delete(String name) {
        Reply reply = service.send(Service.Call.of("DELETE", sandboxUrl(name)));
        if (reply.status() != 404) {
            service.require("delete " + name, reply);
        }
    }

    @Override
    public List<String> list() {
        List<String> names = new ArrayList<>();
        String cursor = "";
        do {
            String path = "/v2/sandboxes?project=" + Service.encode(project) + "&tags="
                    + Service.encode(Hosted.OWNER_TAG + ":" + Hosted.OWNER)
                    + (cursor.isEmpty() ? "" : "&cursor=" + Service.encode(cursor));
            JsonNode page = service.require("list its sandboxes", service.send(Service.Call.get(url(path))));
            page.path("sandboxes")
                    .forEach(sandbox -> names.add(sandbox.path("name").asString("")));
            cursor = page.at("/pagination/next").asString("");
        } while (!cursor.isEmpty() && names.size() < 10_000);
        return names;
    }

    private String sandboxUrl(String name) {
        return url("/v2/sandboxes/" + Service.encode(name) + "?projectId=" + Service.encode(project));
    }
}
