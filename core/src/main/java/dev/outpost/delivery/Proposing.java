package dev.outpost.delivery;

import static java.util.Objects.requireNonNull;

import dev.outpost.document.ForgeChoice;
import dev.outpost.forge.Forge;
import dev.outpost.git.Branch;
import dev.outpost.git.Remote;
import dev.outpost.io.Cancellation;
import dev.outpost.provider.Host;
import dev.outpost.report.StoredReport;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.run.RunReport;
import dev.outpost.state.Push;
import dev.outpost.state.RecordTexts;
import dev.outpost.store.Chain;
import dev.outpost.store.OwnedRun;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Opens the pull request of pushed work, or updates the one that it has. The forge is asked which, so a crash leaves no second one. */
final class Proposing {
    private static final String BEGIN = "<!-- outpost: begin -->";
    private static final String END = "<!-- outpost: end -->";

    private final OwnedRun run;
    private final Remote remote;
    private final Push.Proposal proposal;
    private final Forge forge;

    /** Fails, before anything is pushed, if the forge is unknown or its program or token is missing. */
    Proposing(OwnedRun run, Remote remote, Push.Proposal proposal) {
        this.run = run;
        this.remote = remote;
        this.proposal = proposal;
        forge = forge(run.host(), remote, proposal.forges());
    }

    static Forge forge(Host host, Remote remote, List<String> choices) {
        return Forge.of(
                host,
                remote.name(),
                remote.url(),
                choices.stream().map(ForgeChoice::parse).toList());
    }

    void openOrUpdate(Cancellation cancellation) {
        Push push = requireNonNull(run.record().push());
        RunReport report = new StoredReport(
                run.host(), Chain.of(run.store(), RecordTexts.masked(run.record(), run.secrets()::mask)));
        String text = BEGIN + "\n\n" + report.markdown() + "\n" + END;
        try {
            cancellation
                    .unlessStopped(() -> forge.find(push.branch())
                            .map(open -> updated(open, text))
                            .or(() -> opened(push, report.title(), text)))
                    .ifPresent(request -> run.update(record -> record.with(push.proposedAt(request.url()))));
        } catch (OutpostException e) {
            throw e.code() != ErrorCode.PUSH_FAILED
                    ? e
                    : e.withMessage("The commits are on " + push.trackingName() + ", but the pull request could not be "
                            + (proposal.url() == null ? "opened. " : "updated. ") + e.message());
        }
    }

    /** The title, and what people have written around Outpost's text or in its place, stay as they are. */
    private Forge.PullRequest updated(Forge.PullRequest open, String text) {
        int begin = open.text().indexOf(BEGIN);
        int end = open.text().indexOf(END, begin);
        if (begin >= 0 && end >= 0) {
            String whole = open.text().substring(0, begin) + text + open.text().substring(end + END.length());
            if (!whole.equals(open.text())) {
                forge.rewrite(open, whole);
            }
        }
        return open;
    }

    private Optional<Forge.PullRequest> opened(Push push, String title, String text) {
        if (proposal.url() != null && Objects.equals(proposal.commit(), push.arrived())) {
            run.note("Its pull request has been merged or closed, so no other was opened for the same commits.");
            return Optional.empty();
        }
        String base = Optional.ofNullable(proposal.base())
                .or(() -> run.record()
                        .usersBranch()
                        .filter(branch -> !branch.equals(Branch.DETACHED))
                        .map(remote::nameOf)
                        .filter(branch -> !branch.equals(push.branch())))
                .orElseGet(forge::defaultBranch);
        try {
            return Optional.of(forge.open(push.branch(), base, title, text));
        } catch (OutpostException e) {
            if (e.code() != ErrorCode.PUSH_FAILED) {
                throw e;
            }
            // A request whose answer was lost, or that a killed process left under way, may have opened it after all.
            return Optional.of(forge.find(push.branch())
                    .orElseThrow(() -> e.withFurtherRemedy(
                            "It is meant for the branch " + base + ". To try again: ‹outpost push " + run.id()
                                    + "›\nOr for another: ‹outpost push --pr-base BRANCH " + run.id() + "›")));
        }
    }
}
