package dev.outpost.lifecycle;

import dev.outpost.io.HostFailures;
import dev.outpost.job.Attachment;
import dev.outpost.job.Job;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Host;
import dev.outpost.result.Result;
import dev.outpost.run.Run;
import java.time.Duration;
import java.util.function.Consumer;

/** One job from start to end. */
public final class Dispatch {
    private Dispatch() {}

    public static Run start(Host host, Job job) {
        return start(host, job, Terms.ALONE, id -> {});
    }

    /** Fails if the job's agent could not start, as without its credential. */
    public static void check(Host host, Job job) {
        Assignment.of(host, job.options(), job.task());
    }

    /** The listener gets the run's id once it has a record, before anything is allocated. */
    public static Run start(Host host, Job job, Terms terms, Consumer<String> recorded) {
        Assignment assignment = Assignment.of(host, job.options(), job.task());
        Session session = Session.begin(host, job.options(), assignment, terms);
        try {
            recorded.accept(session.id());
        } catch (RuntimeException e) {
            session.close(HostFailures.from(e));
        }
        Steering steering = session.steering(assignment);
        Work work = new Work(session, assignment, steering, terms);
        return new RunHandle(session, steering, run(session, job.task().timeout(), steering, work::run));
    }

    public static Result attach(Host host, SandboxOptions options, Attachment attachment) {
        AttachedTurn attached = new AttachedTurn(host, options, attachment);
        Session session = Session.begin(host, options, attached.assignment(), Terms.ALONE);
        return attached.await(
                run(session, attachment.timeout(), attached, stop -> session.attach(attached, stop, true)));
    }

    /** Opens the sandbox, does the work and closes, in the background. */
    private static Background<Result> run(Session session, Duration limit, Recipient recipient, Consumer<Stop> work) {
        Stop stop = new Stop(limit);
        session.direct(stop, recipient, true);
        session.limitToOneTask();
        return new Background<>(stop, () -> {
            try {
                session.open(stop, stop.remaining());
                work.accept(stop);
            } catch (RuntimeException | Error e) {
                recipient.close();
                return session.close(HostFailures.from(e));
            }
            return session.close(null);
        });
    }
}
