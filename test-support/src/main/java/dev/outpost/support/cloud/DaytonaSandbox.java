package dev.outpost.support.cloud;

import static java.time.temporal.ChronoUnit.MINUTES;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One Daytona sandbox: its settings, its lifetimes, and its state, which changes in the background. */
final class DaytonaSandbox {
    static final String HOME = "/home/daytona";

    interface Receiver {
        void receive(byte[] message) throws IOException;
    }

    private static final long FOREVER = Integer.MAX_VALUE;

    final String id = UUID.randomUUID().toString();
    final String name;
    final Map<String, DaytonaSession> sessions = new ConcurrentHashMap<>();
    final Map<String, Pty> terminals = new ConcurrentHashMap<>();
    /** Terminals that start when their first client connects. */
    final Map<String, DaytonaTerminals.Request> unstartedTerminals = new ConcurrentHashMap<>();

    volatile Map<String, String> labels;

    private final DaytonaStandIn cloud;
    private final Map<String, String> environment;
    private final Map<String, Object> constants = new LinkedHashMap<>();
    private final boolean built;
    private final AtomicInteger openRequests = new AtomicInteger();
    private volatile @Nullable Container container;
    private CompletableFuture<Void> work = CompletableFuture.completedFuture(null);
    private DaytonaNetwork network;
    private String state = "unknown";
    private @Nullable String errorReason;
    private long autoStop;
    private long autoDelete;
    private @Nullable Instant destroyAt;
    private Instant lastActivity = Instant.now();
    private Instant updated = Instant.now();

    DaytonaSandbox(DaytonaStandIn cloud, Fields request) {
        this.cloud = cloud;
        name = request.text("name", id);
        labels = request.map("labels");
        environment = request.map("env");
        built = request.has("buildInfo");
        network = DaytonaNetwork.of(request, cloud.policySupport());
        autoStop = request.number("autoStopInterval", 0, FOREVER, 15);
        autoDelete = request.number("autoDeleteInterval", -FOREVER, FOREVER, -1);
        timeToLive(request.number("ttlMinutes", 0, FOREVER, 0));
        constants.putAll(Map.of("id", id, "name", name, "organizationId", "fake-organization", "env", environment));
        constants.putAll(Map.of("gpu", 0, "kvm", false, "createdAt", updated.toString()));
        constants.put("toolboxProxyUrl", cloud.origin() + "/toolbox");
        constants.put("user", request.text("user", "daytona"));
        constants.put("target", request.text("target", "us"));
        constants.put("public", request.flag("public", false));
        constants.put("cpu", request.number("cpu", 1, 4, 1));
        constants.put("memory", request.number("memory", 1, 8, 1));
        constants.put("disk", request.number("disk", 1, 10, 3));
        constants.put("autoArchiveInterval", request.number("autoArchiveInterval", 0, FOREVER, 10_080));
        constants.put("autoPauseInterval", request.number("autoPauseInterval", 0, 0, 0));
        if (!built) {
            constants.put("snapshot", request.text("snapshot", "daytona-small"));
        }
    }

    Container container() {
        return requireNonNull(container);
    }

    synchronized boolean exists() {
        return !state.equals("destroyed");
    }

    synchronized boolean started() {
        return state.equals("started");
    }

    synchronized Map<String, Object> describe() {
        Map<String, Object> reply = new LinkedHashMap<>(constants);
        reply.putAll(Map.of("state", state, "labels", labels, "networkBlockAll", network.blockAll()));
        reply.putAll(Map.of("autoStopInterval", autoStop, "autoDeleteInterval", autoDelete));
        reply.putAll(Map.of("lastActivityAt", lastActivity.toString(), "updatedAt", updated.toString()));
        Map.of(
                        "networkAllowList",
                        network.cidrs(),
                        "domainAllowList",
                        network.domains(),
                        "errorReason",
                        errorReason == null ? "" : errorReason,
                        "autoDestroyAt",
                        destroyAt == null ? "" : destroyAt.toString())
                .forEach((field, value) -> {
                    if (!value.isEmpty()) {
                        reply.put(field, value);
                    }
                });
        return reply;
    }

