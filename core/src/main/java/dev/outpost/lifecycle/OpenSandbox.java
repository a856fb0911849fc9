package dev.outpost.lifecycle;

import dev.outpost.document.Option;
import dev.outpost.io.Background;
import dev.outpost.io.Cancellation;
import dev.outpost.io.HostFailures;
import dev.outpost.io.Threads;
import dev.outpost.job.Attachment;
import dev.outpost.job.BranchMode;
import dev.outpost.job.Job;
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
import dev.outpost.state.RunNames;
import dev.outpost.store.OwnedRun;
import dev.outpost.turn.AttachedTurn;
import dev.outpost.turn.Interaction;
import dev.outpost.turn.TurnLoop;
import dev.outpost.turn.TurnPolicy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A session that stays open between the steps that its user asks for. */
final class OpenSandbox implements Sandbox {
    private final Dispatch dispatch;
    private final Host host;
    private final SandboxOptions options;
    private final Duration lifetime;
    private final Session session;
    private final OwnedRun run;
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private @Nullable Background<Result> last;
    private @Nullable OutpostException lastFailure;
    private boolean closing;

    private OpenSandbox(Dispatch dispatch, Session session, SandboxOptions options, Duration lifetime) {
        this.dispatch = dispatch;
        host = dispatch.host();
        this.session = session;
        this.options = options;
        this.lifetime = lifetime;
        run = session.run();
    }

    static Sandbox open(Dispatch dispatch, Beginning beginning, SandboxOptions options, Duration lifetime) {
        try (Cancellation cancellation = new Cancellation(lifetime)) {
            Runnable opened = dispatch.live().add(cancellation::stop);
            try {
                OpenSandbox sandbox = new OpenSandbox(dispatch, beginning.record(run -> {}), options, lifetime);
                sandbox.session.direct(cancellation, null, true);
                return RunHandle.await(sandbox.run, new Background<>(cancellation, () -> sandbox.start(cancellation)));
            } finally {
                opened.run();
            }
        }
    }

    private Sandbox start(Cancellation cancellation) {
        try {
            session.announce();
            session.open(cancellation, lifetime);
            session.expectWork();
            // A failure to close leaves the run for recovery, which its record says.
            Runnable over = dispatch.live().add(why -> {
                var unused = Threads.call("close", Executors.callable(this::close));
            });
            var unused = closed.thenRun(over);
        } catch (RuntimeException | Error e) {
            session.close(HostFailures.from(e));
        }
        return this;
    }

    @Override
    public String id() {
        return run.id();
    }

    @Override
    public Run start(Task task) {
        return HostFailures.guard(() -> {
            PreparedAgent agent = PreparedAgent.of(host, options, task.agent());
            TurnLoop.check(agent, task);
            TurnPolicy policy = dispatch.features()
                    .policy(
                            host,
                            Job.of(task, options),
                            agent,
                            MemberOptions.alone(RunNames.NONE).membership());
            if (policy.mayWait()) {
                throw new OutpostException(
                        ErrorCode.UNSUPPORTED,
                        "A sandbox that stays open has a lifetime of its own, so a task in it cannot wait for a limit.",
                        "Leave out ‹--on-limit wait›.");
            }
            // The messages that a resumed run never acted on go to the first task.
            List<String> messages = run.record().task().agent() == null
                    ? run.record().conversations().messages()
                    : List.of();
            Interaction turns =
                    new TurnLoop(run, agent, task, options.sandboxProvider().capabilities(), messages);
            return take(task, turns, policy, task.document().time(Option.TIMEOUT));
        });
    }

    @Override
    public Result attach(Attachment attachment) {
        return HostFailures.guard(() -> {
                    Task task = attachment.in(options).task();
                    Interaction attached = new AttachedTurn(host, options, task, attachment);
                    return take(task, attached, () -> List.of(attached.agent()), attachment.timeout());
                })
                .await();
    }

    private Run take(Task task, Interaction interaction, TurnPolicy policy, Duration limit) {
        TaskLoop.Goal goal = run.plan().mode() == BranchMode.Kind.INTEGRATE ? TaskLoop.Goal.KEEP : TaskLoop.Goal.LAND;
        return new RunHandle(run, interaction, next(limit, interaction, cancellation -> {
            session.assign(task, interaction.agent());
            new TaskLoop(session, task, new Turns(session, interaction, policy, null, null), goal, TaskLoop.Start.NEW)
                    .run(cancellation);
        }));
    }

    @Override
    public Result integrate() {
        return RunHandle.await(run, next(lifetime, null, cancellation -> {
            session.markCommits(cancellation);
            session.collect(false);
            session.deliver(session.gates(), cancellation);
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
                    ErrorCode.BUSY, "An agent is already working in this sandbox.", "Wait for it, or cancel it.");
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
