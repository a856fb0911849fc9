package dev.outpost.support.cloud;

import static dev.outpost.support.cloud.Fields.require;

import dev.outpost.support.Lab;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * Daytona's control API under {@code /api}, and each sandbox's toolbox under {@code /toolbox/{id}}. It imitates the
 * v0 platform's public server, which reports a list of domains back and leaves the network open.
 */
public final class DaytonaStandIn extends CloudStandIn {
    /** Answers a request that is about one sandbox. The route's own groups start at 2. */
    interface SandboxAction {
        void answer(Exchange exchange, DaytonaSandbox sandbox) throws IOException, InterruptedException;
    }

    private static final int PAGE = 2;
    private static final String[] CREATE_FIELDS = """
            name snapshot user env labels public target cpu memory disk buildInfo autoStopInterval autoDeleteInterval
            autoArchiveInterval autoPauseInterval ttlMinutes networkBlockAll networkAllowList domainAllowList\
            """.split("\\s");

    private final String defaultImage = Lab.image();

    /** Destroyed ones stay, so that a place in this list can be a cursor. */
    private final List<DaytonaSandbox> all = new CopyOnWriteArrayList<>();

    private DaytonaStandIn() {}

    public static DaytonaStandIn start() {
        DaytonaStandIn standIn = new DaytonaStandIn();
        standIn.controlRoutes();
        DaytonaProcesses.routes(standIn);
        DaytonaFiles.routes(standIn);
        DaytonaTerminals.routes(standIn);
        standIn.listen();
        standIn.background.execute(standIn::watchLifetimes);
        return standIn;
    }

    /** Adds the route for terminals that only the hosted service has, and that the SDK uses. */
    public void offerOneStepTerminals() {
        DaytonaTerminals.oneStepRoute(this);
    }

    @Override
    public URI url() {
        return origin().resolve("/api");
    }

    @Override
    public Map<String, String> environment() {
        return Map.of("DAYTONA_API_KEY", TOKEN, "DAYTONA_API_URL", url().toString());
    }

    @Override
    public List<String> sandboxes() {
        return all.stream()
                .filter(DaytonaSandbox::exists)
                .map(sandbox -> sandbox.name)
                .toList();
    }

    @Override
    public void expire(String name) {
        find(name).destroy().join();
    }

    @Override
    void authorize(Exchange exchange) {
        if (!exchange.hasToken()) {
            throw new Refusal(401, "unauthorized", "Invalid credentials");
        }
    }

    @Override
    Object errorBody(Refusal refusal) {
        return Map.of(
                "statusCode", refusal.status,
                "message", String.valueOf(refusal.getMessage()),
                "code", refusal.code.toUpperCase(Locale.ROOT),
                "timestamp", Instant.now().toString());
    }

    @Override
    String retryHeader(Exchange exchange) {
        return exchange.line().equals("POST /api/sandbox") ? "Retry-After-sandbox-create" : "Retry-After-authenticated";
    }

    /** Adds a route of the toolbox, which only a started sandbox has. Using it counts as activity. */
    void toolbox(String method, String path, SandboxAction action) {
        route(method + " /toolbox/([0-9a-f-]{36})" + path, exchange -> {
            DaytonaSandbox sandbox = find(exchange.group(1));
            require(sandbox.started(), "The sandbox is not started.");
            sandbox.requestOpened();
            try {
                action.answer(exchange, sandbox);
            } finally {
                sandbox.requestClosed();
            }
        });
    }

    /** Parses JSON that came outside a request's body. */
    static Map<String, String> stringMap(String name, String json) {
        try {
            JsonNode holder = Exchange.JSON.createObjectNode().set(name, Exchange.JSON.readTree(json));
            return new Fields(holder, name).map(name);
        } catch (JacksonException e) {
            throw Refusal.badRequest("`" + name + "` is not JSON.");
        }
    }

    /** A whole number in the query. */
    static int number(Exchange exchange, String name, int least, int most, int fallback) {
        String text = exchange.query(name);
        if (text == null) {
            return fallback;
        }
        int value = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
        require(value >= least && value <= most, "`" + name + "` should be from " + least + " to " + most + ".");
        return value;
    }

