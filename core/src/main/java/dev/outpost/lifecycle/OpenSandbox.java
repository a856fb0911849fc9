package dev.outpost.lifecycle;

import dev.outpost.document.Option;
import dev.outpost.io.Background;
import dev.outpost.io.Cancellation;
import dev.outpost.io.HostFailures;
import dev.outpost.job.Attachment;
import dev.outpost.job.BranchMode;
import dev.outpost.job.SandboxOptions;
import dev.outpost.job.Task;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Execution;
import dev.outpost.run.Run;
import dev.outpost.run.Sandbox;
import dev.outpost.sandbox.PreparedAgent;
import dev.outpost.store.OwnedRun;
import dev.outpost.turn.AttachedTurn;
import dev.outpost.turn.Interaction;
import dev.outpost.turn.TurnLoop;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A session that stays open between the steps that its user asks for. */
final class OpenSandbox implements Sandbox {
    private final Host host;
    private final SandboxOptions options;
    private final Duration lifetime;
    private final Session session;
    private final OwnedRun run;
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private @Nullable Background<Result> last;
    private @Nullable OutpostException lastFailure;
    private boolean closing;

    private OpenSandbox(Host host, Session session, SandboxOptions options, Duration lifetime) {
        this.host = host;
        this.session = session;
        this.options = options;
        this.lifetime = lifetime;
        run = session.run();
    }

    static Sandbox open(Host host, Session session, SandboxOptions options, Duration lifetime) {
        Cancellation cancellation = new Cancellation(lifetime);
        session.direct(cancellation, null, true);
        return RunHandle.await(session.run(), new Background<>(cancellation, () -> {
            try {
                session.open(cancellation, lifetime);
                session.expectWork();
            } catch (RuntimeException | Error e) {
                session.close(HostFailures.from(e));
            }
            return new OpenSandbox(host, session, options, lifetime);
        }));
    }

    @Override
    public String id() {
        return run.id();
    }

    @Override
    public Run start(Task task) {
        return HostFailures.guard(() -> {
            Request.requireCheckForRetries(task.document());
            PreparedAgent agent = PreparedAgent.of(host, options, task.agent());
            TurnLoop.check(agent, task);
            // The messages that a resumed run never acted on go to the first task.
            List<String> messages = run.record().task().agent() == null
                    ? run.record().conversations().messages()
                    : List.of();
            Interaction turns =
                    new TurnLoop(run, agent, task, options.sandboxProvider().capabilities(), messages);
            return take(task, turns, task.document().time(Option.TIMEOUT));
        });
    }

    @Override
    public Result attach(Attachment attachment) {
        return HostFailures.guard(() -> {
                    Task task = attachment.in(options).task();
                    return take(task, new AttachedTurn(host, options, task, attachment), attachment.timeout());
                })
                .await();
    }

    private Run take(Task task, Interaction interaction, Duration limit) {
        TaskLoop.Goal goal = run.plan().mode() == BranchMode.Kind.INTEGRATE ? TaskLoop.Goal.KEEP : TaskLoop.Goal.LAND;
        return new RunHandle(run, interaction, next(limit, interaction, cancellation -> {
            session.assign(task, interaction.agent());
            new TaskLoop(session, task, interaction, goal, TaskLoop.Start.NEW).run(cancellation);
        }));
    }

    @Override
    public Result integrate() {
        return RunHandle.await(run, next(lifetime, null, cancellation -> {
            session.collect(false);
            session.land(session.gates(), cancellation);
        }));
    }

    @Override
    public Execution exec(String script) {
        refuseIfClosed();
        return HostFailures.guard(() -> session.exec(script));
    }

    private synchronized Background<Result> next(
            Duration limit, @Nullable Interaction interaction, Consumer<Cancellation> steps) {
        refuseIfClosed();
        if (last != null && !last.isDone()) {
            throw new OutpostException(
                    ErrorCode.BUSY, "A turn is under way in this sandbox.", "Wait for it, or cancel it.");
        }
        Cancellation cancellation = new Cancellation(limit);
        session.direct(cancellation, interaction, false);
        last = new Background<>(cancellation, () -> {
            lastFailure = null;
            try {
                steps.accept(cancellation);
            } catch (RuntimeException e) {
                lastFailure = HostFailures.from(e);
            }
            if (interaction != null) {
                interaction.close();
            }
            return session.pause(lastFailure);
        });
        return last;
    }

    /** It holds no monitor while it waits, since a listener may call this sandbox meanwhile. */
    @Override
    public void close() {
        if (!beginClosing()) {
            closed.join();
            return;
        }
        try {
            if (last != null) {
                last.cancelAndWait();
            }
            new Background<>(new Cancellation(lifetime), () -> session.close(lastFailure)).await();
        } catch (OutpostException e) {
            // The caller has already been told how the last turn ended.
            if (lastFailure == null || e.result().filter(Result::needsRecovery).isPresent()) {
                throw e;
            }
        } finally {
            closed.complete(null);
            run.events().drain();
        }
    }

    private synchronized boolean beginClosing() {
        boolean first = !closing;
        closing = true;
        return first;
    }

    private synchronized void refuseIfClosed() {
        if (closing) {
            throw new OutpostException(ErrorCode.INVALID_INPUT, "The sandbox is closed.", "Open a new one.");
        }
    }
}
