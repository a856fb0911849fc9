package dev.outpost.sandbox;

import dev.outpost.io.Cancellation;
import dev.outpost.io.Sizes;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.result.OutpostException;
import dev.outpost.workspace.Guest;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes the watched connections through which a run's work, conversations and caches come back. Thread-safe. */
final class Fetching {
    private final Host host;
    private volatile @Nullable Cancellation cancellation;
    private volatile @Nullable WatchedLease last;

    Fetching(Host host) {
        this.host = host;
    }

    /** A transfer that stands still is given up sooner once this work has been stopped. */
    void stopsWith(Cancellation next) {
        cancellation = next;
        last = null;
    }

    Guest work(Guest guest) {
        WatchedLease lease = watched(guest.lease(), TransferLimits.of(host));
        last = lease;
        return new Guest(lease, guest.directory());
    }

    /** For anything but the work itself, such as a cache. */
    Guest other(Guest guest) {
        return new Guest(watched(guest.lease(), TransferLimits.of(host)), guest.directory());
    }

    Lease conversations(Lease lease) {
        return watched(lease, TransferLimits.of(host).forConversations());
    }

    /** For a short call whose failure is harmless. It never waits long, and hardly at all for a sandbox that has stalled. */
    Lease impatient(Lease lease) {
        TransferLimits usual = TransferLimits.of(host);
        WatchedLease work = last;
        Duration patience = work != null && work.hasStalled() ? Duration.ofSeconds(3) : usual.patienceWhenStopped();
        return watched(lease, new TransferLimits(usual.bytes(), patience, patience));
    }

    /** Why the last transfer of the work was given up, if it was. */
    Optional<OutpostException> gaveUp() {
        return Optional.ofNullable(last).flatMap(WatchedLease::gaveUp);
    }

    /** How far the last transfer of the work has come, in words. */
    String progress() {
        long received = Optional.ofNullable(last).map(WatchedLease::received).orElse(0L);
        return received < 1 << 20 ? "Git is reading the files" : Sizes.format(received) + " so far";
    }

    private WatchedLease watched(Lease lease, TransferLimits limits) {
        return new WatchedLease(
                lease, limits, () -> Optional.ofNullable(cancellation).flatMap(Cancellation::reason));
    }
}
