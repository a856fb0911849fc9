package dev.outpost.support.cloud;

import static dev.outpost.support.cloud.Fields.require;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * Vercel Sandbox's API, without snapshots, published ports and per-host firewall rules. Where Vercel's behaviour is
 * not documented, it does what is hardest on a client.
 */
public final class VercelStandIn extends CloudStandIn {
    private static final String TEAM = "team_standin";
    private static final String PROJECT = "prj_standin";
    private static final String SESSION = "/v2/sandboxes/sessions/([^/]+)";
    private static final String COMMAND = SESSION + "/cmd/([^/]+)";
    private static final String TERMINAL = "GET /terminal/([^/]+)";
    private static final String NDJSON = "application/x-ndjson";
    private static final byte[] NOTHING = {};

    private final Set<String> takenNames = ConcurrentHashMap.newKeySet();
    private final ConcurrentSkipListMap<String, VercelSandbox> sandboxes = new ConcurrentSkipListMap<>();
    private final Map<String, VercelSession> sessions = new ConcurrentHashMap<>();

    private VercelStandIn() {
        route("POST /v3/sandboxes", this::create);
        route("GET /v2/sandboxes", this::list);
        route("GET /v2/sandboxes/([^/]+)", this::get);
        route("DELETE /v2/sandboxes/([^/]+)", this::delete);
        route(
                "GET " + SESSION,
                call -> call.json(200, Map.of("session", session(call).describe(), "routes", List.of())));
        route("POST " + SESSION + "/stop", this::stop);
        route("POST " + SESSION + "/extend-timeout", this::extend);
        route("POST " + SESSION + "/network-policy", this::setPolicy);
        route("POST " + SESSION + "/cmd", this::run);
        route("GET " + COMMAND, this::status);
        route("GET " + COMMAND + "/logs", this::logs);
        route("POST " + COMMAND + "/stdin", call -> command(call).input(call));
        route("POST " + COMMAND + "/kill", this::kill);
        route("POST " + SESSION + "/fs/write", this::upload);
        route("POST " + SESSION + "/fs/read", this::download);
        route("POST " + SESSION + "/fs/mkdir", this::makeDirectory);
        route("POST " + SESSION + "/interactive", this::offerTerminal);
        route(TERMINAL, this::openTerminal);
    }

    public static VercelStandIn start() {
        VercelStandIn standIn = new VercelStandIn();
        standIn.listen();
        return standIn;
    }

    @Override
    public URI url() {
        return origin();
    }

    @Override
    public Map<String, String> environment() {
        return Map.of("VERCEL_TOKEN", TOKEN, "VERCEL_TEAM_ID", TEAM, "VERCEL_PROJECT_ID", PROJECT);
    }

    /** An OIDC token for the stand-in's team and project. */
    public static String oidcToken(Instant expiry) {
        Map<String, Object> claims = Map.of("owner_id", TEAM, "project_id", PROJECT, "exp", expiry.getEpochSecond());
        return "e30." + Base64.getUrlEncoder().withoutPadding().encodeToString(Exchange.JSON.writeValueAsBytes(claims))
                + "." + TOKEN;
    }

    @Override
    public List<String> sandboxes() {
        return List.copyOf(sandboxes.keySet());
    }

    @Override
    public void expire(String name) {
        requireNonNull(sandboxes.get(name), name).session().stop("timeout");
    }

    @Override
    void authorize(Exchange exchange) {
        if (!exchange.line().matches(TERMINAL) && !(exchange.hasToken() && TEAM.equals(exchange.query("teamId")))) {
            throw forbidden();
        }
        if (exchange.body().length > 0 && !exchange.line().endsWith("/fs/write")) {
            requireType(exchange, "application/json");
            if (exchange.body().length > 1024 * 1024) {
                throw new Refusal(413, "payload_too_large", "The request is larger than 1 MB.");
            }
        }
    }

    @Override
    Object errorBody(Refusal refusal) {
        return Map.of("error", Map.of("code", refusal.code, "message", String.valueOf(refusal.getMessage())));
    }

    @Override
    String retryHeader(Exchange exchange) {
        return "Retry-After";
    }

