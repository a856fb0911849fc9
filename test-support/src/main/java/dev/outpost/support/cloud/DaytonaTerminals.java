package dev.outpost.support.cloud;

import static dev.outpost.support.cloud.Fields.require;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The routes of Daytona's toolbox for terminals. Each runs a login shell, which outlives a dropped socket. */
final class DaytonaTerminals {
    private static final String VARIABLES = "X-Daytona-Pty-Envs~";
    private static final String EXIT_CONTROL = "X-Daytona-Pty-Exit-Control";
    private static final int LARGEST = 1000;

    private DaytonaTerminals() {}

    record Request(String id, String directory, Map<String, String> variables, long columns, long rows) {}

    static void oneStepRoute(DaytonaStandIn cloud) {
        cloud.toolbox(
                "GET",
                "/process/pty/create-connect",
                (exchange, sandbox) -> open(
                        exchange,
                        sandbox,
                        new Request(
                                unusedId(sandbox, requireNonNullElse(exchange.query("id"), "")),
                                requireNonNullElse(exchange.query("cwd"), DaytonaSandbox.HOME),
                                variables(exchange.subprotocols()),
                                DaytonaStandIn.number(exchange, "cols", 1, LARGEST, 80),
                                DaytonaStandIn.number(exchange, "rows", 1, LARGEST, 24))));
    }

    static void routes(DaytonaStandIn cloud) {
        cloud.toolbox("POST", "/process/pty", (exchange, sandbox) -> {
            Fields fields = exchange.fields("id", "cwd", "envs", "cols", "rows", "lazyStart");
            require(fields.flag("lazyStart", false), "Without lazyStart, the first output would be lost.");
            String id = unusedId(sandbox, fields.text("id", ""));
            sandbox.unstartedTerminals.put(
                    id,
                    new Request(
                            id,
                            fields.text("cwd", DaytonaSandbox.HOME),
                            fields.map("envs"),
                            fields.number("cols", 1, LARGEST, 80),
                            fields.number("rows", 1, LARGEST, 24)));
            exchange.json(201, Map.of("sessionId", id));
        });
        cloud.toolbox(
                "GET",
                "/process/pty/([^/]+)/connect",
                (exchange, sandbox) -> open(
                        exchange,
                        sandbox,
                        Optional.ofNullable(sandbox.unstartedTerminals.remove(exchange.group(2)))
                                .orElseThrow(() -> Refusal.notFound("PTY session not found"))));
        cloud.toolbox("POST", "/process/pty/([^/]+)/resize", (exchange, sandbox) -> {
            Fields size = exchange.fields("cols", "rows");
            long columns = size.number("cols", 1, LARGEST);
            long rows = size.number("rows", 1, LARGEST);
            terminal(exchange, sandbox).resize(columns, rows);
            exchange.json(200, Map.of("id", exchange.group(2), "cols", columns, "rows", rows, "active", true));
        });
        cloud.toolbox("DELETE", "/process/pty/([^/]+)", (exchange, sandbox) -> {
            terminal(exchange, sandbox).hangUp();
            sandbox.terminals.remove(exchange.group(2));
            exchange.json(200, Map.of("message", "PTY session deleted"));
        });
    }

    private static String unusedId(DaytonaSandbox sandbox, String id) {
        require(!id.isEmpty(), "id is required");
        if (sandbox.terminals.containsKey(id) || sandbox.unstartedTerminals.containsKey(id)) {
            throw new Refusal(409, "conflict", "PTY session " + id + " already exists");
        }
        return id;
    }

    private static void open(Exchange exchange, DaytonaSandbox sandbox, Request request) throws IOException {
        require(exchange.wantsWebSocket(), "Expected a WebSocket handshake.");
        String id = request.id();
        List<String> offered = exchange.subprotocols();
        Map<String, String> variables = new HashMap<>(request.variables());
        variables.putIfAbsent("TERM", "xterm-256color");
        Pty pty = new Pty(
                sandbox.container(),
                List.of("sh", "-c", "exec " + DaytonaSession.SHELL + " -l"),
                request.directory(),
                variables,
                request.columns(),
                request.rows());
        sandbox.terminals.put(id, pty);
        boolean exitControl = offered.contains(EXIT_CONTROL);
        exchange.upgrade(
                exitControl ? EXIT_CONTROL : offered.stream().findFirst().orElse(null), channel -> {
                    channel.json(Map.of("type", "control", "status", "connected"));
                    sandbox.attend(channel, pty::type);
                    for (byte[] shown = pty.read(); shown.length > 0; shown = pty.read()) {
                        channel.output(shown);
                    }
                    int status = pty.waitFor();
                    sandbox.terminals.remove(id, pty);
                    if (!sandbox.started()) {
                        throw new IOException("The sandbox has gone.");
                    }
                    if (exitControl) {
                        channel.json(Map.of("type", "control", "status", "exited", "exitCode", status));
                    }
                    channel.close(
                            status == 0 ? 1000 : 1011, Exchange.JSON.writeValueAsString(Map.of("exitCode", status)));
                });
    }

    private static Map<String, String> variables(List<String> subprotocols) {
        Map<String, String> variables = new HashMap<>();
        for (String subprotocol : subprotocols) {
            if (subprotocol.startsWith(VARIABLES)) {
                String encoded = subprotocol.substring(VARIABLES.length());
                require(encoded.matches("[\\w-]+") && encoded.length() % 4 != 1, "`envs` is not unpadded base64url.");
                variables.putAll(DaytonaStandIn.stringMap(
                        "envs", new String(Base64.getUrlDecoder().decode(encoded), UTF_8)));
            }
        }
        return variables;
    }

    private static Pty terminal(Exchange exchange, DaytonaSandbox sandbox) {
        Pty pty = sandbox.terminals.get(exchange.group(2));
        if (pty == null) {
            throw new Refusal(404, "PROCESS_NOT_FOUND", "PTY session not found");
        }
        return pty;
    }
}