    synchronized void boot(String image) {
        boolean online = !network.blockAll();
        change(built ? "pending_build" : "creating", "started", () -> {
            container = cloud.container(image, "daytona", HOME, environment);
            container().online(online);
        });
    }

    synchronized void start() {
        if (!started()) {
            expect("stopped");
            touch();
            change("starting", "started", () -> container().restart());
        }
    }

    synchronized void stop() {
        expect("started");
        if (autoDelete == 0) {
            delete();
        } else {
            change("stopping", "stopped", () -> container().stop());
        }
    }

    synchronized void delete() {
        if (exists() && !state.equals("destroying")) {
            change("destroying", "destroyed", () -> {
                if (container != null) {
                    container().remove();
                }
            });
        }
    }

    /** Deletes the sandbox, and completes when it has gone. */
    synchronized CompletableFuture<Void> destroy() {
        delete();
        return work;
    }

    synchronized void network(DaytonaNetwork policy) {
        expect("started");
        container().online(!policy.blockAll());
        network = policy;
    }

    synchronized void autoStop(long minutes) {
        autoStop = minutes;
    }

    synchronized void autoDelete(long minutes) {
        autoDelete = minutes;
    }

    /** Counts from now, not from the sandbox's creation. Zero is no limit. */
    synchronized void timeToLive(long minutes) {
        destroyAt = minutes == 0 ? null : Instant.now().plus(minutes, MINUTES);
    }

    synchronized void touch() {
        lastActivity = Instant.now();
    }

    void requestOpened() {
        openRequests.incrementAndGet();
        touch();
    }

    void requestClosed() {
        openRequests.decrementAndGet();
    }

    /** Takes a socket's messages in the background. It counts as an open request until it closes. */
    void attend(Channel channel, Receiver receiver) {
        requestOpened();
        cloud.background.execute(() -> {
            try {
                for (Channel.Message message; (message = channel.receive()) != null; ) {
                    receiver.receive(message.bytes());
                }
            } catch (IOException | InterruptedException expected) {
                // What the messages were for has ended.
            } finally {
                requestClosed();
            }
        });
    }

    /** Applies the lifetimes. Running processes do not count as activity. */
    synchronized void age() {
        Instant now = Instant.now();
        if (openRequests.get() > 0 && now.isAfter(lastActivity.plusSeconds(50))) {
            touch();
        }
        boolean abandoned =
                state.equals("stopped") && autoDelete >= 0 && now.isAfter(updated.plus(autoDelete, MINUTES));
        if (abandoned || (destroyAt != null && now.isAfter(destroyAt))) {
            delete();
        } else if (started() && autoStop > 0 && now.isAfter(lastActivity.plus(autoStop, MINUTES))) {
            stop();
        }
    }

    private void expect(String wanted) {
        if (state.endsWith("ing") || state.equals("pending_build")) {
            throw new Refusal(409, "conflict", "Sandbox state change in progress");
        }
        Fields.require(state.equals(wanted), "Sandbox is not " + wanted);
    }

    /** No session or terminal outlives a change of state. */
    private void change(String during, String after, Runnable step) {
        state = during;
        sessions.values().forEach(session -> session.end(DaytonaCommand.Fate.LOST));
        sessions.clear();
        terminals.clear();
        work = work.thenRunAsync(
                () -> {
                    try {
                        step.run();
                        settle(during, after, null);
                    } catch (RuntimeException e) {
                        settle(during, during.equals("pending_build") ? "build_failed" : "error", e.getMessage());
                    }
                },
                cloud.background);
    }

    private synchronized void settle(String during, String after, @Nullable String reason) {
        if (state.equals(during)) {
            state = after;
            errorReason = reason;
            updated = Instant.now();
        }
    }
}