    private void create(Exchange call) throws IOException {
        Fields request = call.fields(
                "projectId name image source ports timeout resources persistent env tags networkPolicy region"
                        .split(" "));
        requireProject(request.text("projectId"));
        String name = request.text("name", "sandbox-" + UUID.randomUUID());
        if (!takenNames.add(name)) {
            throw new Refusal(409, "conflict", "A sandbox named " + name + " already exists.");
        }
        VercelSandbox sandbox;
        try {
            sandbox = new VercelSandbox(name, request, this);
        } catch (RuntimeException e) {
            takenNames.remove(name);
            throw e;
        }
        boot(sandbox.session());
        sandboxes.put(name, sandbox);
        call.json(200, withSession(sandbox));
    }

    private void boot(VercelSession session) {
        sessions.put(session.id, session);
        background.execute(session::live);
    }

    private void list(Exchange call) throws IOException {
        requireProject(call.query("project"));
        String tag = call.query("tags");
        require(tag == null || tag.contains(":"), "`tags` should be key:value.");
        String limit = requireNonNullElse(call.query("limit"), "20");
        require(limit.matches("[1-4]?[1-9]|[1-5]0"), "`limit` should be from 1 to 50.");
        List<VercelSandbox> rest =
                sandboxes.tailMap(requireNonNullElse(call.query("cursor"), ""), false).values().stream()
                        .filter(sandbox -> sandbox.name.startsWith(requireNonNullElse(call.query("namePrefix"), "")))
                        .filter(sandbox -> tag == null
                                || sandbox.tags.entrySet().stream()
                                        .anyMatch(own -> tag.equals(own.getKey() + ":" + own.getValue())))
                        .toList();
        List<VercelSandbox> page =
                rest.stream().limit(Math.min(2, Long.parseLong(limit))).toList();
        Object pagination = Exchange.JSON
                .createObjectNode()
                .put("count", page.size())
                .put("next", page.size() < rest.size() ? page.get(page.size() - 1).name : null);
        call.json(
                200,
                Map.of("sandboxes", page.stream().map(VercelSandbox::describe).toList(), "pagination", pagination));
    }

    private void get(Exchange call) throws IOException {
        VercelSandbox sandbox = sandbox(call);
        boolean resumed = "true".equals(call.query("resume")) && sandbox.resume();
        if (resumed) {
            boot(sandbox.session());
        }
        Map<String, Object> reply = new HashMap<>(withSession(sandbox));
        reply.put("resumed", resumed);
        call.json(200, reply);
    }

    private void delete(Exchange call) throws IOException {
        VercelSandbox sandbox = sandbox(call);
        sandbox.session().stop("requested");
        sandbox.container.remove();
        sandboxes.remove(sandbox.name);
        takenNames.remove(sandbox.name);
        call.json(200, Map.of("sandbox", sandbox.describe()));
    }

    private void stop(Exchange call) throws IOException {
        VercelSession session = session(call);
        session.stop("requested");
        call.json(200, Map.of("session", session.describe(), "sandbox", session.sandbox.describe()));
    }

    private void extend(Exchange call) throws IOException {
        VercelSession session = running(call);
        session.extend(call.fields("duration").number("duration", 1000, Long.MAX_VALUE));
        call.json(200, Map.of("session", session.describe()));
    }

    private void setPolicy(Exchange call) throws IOException {
        VercelSession session = running(call);
        session.apply(VercelPolicy.of(call.tree(), policySupport()));
        call.json(200, Map.of("session", session.describe()));
    }

    private void run(Exchange call) throws IOException, InterruptedException {
        Fields request = call.fields("command", "args", "env", "sudo", "cwd", "timeout", "attachStdin", "wait", "logs");
        boolean wait = request.flag("wait", false);
        boolean logs = request.flag("logs", false);
        VercelCommand command = running(call).start(request);
        if (!wait) {
            call.json(200, command.reply());
            return;
        }
        call.begin(200, NDJSON);
        call.write(VercelCommand.line(command.reply()));
        if (logs) {
            command.replay(call);
        }
        call.output(command.await() ? VercelCommand.line(command.reply()) : streamClosed());
        call.end();
    }

    private void status(Exchange call) throws IOException, InterruptedException {
        VercelCommand command = command(call);
        if ("true".equals(call.query("wait")) && !command.await()) {
            throw VercelSession.stopped();
        }
        call.json(200, command.reply());
    }

