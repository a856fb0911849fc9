package dev.outpost.lifecycle;

import dev.outpost.document.Option;
import dev.outpost.io.Background;
import dev.outpost.io.Cancellation;
import dev.outpost.io.HostFailures;
import dev.outpost.job.Attachment;
import dev.outpost.job.Job;
import dev.outpost.job.SandboxOptions;
import dev.outpost.job.Task;
import dev.outpost.provider.Host;
import dev.outpost.result.Result;
import dev.outpost.run.Run;
import dev.outpost.run.Sandbox;
import dev.outpost.sandbox.PreparedAgent;
import dev.outpost.state.Identity;
import dev.outpost.store.OwnedRun;
import dev.outpost.turn.AttachedTurn;
import dev.outpost.turn.Interaction;
import dev.outpost.turn.TurnLoop;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The ways to start a run. Each is the same steps of a {@link Session}. */
public record Dispatch(Host host, Features features) {
    public Run start(Job job) {
        return start(job, null, id -> {});
    }

    /** The job with all that a run would add to it. Fails if it could not be completed. */
    public Job complete(Job job) {
        return Request.of(host, job, null).job();
    }

    /** Fails if the job's agent could not start, as without its credential. */
    public void check(Job job) {
        Request.of(host, job, null).agent(host);
    }

    /** The listener gets the run's id before it has a record, so that no crash leaves a run that the caller does not know. */
    public Run start(Job job, @Nullable MemberOptions member, Consumer<String> named) {
        Request request = Request.of(host, job, member);
        PreparedAgent agent = request.agent(host);
        Session session = Session.begin(host, features, request, agent, named);
        OwnedRun run = session.run();
        Task task = request.job().task();
        Interaction turns = new TurnLoop(
                run,
                agent,
                task,
                request.job().options().sandboxProvider().capabilities(),
                run.record().conversations().messages());
        TaskLoop.Goal goal =
                request.member().role() == Identity.Role.CANDIDATE ? TaskLoop.Goal.PASS : TaskLoop.Goal.LAND_AND_END;
        return run(
                new TaskLoop(session, task, turns, goal, request.start()),
                task.document().time(Option.TIMEOUT));
    }

    public Result attach(SandboxOptions options, Attachment attachment) {
        Request request = Request.of(host, attachment.in(options), null).byUser();
        Task task = request.job().task();
        Interaction attached = new AttachedTurn(host, request.job().options(), task, attachment);
        Session session = Session.begin(host, features, request, request.checked(attached.agent()));
        return run(
                        new TaskLoop(session, task, attached, TaskLoop.Goal.LAND_AND_END, TaskLoop.Start.NEW),
                        attachment.timeout())
                .await();
    }

    public Sandbox open(SandboxOptions given) {
        Request request = Request.of(
                        host,
                        Job.builder()
                                .change(empty -> given.document())
                                .listener(given.listener())
                                .build(),
                        null)
                .byUser();
        return OpenSandbox.open(
                host,
                Session.begin(host, features, request, null),
                request.job().options(),
                given.lifetime());
    }

    /** Opens the sandbox, does the task and closes, in the background. */
    private static Run run(TaskLoop loop, Duration limit) {
        Session session = loop.session();
        Cancellation cancellation = new Cancellation(limit);
        session.direct(cancellation, loop.interaction(), true);
        return new RunHandle(session.run(), loop.interaction(), new Background<>(cancellation, () -> {
            try {
                session.open(cancellation, cancellation.remaining());
                loop.run(cancellation);
            } catch (RuntimeException | Error e) {
                loop.interaction().close();
                return session.close(HostFailures.from(e));
            }
            return session.close(null);
        }));
    }
}