    private void controlRoutes() {
        route("POST /api/sandbox", exchange -> exchange.json(200, create(exchange.fields(CREATE_FIELDS))));
        route("GET /api/sandbox", this::list);
        control("GET", "", (exchange, sandbox) -> {});
        control("DELETE", "", (exchange, sandbox) -> sandbox.delete());
        control("POST", "/stop", (exchange, sandbox) -> sandbox.stop());
        control("POST", "/start", (exchange, sandbox) -> sandbox.start());
        control("POST", "/autostop/(\\d{1,9})", (exchange, sandbox) -> sandbox.autoStop(minutes(exchange)));
        control("POST", "/autodelete/(-?\\d{1,9})", (exchange, sandbox) -> sandbox.autoDelete(minutes(exchange)));
        control("POST", "/ttl/(\\d{1,9})", (exchange, sandbox) -> sandbox.timeToLive(minutes(exchange)));
        control("POST", "/network-settings", (exchange, sandbox) -> {
            Fields fields = exchange.fields(DaytonaNetwork.FIELDS.toArray(String[]::new));
            require(DaytonaNetwork.FIELDS.stream().anyMatch(fields::has), "Give at least one network setting.");
            sandbox.network(DaytonaNetwork.of(fields, policySupport()));
        });
        route("POST /api/sandbox/([^/]+)/last-activity", exchange -> {
            exchange.fields("activityType");
            find(exchange.group(1)).touch();
            exchange.bytes(201, "text/plain", new byte[0]);
        });
        route("PUT /api/sandbox/([^/]+)/labels", exchange -> {
            Fields fields = exchange.fields("labels");
            require(fields.has("labels"), "Missing the required property `labels`.");
            find(exchange.group(1)).labels = fields.map("labels");
            exchange.json(200, Map.of("labels", fields.map("labels")));
        });
        route("GET /api/sandbox/([^/]+)/toolbox-proxy-url", exchange -> {
            find(exchange.group(1));
            exchange.json(200, Map.of("url", origin() + "/toolbox"));
        });
    }

    /** Adds a route that answers with the sandbox as it is afterwards. */
    private void control(String method, String path, SandboxAction action) {
        route(method + " /api/sandbox/([^/]+)" + path, exchange -> {
            DaytonaSandbox sandbox = find(exchange.group(1));
            action.answer(exchange, sandbox);
            exchange.json(200, sandbox.describe());
        });
    }

    private static long minutes(Exchange exchange) {
        return Long.parseLong(exchange.group(2));
    }

    private Map<String, Object> create(Fields fields) {
        String image = image(fields);
        DaytonaSandbox sandbox = new DaytonaSandbox(this, fields);
        synchronized (all) {
            if (lookUp(sandbox.name).isPresent()) {
                throw new Refusal(409, "conflict", "Sandbox with name " + sandbox.name + " already exists");
            }
            sandbox.boot(image);
            all.add(sandbox);
        }
        return sandbox.describe();
    }

    private String image(Fields fields) {
        if (fields.has("buildInfo")) {
            require(!fields.has("snapshot"), "Give a snapshot or build information, not both.");
            return fields.object("buildInfo", "dockerfileContent", "contextHashes")
                    .text("dockerfileContent")
                    .lines()
                    .filter(line -> line.startsWith("FROM "))
                    .map(line -> line.substring("FROM ".length()).strip())
                    .findFirst()
                    .orElseThrow(() -> Refusal.badRequest("The Dockerfile has no FROM line."));
        }
        require(
                !fields.has("cpu") && !fields.has("memory") && !fields.has("disk"),
                "Cannot specify Sandbox resources when using a snapshot");
        String snapshot = fields.text("snapshot", "daytona-small");
        return snapshot.matches("daytona-(small|medium|large)") ? defaultImage : snapshot;
    }

    private void list(Exchange exchange) throws IOException {
        int size = Math.min(PAGE, number(exchange, "limit", 1, 200, 100));
        String filter = exchange.query("labels");
        Map<String, String> labels = filter == null ? Map.of() : stringMap("labels", filter);
        List<DaytonaSandbox> known = List.copyOf(all);
        List<DaytonaSandbox> found = known.stream()
                .skip(number(exchange, "cursor", 0, known.size(), 0))
                .filter(sandbox -> sandbox.exists() && sandbox.labels.entrySet().containsAll(labels.entrySet()))
                .toList();
        List<Map<String, Object>> items =
                found.stream().limit(size).map(DaytonaSandbox::describe).toList();
        items.forEach(item -> item.keySet().removeAll(List.of("env", "kvm")));
        Map<String, @Nullable Object> page = new HashMap<>();
        page.put("items", items);
        page.put("nextCursor", found.size() > size ? Integer.toString(known.indexOf(found.get(size))) : null);
        exchange.json(200, page);
    }

    private Optional<DaytonaSandbox> lookUp(String idOrName) {
        return all.stream()
                .filter(sandbox -> sandbox.exists() && (sandbox.id.equals(idOrName) || sandbox.name.equals(idOrName)))
                .findFirst();
    }

    private DaytonaSandbox find(String idOrName) {
        return lookUp(idOrName)
                .orElseThrow(() -> Refusal.notFound("Sandbox with ID or name " + idOrName + " not found"));
    }

    private void watchLifetimes() {
        try {
            while (true) {
                Thread.sleep(250);
                all.forEach(DaytonaSandbox::age);
            }
        } catch (InterruptedException expected) {
            // The stand-in has closed.
        }
    }
}
