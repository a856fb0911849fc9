package dev.outpost.delivery;

import static java.util.Objects.requireNonNull;

import dev.outpost.git.Git;
import dev.outpost.git.Remote;
import dev.outpost.io.Cancellation;
import dev.outpost.io.Scripts;
import dev.outpost.job.BranchMode;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.state.Push;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Snapshot;
import java.util.Optional;

/** Brings a run's commits to its branch on a remote. It replaces no commit there but one that the same work has put there. */
record Pushing(OwnedRun run, Remote remote) {
    /** The base is the commit beyond which the tip has the work. */
    void push(String tip, String base, Cancellation cancellation) {
        refuseUnpushedSubmodules();
        int others = remote.lacks(base);
        run.update(record -> record.with(state().sending(tip)));
        cancellation.run(() -> {
            remote.pushLfsContent(tip);
            remote.push(tip, state().branch(), Optional.empty()).ifPresent(refusal -> settle(refusal, tip));
        });
        run.update(record -> record.with(state().arrivedAt(tip)));
        if (others > 0) {
            run.note("The push also took along " + (others == 1 ? "a commit" : others + " commits")
                    + " from before the run, which " + remote.name() + " lacked.");
        }
    }

    private Push state() {
        return requireNonNull(run.record().push());
    }

    /** The branch may have the work already, or only this work's earlier commits, which the agent has since amended. */
    private void settle(Remote.Refusal refusal, String tip) {
        String branch = state().branch();
        Optional<String> theirs = remote.fetch(branch, run.plan().ref("merge"));
        if (theirs.filter(commit -> run.repository().isAncestor(tip, commit)).isPresent()) {
            return;
        }
        // Others may have built on any branch but the job's own.
        boolean ours = refusal.behind()
                && run.plan().mode() != BranchMode.Kind.NAMED
                && Plan.isJobBranch("refs/heads/" + branch)
                && theirs.filter(state().sent()::contains).isPresent();
        Optional<Remote.Refusal> last = ours ? remote.push(tip, branch, theirs) : Optional.of(refusal);
        if (last.isPresent()) {
            throw rejected(last.get(), tip);
        }
    }

    private OutpostException rejected(Remote.Refusal refusal, String tip) {
        String elsewhere = "‹outpost push --to BRANCH " + run.id() + "›";
        if (!refusal.behind()) {
            return new OutpostException(
                    ErrorCode.PUSH_REJECTED,
                    remote.name() + " refused the push to " + state().branch() + ": " + refusal.reason(),
                    "The work is kept. Once that is put right: ‹outpost push " + run.id()
                            + "›\nOr push it to another branch: " + elsewhere);
        }
        String both = Scripts.quote(remote.name()) + " ";
        return new OutpostException(
                ErrorCode.PUSH_REJECTED,
                state().trackingName() + " has commits that the work lacks, and Outpost does not overwrite them.",
                "The work is kept. Push it to another branch: " + elsewhere
                        + "\nOr join the two yourself: git switch --detach " + tip.substring(0, 12)
                        + " && git pull --no-rebase " + both + Scripts.quote(state().branch()) + " && git push " + both
                        + Scripts.quote("HEAD:" + state().branch()));
    }

    /** Nobody could check the pushed commit out without them. */
    private void refuseUnpushedSubmodules() {
        for (Part part : run.plan().parts().subList(1, run.plan().parts().size())) {
            run.record()
                    .work()
                    .of(part)
                    .map(Snapshot::tip)
                    .filter(tip -> run
                            .repository()
                            .changedPaths(run.plan().base(), run.record().tip())
                            .stream()
                            .map(Git::readable)
                            .anyMatch(path -> part.prefix().startsWith(path + "/")))
                    .filter(tip -> run.open(part)
                            .git()
                            .text("for-each-ref", "--count=1", "--contains=" + tip, "refs/remotes")
                            .isEmpty())
                    .ifPresent(tip -> {
                        throw new OutpostException(
                                ErrorCode.PUSH_REJECTED,
                                "The work needs new commits in the submodule " + part.path() + ", which no remote has.",
                                "Push those first: git -C " + Scripts.quote(part.path()) + " push origin "
                                        + tip.substring(0, 12) + ":refs/heads/" + Scripts.quote(state().branch())
                                        + "\nAnd then the work: ‹outpost push " + run.id() + "›");
                    });
        }
    }
}