    private void logs(Exchange call) throws IOException, InterruptedException {
        VercelCommand command = command(call);
        call.begin(200, NDJSON);
        call.write(NOTHING);
        command.replay(call);
        call.output(command.await() ? NOTHING : streamClosed());
        call.end();
    }

    private void kill(Exchange call) throws IOException {
        VercelCommand command = command(call);
        command.signal((int) call.fields("signal").number("signal", 1, 64));
        call.json(200, command.reply());
    }

    private void upload(Exchange call) throws IOException {
        requireType(call, "application/gzip");
        String directory = requireNonNullElse(call.header("x-cwd"), VercelSandbox.HOME);
        Container.Result result = inside(call, call.body(), "tar", "-xzpf", "-", "-C", directory);
        require(result.ok(), result.error());
        call.json(200, Map.of());
    }

    private void download(Exchange call) throws IOException {
        String read = "[ -e \"$1\" ] || exit 44; exec cat \"$1\"";
        Container.Result result = inside(call, NOTHING, "sh", "-c", read, "sh", path(call.fields("path", "cwd")));
        if (result.status() == 44) {
            throw Refusal.notFound("The file was not found.");
        }
        require(result.ok(), result.error());
        call.bytes(200, "application/octet-stream", result.output());
    }

    private void makeDirectory(Exchange call) throws IOException {
        Fields request = call.fields("path", "cwd", "recursive");
        Container.Result result =
                inside(call, NOTHING, "mkdir", request.flag("recursive", false) ? "-p" : "--", path(request));
        require(result.ok(), result.error());
        call.json(200, Map.of());
    }

    private void offerTerminal(Exchange call) throws IOException {
        VercelSession session = running(call);
        call.fields();
        String url = "ws://" + origin().getAuthority() + "/terminal/" + session.id;
        call.json(200, Map.of("url", url, "token", session.terminalToken));
    }

    private void openTerminal(Exchange call) {
        VercelSession session = running(call);
        if (!session.terminalToken.equals(call.query("token"))) {
            throw forbidden();
        }
        call.upgrade(null, channel -> VercelTerminal.hold(session, channel));
    }

    /** Runs a file operation. One that the sandbox's end interrupts is a 410. */
    private Container.Result inside(Exchange call, byte[] input, String... command) {
        Container.Result result = running(call).container.run(input, command);
        running(call);
        return result;
    }

    private VercelSandbox sandbox(Exchange call) {
        requireProject(call.query("projectId"));
        return Optional.ofNullable(sandboxes.get(call.group(1)))
                .orElseThrow(() -> Refusal.notFound("The sandbox was not found."));
    }

    private VercelSession session(Exchange call) {
        return Optional.ofNullable(sessions.get(call.group(1)))
                .orElseThrow(() -> Refusal.notFound("The session was not found."));
    }

    private VercelSession running(Exchange call) {
        return Optional.of(session(call)).filter(VercelSession::running).orElseThrow(VercelSession::stopped);
    }

    private VercelCommand command(Exchange call) {
        return running(call).command(call.group(2));
    }

    private static Map<String, Object> withSession(VercelSandbox sandbox) {
        return Map.of(
                "sandbox", sandbox.describe(), "session", sandbox.session().describe(), "routes", List.of());
    }

    private static String path(Fields request) {
        String path = request.text("path");
        return path.startsWith("/") ? path : request.text("cwd", VercelSandbox.HOME) + "/" + path;
    }

    private static byte[] streamClosed() {
        Map<String, String> error =
                Map.of("code", "sandbox_stream_closed", "message", "The sandbox's stream was closed.");
        return VercelCommand.line(Map.of("stream", "error", "data", error));
    }

    private static void requireType(Exchange call, String type) {
        require(
                String.valueOf(call.header("Content-Type")).startsWith(type),
                "The content type should be " + type + ".");
    }

    private static void requireProject(@Nullable String project) {
        require(project != null, "The project is missing.");
        if (!PROJECT.equals(project)) {
            throw Refusal.notFound("The project was not found.");
        }
    }

    private static Refusal forbidden() {
        return new Refusal(403, "forbidden", "Not authorized.");
    }
}
