package dev.outpost.resource;

import dev.outpost.event.Event;
import dev.outpost.gateway.Broker;
import dev.outpost.gateway.Gateway;
import dev.outpost.gateway.Refusal;
import dev.outpost.gateway.Relay;
import dev.outpost.io.Threads;
import dev.outpost.provider.Destination;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.result.OutpostException;
import dev.outpost.sandbox.Brokering;
import dev.outpost.sandbox.PreparedAgent;
import dev.outpost.store.OwnedRun;
import java.net.URI;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A run's gateway and relay, the keys that they keep out of the sandbox, and the report of what was refused. */
final class GatewayLink implements AutoCloseable {
    private static final int MOST_REFUSALS = 20;

    /** What the agent has instead of its key. Each sandbox has its own, since several may share the host's loopback. */
    private final String placeholder = Brokering.PLACEHOLDER_PREFIX + UUID.randomUUID();

    private final Host host;
    private final Gateway gateway;
    private final boolean allTraffic;
    private final boolean open;
    private final Set<String> keys = ConcurrentHashMap.newKeySet();
    private final Set<String> failedRenewals = ConcurrentHashMap.newKeySet();
    private final Set<String> reported = new HashSet<>();
    private Optional<Brokering> brokering = Optional.empty();
    private @Nullable OwnedRun run;
    private volatile @Nullable Relay relay;
    private volatile @Nullable CompletableFuture<Relay> earlyRelay;

    /** Open says that no egress rule applies. */
    GatewayLink(Host host, boolean allTraffic, boolean open) {
        this.open = allTraffic && open;
        this.host = host;
        this.allTraffic = allTraffic;
        if (allTraffic) {
            Gateway.checkProxies(host);
        }
        gateway = new Gateway(host, this::report);
    }

    void allow(List<Destination> listed, @Nullable PreparedAgent agent) {
        List<Destination> allowed = new ArrayList<>(allTraffic ? listed : List.of());
        brokering = agent == null ? Optional.empty() : agent.brokering();
        Optional<Broker> broker = Optional.empty();
        if (agent != null && brokering.isPresent()) {
            // This refuses a proxy that cannot be used now, and not at the agent's first request.
            brokering.get().proxy(host);
            keys.add(agent.key());
            List<URI> models = brokering.get().models();
            models.forEach(model -> allowed.add(Gateway.only(model)));
            broker = Optional.of(new Broker(models, placeholder, () -> freshKey(agent)));
        } else if (agent != null) {
            // This agent needs its key itself, even if an earlier one had the same key brokered.
            keys.removeAll(agent.driver().secrets());
        }
        if (allTraffic && agent != null) {
            agent.driver().modelEndpoints().forEach(endpoint -> allowed.add(Gateway.only(endpoint)));
        }
        if (open) {
            gateway.allowAll(allowed, broker);
        } else {
            gateway.allowOnly(allowed, broker);
        }
    }

    private String freshKey(PreparedAgent agent) {
        OwnedRun owner = owner();
        try {
            if (owner != null) {
                agent.renewCredential(owner);
            }
        } catch (OutpostException e) {
            // The agent passes on only the status of the request that failed.
            if (failedRenewals.add(e.message())) {
                notice(e.message());
            }
            throw e;
        }
        return agent.key();
    }

    private synchronized @Nullable OwnedRun owner() {
        return run;
    }

    /** Starts the relay in the background, for {@link #connect} to take up. */
    void beginToConnect(Lease lease) {
        if (needsRelay()) {
            earlyRelay = Threads.call("relay-start", () -> startRelay(lease));
        }
    }

    /** Starts the relay if a rule or the present agent needs it and it is not running, and points that agent at it. */
    void connect(OwnedRun owner, Lease lease) {
        synchronized (this) {
            run = owner;
        }
        CompletableFuture<Relay> early = earlyRelay;
        if (early != null && Threads.awaitDone(early, ChronoUnit.FOREVER.getDuration())) {
            relay = Threads.join(early);
            earlyRelay = null;
        }
        Relay running = relay;
        if (needsRelay() && (running == null || !running.isOpen())) {
            relay = startRelay(lease);
        }
        brokering.ifPresent(present -> present.useRelay(port(), placeholder));
    }

    private boolean needsRelay() {
        return allTraffic || brokering.isPresent();
    }

    private Relay startRelay(Lease lease) {
        return Relay.start(
                lease,
                gateway,
                reason -> Brokering.noRelay(reason, allTraffic),
                () -> notice("The relay has ended, so the sandbox is cut off from "
                        + (allTraffic ? "the gateway." : "the model.")));
    }

    /** The job's own variables may hold a brokered key too, as after {@code --env ANTHROPIC_API_KEY}. */
    Lease around(Lease lease) {
        return new ProxiedLease(lease, command -> {
            if (!allTraffic && keys.isEmpty()) {
                return command;
            }
            Map<String, String> variables = new HashMap<>(command.environment());
            keys.forEach(key -> variables.replaceAll((name, value) -> hide(key, value)));
            return ProxiedLease.towardsGateway(command.with(variables), port(), allTraffic);
        });
    }

    void dropConnections() {
        Optional.ofNullable(relay).ifPresent(Relay::dropConnections);
    }

    private int port() {
        Relay running = relay;
        return running == null ? Relay.FIRST_PORT : running.port();
    }

    /** A model on one's own machine takes any word as a key, and such a word may be part of any value. */
    private String hide(String key, String value) {
        return key.length() >= 16 || value.strip().equals(key) ? value.replace(key, placeholder) : value;
    }

    private synchronized void report(Refusal refusal) {
        if (run == null || reported.size() > MOST_REFUSALS || !reported.add(refusal.destination())) {
            return;
        }
        if (reported.size() > MOST_REFUSALS) {
            notice("The egress rule refused more destinations than the " + MOST_REFUSALS + " that are named.");
        } else {
            String message = run.secrets().mask(String.valueOf(refusal.getMessage()));
            run.note(message);
            run.events().emit(new Event.EgressRefused(refusal.destination(), message));
        }
    }

    private synchronized void notice(String message) {
        if (run != null) {
            run.announce(message);
        }
    }

    @Override
    public synchronized void close() {
        run = null;
        Optional.ofNullable(earlyRelay).ifPresent(early -> {
            var unused = early.thenAccept(Relay::close);
        });
        Optional.ofNullable(relay).ifPresent(Relay::close);
    }
}
