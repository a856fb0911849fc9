package dev.outpost.lifecycle;

import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.job.Job;
import dev.outpost.job.Task;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.sandbox.PreparedAgent;
import dev.outpost.settings.JobResolver;
import dev.outpost.state.RunNames;
import dev.outpost.store.RunStore;
import dev.outpost.turn.TurnLoop;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A job as it is about to run: complete, with the values of its variables.
 *
 * @param resumption present if it continues an earlier run
 */
record Request(Job job, MemberOptions member, @Nullable Resumption resumption) {

    static Request of(Host host, Job given) {
        return of(host, given, MemberOptions.alone(RunNames.NONE));
    }

    static Request of(Host host, Job given, MemberOptions member) {
        JobDocument document = given.document();
        Optional<String> earlier = document.text(Option.RESUME);
        if (!member.isInGroup()) {
            earlier.map(new RunStore(host)::find).ifPresent(Resumption::requireEnded);
            document = new JobResolver(host).toRun(document);
        } else {
            document = new JobResolver(host)
                    .toRun(document.with(Option.RESUME, null))
                    .with(Option.RESUME, earlier.orElse(null));
        }
        Resumption resumption = earlier.isEmpty() ? null : new Resumption(host, document, member);
        JobDocument whole = resumption == null ? document : resumption.withBrief(document);

        return new Request(given.toBuilder().change(old -> whole).build(), member, resumption);
    }

    /** For a terminal or an open sandbox, where no agent carries on by itself. */
    Request byUser() {
        Optional.ofNullable(resumption).ifPresent(Resumption::expectNewTask);
        return this;
    }

    @Nullable
    String resumedId() {
        return resumption == null ? null : resumption.id();
    }

    @Nullable
    String lastAgent() {
        return resumption == null ? null : resumption.lastAgent().orElse(null);
    }

    TaskLoop.Start start() {
        if (resumption == null || !resumption.carriesOn()) {
            return TaskLoop.Start.NEW;
        }
        return member.isInGroup() && !member.membership().again() ? TaskLoop.Start.INTERRUPTED : TaskLoop.Start.RESUMED;
    }

    /** The job's agent for unattended work. Fails if it could not start, as without its credential or a brief. */
    PreparedAgent agent(Host host) {
        Task task = job.task();
        boolean hasBrief = task.document().has(Option.COMMAND)
                || !task.brief().content().isEmpty()
                || task.document().values(Option.AGENT).stream().anyMatch(agent -> agent.object() != null);
        if (!hasBrief
                && (resumption == null || !resumption.needsNoBrief(task.agent().name()))) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "There is no brief.",
                    "Say what the agent should do: ‹outpost run "
                            + (resumption == null ? "" : "--resume " + resumption.id() + " ") + "BRIEF›");
        }
        PreparedAgent agent = PreparedAgent.of(host, job.options(), task.agent());
        TurnLoop.check(agent, task);
        return checked(agent);
    }

    PreparedAgent checked(PreparedAgent agent) {
        if (resumption != null) {
            resumption.checkAgent(agent, job.task().document());
        }
        return agent;
    }
}
