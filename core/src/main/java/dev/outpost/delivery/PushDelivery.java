package dev.outpost.delivery;

import static java.util.Objects.requireNonNull;

import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.event.Phase;
import dev.outpost.git.Remote;
import dev.outpost.git.Repository;
import dev.outpost.io.Cancellation;
import dev.outpost.job.BranchMode;
import dev.outpost.landing.Delivery;
import dev.outpost.landing.Gate;
import dev.outpost.landing.Gates;
import dev.outpost.lifecycle.Features;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.state.LandingState;
import dev.outpost.state.Push;
import dev.outpost.state.RunRecord;
import dev.outpost.store.Chain;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Plan;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Pushes work that has passed the gates to a branch of its own on a remote, and proposes it there if that is asked for. */
public final class PushDelivery implements Delivery {
    private final JobDocument job;
    private final Optional<String> branch;

    /** The branch is the remote's, if the user has named one. */
    public PushDelivery(JobDocument job, Optional<String> branch) {
        this.job = job;
        this.branch = branch;
    }

    /** For a run that is about to begin. It refuses now what would otherwise fail when the agent's work is done. */
    public static PushDelivery ofRun(Host host, JobDocument job, Repository repository, Plan plan, Features.Use use) {
        if (use instanceof Features.Use.Open) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "A sandbox that stays open does not push.",
                    "Use ‹--no-push›, and push its run once it is closed.");
        }
        if (plan.mode() == BranchMode.Kind.CURRENT) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "Work that is pushed needs a branch of its own, and the current mode uses yours.",
                    "Leave out the branch mode, or name a branch: ‹--branch NAME›");
        }
        Remote remote = Remote.of(repository, remoteIn(job), repository.branch().orElse(""));
        if (job.flag(Option.PR)) {
            var unused = Proposing.forge(host, remote, job.texts(Option.FORGE));
        }
        return new PushDelivery(job, Optional.empty());
    }

    private static Optional<String> remoteIn(JobDocument job) {
        return job.text(Option.PUSH).filter(text -> !text.matches("true|false"));
    }

    /** What the user has chosen for this run counts first, then where the work went before, and then the stored job. */
    @Override
    public void describe(OwnedRun run) {
        RunRecord record = run.record();
        Optional<Push> earlier = Chain.of(run).sameWork().runs().stream()
                .filter(each -> each.id().equals(record.id()) || record.plan().mode() != BranchMode.Kind.NAMED)
                .map(RunRecord::push)
                .filter(Objects::nonNull)
                .reduce((older, newer) -> newer);
        JobDocument chosen = job.without(option ->
                job.values(option).stream().noneMatch(value -> value.source().isForThisRun()));
        String remote = Remote.of(
                        run.repository(),
                        remoteIn(chosen).or(() -> earlier.map(Push::remote)).or(() -> remoteIn(job)),
                        run.repository().branch().orElse(""))
                .name();
        String name = branch.or(() -> earlier.map(Push::branch))
                .orElseGet(() -> record.plan().mode() == BranchMode.Kind.NAMED
                        ? record.plan().root().branch()
                        : record.plan().jobBranch(run.repository()));
        Optional<Push> same = earlier.filter(
                push -> push.remote().equals(remote) && push.branch().equals(name));
        Optional<Push.Proposal> asked = earlier.map(Push::proposal);
        boolean proposes = chosen.has(Option.PR)
                ? chosen.flag(Option.PR)
                : earlier.isPresent() ? asked.isPresent() : job.flag(Option.PR);
        Push.Proposal proposal = new Push.Proposal(
                Stream.concat(asked.stream().flatMap(old -> old.forges().stream()), job.texts(Option.FORGE).stream())
                        .distinct()
                        .toList(),
                chosen.text(Option.PR_BASE)
                        .or(() -> asked.map(Push.Proposal::base))
                        .or(() -> job.text(Option.PR_BASE))
                        .orElse(null),
                same.map(Push::proposal).map(Push.Proposal::url).orElse(null),
                same.map(Push::proposal).map(Push.Proposal::commit).orElse(null));
        run.remember(now -> now.with(new Push(
                remote,
                name,
                true,
                same.map(Push::sent).orElse(List.of()),
                same.map(Push::arrived).orElse(null),
                proposes ? proposal : null)));
    }

    @Override
    public void deliver(OwnedRun run, Gates gates, LandingState.Intent overrides, Cancellation cancellation) {
        Push push = requireNonNull(run.record().push());
        Chain work = Chain.of(run).sameWork();
        String tip = run.record().tipOnOwnBranch();
        if (run.record().tip().equals(work.base())) {
            run.update(record -> record.with(push.withDue(false)).noted("There is no commit, so nothing was pushed."));
            return;
        }
        Remote remote = Remote.of(run.repository(), Optional.of(push.remote()), "");
        Optional<Proposing> proposing =
                Optional.ofNullable(push.proposal()).map(proposal -> new Proposing(run, remote, proposal));
        // What the remote has of a named branch has passed the gates, or the user has let it by.
        String from = Optional.ofNullable(push.arrived())
                .filter(old -> run.plan().mode() == BranchMode.Kind.NAMED
                        && run.repository().resolve(old).isPresent()
                        && run.repository().isAncestor(old, tip))
                .orElse(work.base());
        gates.admitPush(
                new Gate.Move(run.plan().root(), push.trackingName(), from, tip, true), overrides, cancellation);
        run.events().phase(Phase.PUSHING);
        try {
            new Pushing(run, remote).push(tip, work.base(), cancellation);
            gates.noteOverrides();
            proposing.ifPresent(next -> next.openOrUpdate(cancellation));
        } catch (OutpostException e) {
            throw e.advice().offers("outpost push")
                    ? e
                    : e.withFurtherRemedy("The work is kept. To try again: ‹outpost push " + run.id() + "›");
        }
        run.update(RunRecord::pushed);
    }
}
