package dev.outpost.lifecycle;

import dev.outpost.io.HostFailures;
import dev.outpost.job.Attachment;
import dev.outpost.job.SandboxOptions;
import dev.outpost.job.Task;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Execution;
import dev.outpost.run.Run;
import dev.outpost.run.Sandbox;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A session that stays open between the steps that its user asks for. */
public final class OpenSandbox implements Sandbox {
    private final Host host;
    private final SandboxOptions options;
    private final Session session;
    private @Nullable Background<Result> last;
    private @Nullable OutpostException lastFailure;
    private boolean closed;

    private OpenSandbox(Host host, SandboxOptions options, Session session) {
        this.host = host;
        this.options = options;
        this.session = session;
    }

    public static Sandbox open(Host host, SandboxOptions options) {
        Session session = Session.begin(host, options, null, Terms.ALONE);
        Stop stop = new Stop(options.lifetime());
        session.direct(stop, null, true);
        return new Background<>(stop, () -> {
                    try {
                        session.open(stop, options.lifetime());
                        session.expectWork();
                    } catch (RuntimeException | Error e) {
                        session.close(HostFailures.from(e));
                    }
                    return new OpenSandbox(host, options, session);
                })
                .await();
    }

    @Override
    public String id() {
        return session.id();
    }

    @Override
    public Run start(Task task) {
        Assignment assignment = HostFailures.guard(() -> Assignment.of(host, options, task));
        Steering steering = session.steering(assignment);
        return new RunHandle(
                session,
                steering,
                next(
                        task.timeout(),
                        steering,
                        new Work(
                                session,
                                assignment,
                                steering,
                                new Terms(null, null, session.landsEachTurn(), null, false))::run));
    }

    @Override
    public Result attach(Attachment attachment) {
        AttachedTurn attached = HostFailures.guard(() -> new AttachedTurn(host, options, attachment));
        return attached.await(
                next(attachment.timeout(), attached, stop -> session.attach(attached, stop, session.landsEachTurn())));
    }

    @Override
    public Result integrate() {
        return next(options.lifetime(), null, stop -> {
                    session.collect();
                    session.land(stop);
                })
                .await();
    }

    @Override
    public Execution exec(String script) {
        synchronized (this) {
            refuseIfClosed();
        }
        return HostFailures.guard(() -> session.exec(script));
    }

    private synchronized Background<Result> next(Duration limit, @Nullable Recipient recipient, Consumer<Stop> steps) {
        refuseIfClosed();
        if (last != null && !last.isDone()) {
            throw new OutpostException(
                    ErrorCode.BUSY, "A turn is under way in this sandbox.", "Wait for it, or cancel it.");
        }
        Stop stop = new Stop(limit);
        session.direct(stop, recipient, false);
        last = new Background<>(stop, () -> {
            lastFailure = null;
            try {
                steps.accept(stop);
            } catch (RuntimeException e) {
                lastFailure = HostFailures.from(e);
            }
            if (recipient != null) {
                recipient.close();
            }
            return session.pause(lastFailure);
        });
        return last;
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (last != null) {
            last.cancelAndWait();
        }
        try {
            new Background<>(new Stop(options.lifetime()), () -> session.close(lastFailure)).await();
        } catch (OutpostException e) {
            // The caller has already been told how the last turn ended.
            if (lastFailure == null || e.result().filter(Result::needsRecovery).isPresent()) {
                throw e;
            }
        }
    }

    private void refuseIfClosed() {
        if (closed) {
            throw new OutpostException(ErrorCode.INVALID_INPUT, "The sandbox is closed.", "Open a new one.");
        }
    }
}
