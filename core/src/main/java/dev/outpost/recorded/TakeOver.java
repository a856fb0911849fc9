package dev.outpost.recorded;

import dev.outpost.event.Event;
import dev.outpost.io.Background;
import dev.outpost.io.Cancellation;
import dev.outpost.io.HostFailures;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Status;
import dev.outpost.state.RunRecord;
import dev.outpost.store.OwnedRun;
import dev.outpost.store.RunStore;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Becomes the owner of a recorded run for the time of one action. */
public record TakeOver(Host host) {
    /** Acts on a thread of its own, so that an interrupt cannot cut a recovery or a landing short. */
    public <T> T of(String id, Consumer<Event> listener, BiFunction<OwnedRun, Cancellation, T> action) {
        Cancellation cancellation = new Cancellation(Duration.ofDays(30));
        return new Background<>(cancellation, () -> {
                    RunRecord seen = new RunStore(host).find(id);
                    OwnedRun run = OwnedRun.takeOver(host, id, listener).orElseThrow(() -> busy(seen));
                    try (run) {
                        return action.apply(run, cancellation);
                    } catch (RuntimeException e) {
                        throw HostFailures.from(e).withResult(run.record().result());
                    } finally {
                        run.events().drain();
                    }
                })
                .await();
    }

    private static OutpostException busy(RunRecord record) {
        return new OutpostException(
                ErrorCode.BUSY,
                record.status() == Status.RUNNING
                        ? "Run " + record.id() + " is still running."
                        : "Another command is delivering, recovering or exporting run " + record.id() + ".",
                "Wait for it: ‹outpost logs -f " + record.id() + "›");
    }
}
