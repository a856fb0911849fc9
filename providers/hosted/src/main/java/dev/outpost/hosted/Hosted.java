package dev.outpost.hosted;

import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Destination;
import dev.outpost.provider.Diagnosis;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Locator;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What the hosted providers do alike, given the way to a vendor's account. */
public final class Hosted {

    /** The tags of a sandbox: that Outpost made it, its name with the run's id, and its deadline in epoch seconds. */
    public static final String OWNER_TAG = "created-by";

    public static final String OWNER = "outpost";
    private static final String RUN_TAG = "outpost-run";
    private static final String DEADLINE_TAG = "outpost-until";

    private final String title;
    private final Opener opener;

    /** Reads the credential, and gives the account that it opens. */
    public interface Opener {
        Account open(Host host, Locator locator, Connection connection);
    }

    public Hosted(String title, Opener opener) {
        this.title = title;
        this.opener = opener;
    }

    /** Those of every vendor, and these. */
    public static Capabilities capabilities(Capabilities.Feature... more) {
        return Capabilities.of(
                Placement.REMOTE,
                "hosted sandbox",
                Stream.concat(
                                Stream.of(
                                        Capabilities.Feature.LIVE_INPUT,
                                        Capabilities.Feature.TERMINAL,
                                        Capabilities.Feature.EGRESS_RULES,
                                        Capabilities.Feature.KEY_RELAY),
                                Stream.of(more))
                        .toArray(Capabilities.Feature[]::new));
    }

    public static ObjectNode tags(String name, Instant deadline) {
        return Service.object()
                .put(OWNER_TAG, OWNER)
                .put(RUN_TAG, name.replaceFirst("^outpost-", ""))
                .put(DEADLINE_TAG, Long.toString(deadline.getEpochSecond()));
    }

    public static Instant deadline(JsonNode tags) {
        return Instant.ofEpochSecond(tags.path(DEADLINE_TAG).asLong(0));
    }

    /** The hosts of the rules that are addresses, or of those that are not. Neither vendor filters by port. */
    public static List<String> hosts(String vendor, List<Destination> rules, boolean addresses) {
        for (Destination rule : rules) {
            if (rule.port().isPresent()) {
                throw new OutpostException(
                        ErrorCode.UNSUPPORTED,
                        vendor + " cannot limit a destination to one port, as " + rule + " asks.",
                        "Allow the whole host: ‹--allow " + rule.host() + "›");
            }
        }
        return rules.stream()
                .filter(rule -> (rule.kind() == Destination.Kind.ADDRESSES) == addresses)
                .map(Destination::host)
                .toList();
    }

    public static OutpostException ruleIgnored(String vendor) {
        return new OutpostException(
                ErrorCode.UNSUPPORTED,
                vendor + " did not apply the egress rule.",
                "Check that your plan allows network policies.");
    }

    /** The sandbox outlives its lifetime by the grace, so that work can be fetched from a disk that ends with it. */
    public Lease acquire(Host host, SandboxSpec spec, Duration grace) {
        spec.refuseMounts(title);
        Account account = account(host, spec.locator());
        String name = spec.locator().name();
        Instant deadline = Instant.now().plus(spec.lifetime()).plus(grace);
        Waits.sleep(Duration.ZERO);
        AtomicBoolean mayExist = new AtomicBoolean();
        try {
            // An interrupted request could still create it after the clean-up.
            account.service()
                    .require("create a sandbox", Waits.uninterrupted(() -> create(account, spec, deadline, mayExist)));
            return HostedLease.open(
                    name,
                    account.service(),
                    account.awaitCreated(spec),
                    Connection.of(spec.locator()).window(),
                    deadline);
        } catch (RuntimeException failure) {
            try {
                if (mayExist.get()) {
                    Waits.uninterrupted(() -> {
                        account.delete(name);
                        return true;
                    });
                }
            } catch (OutpostException also) {
                failure.addSuppressed(also);
            }
            throw failure;
        }
    }

    /** After an uncertain answer, checks whether the sandbox exists before asking again. Its unique name prevents a second. */
    private static Reply create(Account account, SandboxSpec spec, Instant deadline, AtomicBoolean mayExist) {
        return Service.repeat(() -> {
            Reply reply = account.create(spec, deadline);
            mayExist.compareAndSet(false, reply.ok() || reply.uncertain());
            if (reply.ok() || !mayExist.get()) {
                return reply;
            }
            if (account.exists(spec.locator().name())) {
                return new Reply(200, "");
            }
            // The name is taken by an earlier request that is still being carried out.
            return reply.status() == 409 ? new Reply(0, reply.reason()) : reply;
        });
    }

    /** A sandbox that is past its deadline gets a new one, so that its work can be fetched. */
    public Optional<Lease> find(Host host, Locator locator) {
        Account account = account(host, locator);
        Duration window = Connection.of(locator).window();
        Instant soonest = Instant.now().plus(Connection.USUAL_WINDOW);
        return account.find(locator.name())
                .map(found -> HostedLease.open(
                        locator.name(),
                        account.service(),
                        found.machine(),
                        window,
                        Collections.max(List.of(found.deadline(), soonest))));
    }

    /** Waits as long as the sender of the request would have waited for its answer. */
    public void awaitCreation(Host host, Locator locator) {
        Account account = account(host, locator);
        Instant limit = Instant.now().plus(Connection.of(locator).patience());
        for (int attempt = 0; !account.exists(locator.name()) && Instant.now().isBefore(limit); attempt++) {
            Waits.sleep(Waits.backoff(Math.min(attempt, 4)));
        }
    }

    public void remove(Host host, Locator locator) {
        account(host, locator).delete(locator.name());
    }

    public List<Diagnosis> diagnose(Host host, Supplier<Locator> locator) {
        try {
            List<String> existing = account(host, locator.get()).list();
            Diagnosis reached = Diagnosis.ok(title + " answers, and accepts the credential.");
            return existing.isEmpty()
                    ? List.of(reached)
                    : List.of(
                            reached,
                            Diagnosis.warning(
                                    "Outpost's sandboxes there: " + String.join(", ", existing) + ".",
                                    "One whose run is over may be billed. Remove it with: ‹outpost recover RUN›"));
        } catch (OutpostException e) {
            return List.of(Diagnosis.failed(e));
        }
    }

    private Account account(Host host, Locator locator) {
        return opener.open(host, locator, Connection.of(locator));
    }
}
