package dev.outpost.state;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a piece of work goes on a remote, and how far it has got. A run that resumes the work inherits it.
 *
 * @param due whether the user has asked for a push that is not complete
 * @param sent the commits that Outpost has tried to put on that branch. Each is recorded before the attempt.
 * @param arrived the last of them that the remote is known to have
 * @param proposal present if the work is to have a pull request
 */
public record Push(
        String remote,
        String branch,
        boolean due,
        List<String> sent,
        @Nullable String arrived,
        @Nullable Proposal proposal) {
    /**
     * A pull request.
     *
     * @param forges what the user has said about forges
     * @param base the branch that the user named for it
     * @param url present once it is open
     * @param commit the one that its text describes
     */
    public record Proposal(
            List<String> forges,
            @Nullable String base,
            @Nullable String url,
            @Nullable String commit) {}

    public Push withDue(boolean due) {
        return new Push(remote, branch, due, sent, arrived, proposal);
    }

    public Push sending(String commit) {
        return new Push(
                remote,
                branch,
                true,
                Stream.concat(sent.stream(), Stream.of(commit)).distinct().toList(),
                arrived,
                proposal);
    }

    public Push arrivedAt(String commit) {
        return new Push(remote, branch, due, sent, commit, proposal);
    }

    public Push proposedAt(String url) {
        Proposal asked = requireNonNull(proposal);
        return new Push(remote, branch, due, sent, arrived, new Proposal(asked.forges(), asked.base(), url, arrived));
    }

    /** As Git names the branch here: {@code origin/topic}. */
    public String trackingName() {
        return remote + "/" + branch;
    }
}
