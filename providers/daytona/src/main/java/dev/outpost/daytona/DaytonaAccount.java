package dev.outpost.daytona;

import dev.outpost.hosted.Account;
import dev.outpost.hosted.Connection;
import dev.outpost.hosted.Hosted;
import dev.outpost.hosted.Machine;
import dev.outpost.hosted.Reply;
import dev.outpost.hosted.Service;
import dev.outpost.hosted.Waits;
import dev.outpost.provider.Host;
import dev.outpost.provider.ProviderTable;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A Daytona organisation's sandboxes, through the control API. */
final class DaytonaAccount implements Account {
    static final String TITLE = "Daytona";
    static final String USUAL_URL = "https://app.daytona.io/api";

    /** A stopped sandbox's disk is kept this long for recovery. */
    private static final Duration KEPT = Duration.ofDays(1);
    /** Long, because Daytona may have to build an image first. */
    private static final Duration START_LIMIT = Duration.ofMinutes(20);

    private static final String GONE = "destroyed|destroying|missing";

    private final Service service;
    private final String url;
    private final DaytonaPolicy policy;
    private final Duration window;
    private final ObjectNode wanted;

    DaytonaAccount(Host host, Connection connection, ProviderTable table) {
        // Without the version, the daemon merges the two output streams.
        Map<String, String> headers = new HashMap<>(Map.of("X-Daytona-SDK-Version", "0.227.3"));
        Service.Credentials token = Stream.of("DAYTONA_API_KEY", "DAYTONA_JWT_TOKEN")
                .flatMap(name -> host.variable(name).map(value -> new Service.Credentials(name, value)).stream())
                .findFirst()
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.CREDENTIAL_MISSING,
                        "Daytona needs DAYTONA_API_KEY, which is not set.",
                        "Set it, or DAYTONA_JWT_TOKEN and DAYTONA_ORGANIZATION_ID."));
        host.variable("DAYTONA_ORGANIZATION_ID")
                .ifPresent(id -> headers.put("X-Daytona-Organization-ID", Service.encode(id.strip())));
        url = connection.apiUrl().orElseThrow();
        service = new Service(TITLE, host, () -> token, headers, connection.patience(), this::mayBeAFailedLookUp);
        policy = new DaytonaPolicy(table.flag("enforces-names").orElse(url.equals(USUAL_URL)));
        window = connection.window();
        wanted = requestFields(host, table);
    }

    /** The proxy before each sandbox answers 400 or 401 when it cannot look the sandbox or the token up. */
    private boolean mayBeAFailedLookUp(String address, Reply reply) {
        return !address.startsWith(url + "/sandbox") && (reply.status() == 400 || reply.status() == 401);
    }

    DaytonaPolicy policy() {
        return policy;
    }

    /** The fields of a create request that the user chose. */
    private static ObjectNode requestFields(Host host, ProviderTable table) {
        ObjectNode fields = Service.object();
        table.text("image")
                .ifPresent(image -> fields.putObject("buildInfo").put("dockerfileContent", "FROM " + image + "\n"));
        table.text("snapshot").ifPresent(snapshot -> fields.put("snapshot", snapshot));
        table.integer("cpus").ifPresent(cpus -> fields.put("cpu", cpus));
        for (String size : List.of("memory", "disk")) {
            table.text(size).ifPresent(text -> fields.put(size, Integer.parseInt(text.replaceAll("[^0-9]", ""))));
        }
        table.text("region")
                .or(() -> host.variable("DAYTONA_TARGET"))
                .ifPresent(region -> fields.put("target", region));
        return fields;
    }

    @Override
    public Service service() {
        return service;
    }

    String url(String name, String path) {
        return url + "/sandbox/" + Service.encode(name) + path;
    }

    @Override
    public Reply create(SandboxSpec spec, Instant deadline) {
        if (!wanted.has("buildInfo") && Stream.of("cpu", "memory", "disk").anyMatch(wanted::has)) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "Daytona sets cpus, memory and disk only with an image, since a snapshot has its own size.",
                    "Add ‹--image IMAGE›, or choose a larger snapshot, such as snapshot = \"daytona-medium\".");
        }
        String name = spec.locator().name();
        ObjectNode body = wanted.deepCopy()
                .put("name", name)
                .put("autoStopInterval", minutes(Collections.min(List.of(window, spec.lifetime()))))
                .put("autoDeleteInterval", minutes(KEPT))
                .put("ttlMinutes", minutes(spec.lifetime().plus(KEPT)));
        body.set("labels", Hosted.tags(name, deadline)).putObject("env");
        spec.allowed().ifPresent(allowed -> body.setAll(policy.of(allowed)));
        return service.once(Service.Call.post(url + "/sandbox", body));
    }

    private static long minutes(Duration time) {
        return time.plusSeconds(59).toMinutes();
    }

    /** Its {@code state} is {@code missing} if there is none. */
    JsonNode describe(String name) {
        Reply reply = service.send(Service.Call.get(url(name, "")));
        return reply.status() == 404
                ? Service.object().put("state", "missing")
                : service.require("describe " + name, reply);
    }

    @Override
    public boolean exists(String name) {
        return !state(describe(name)).matches(GONE);
    }

    @Override
    public Machine awaitCreated(SandboxSpec spec) {
        String name = spec.locator().name();
        JsonNode sandbox = awaitStarted(name);
        if (state(sandbox).matches(GONE)) {
            throw notStarted(name, sandbox);
        }
        spec.allowed().ifPresent(allowed -> policy.confirm(allowed, sandbox));
        return machine(name, sandbox);
    }

    @Override
    public Optional<Found> find(String name) {
        return Optional.of(awaitStarted(name))
                .filter(sandbox -> !state(sandbox).matches(GONE))
                .map(sandbox -> new Found(machine(name, sandbox), Hosted.deadline(sandbox.path("labels"))));
    }

    /** Returns when the sandbox has started or is gone. In any state that this class does not know, it goes on waiting. */
    private JsonNode awaitStarted(String name) {
        Instant limit = Instant.now().plus(START_LIMIT);
        for (int attempt = 0; ; attempt++) {
            JsonNode sandbox = describe(name);
            if (state(sandbox).matches("started|" + GONE)) {
                return sandbox;
            }
            if (state(sandbox).matches("error|build_failed") || Instant.now().isAfter(limit)) {
                throw notStarted(name, sandbox);
            }
            if (state(sandbox).matches("stopped|archived|paused")) {
                Reply reply = service.once(Service.Call.of("POST", url(name, "/start")));
                if (!reply.uncertain() && reply.status() != 409) {
                    service.require("start " + name, reply);
                }
            }
            Waits.sleep(Waits.backoff(Math.min(attempt, 4)));
        }
    }

    private Machine machine(String name, JsonNode sandbox) {
        String id = sandbox.path("id").asString("");
        String proxy = sandbox.hasNonNull("toolboxProxyUrl")
                ? sandbox.path("toolboxProxyUrl").asString("")
                : service.require("locate " + name, service.send(Service.Call.get(url(id, "/toolbox-proxy-url"))))
                        .path("url")
                        .asString("");
        return new DaytonaMachine(this, id, proxy.replaceFirst("/+$", "") + "/" + Service.encode(id));
    }

    @Override
    public void delete(String name) {
        // It answers 409 while the sandbox is changing state.
        Reply reply = Service.repeat(() -> {
            Reply answer = service.once(Service.Call.of("DELETE", url(name, "")));
            return answer.status() == 409 ? new Reply(0, answer.reason()) : answer;
        });
        if (!reply.ok() && exists(name)) {
            throw service.failure("delete " + name, reply);
        }
    }

    @Override
    public List<String> list() {
        List<String> names = new ArrayList<>();
        String labels = Service.encode(
                Service.object().put(Hosted.OWNER_TAG, Hosted.OWNER).toString());
        String cursor = "";
        do {
            String query = "/sandbox?labels=" + labels + (cursor.isEmpty() ? "" : "&cursor=" + Service.encode(cursor));
            JsonNode page = service.require("list its sandboxes", service.send(Service.Call.get(url + query)));
            page.path("items")
                    .valueStream()
                    .filter(sandbox -> !state(sandbox).matches(GONE))
                    .forEach(sandbox -> names.add(sandbox.path("name").asString("")));
            cursor = page.path("nextCursor").asString("");
        } while (!cursor.isEmpty() && names.size() < 10_000);
        return names;
    }

    static String state(JsonNode sandbox) {
        return sandbox.path("state").asString("");
    }

    private static OutpostException notStarted(String name, JsonNode sandbox) {
        return new OutpostException(
                ErrorCode.PROVIDER_UNAVAILABLE,
                "The Daytona sandbox " + name + " did not start: "
                        + sandbox.path("errorReason").asString("it is " + state(sandbox)) + ".",
                "Check its image or snapshot, and try again.");
    }
}
