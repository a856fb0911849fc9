package dev.outpost.examples;

import dev.outpost.Outpost;
import dev.outpost.agent.claude.ClaudeCode;
import dev.outpost.agent.codex.Codex;
import dev.outpost.job.Answer;
import dev.outpost.job.BranchMode;
import dev.outpost.job.Brief;
import dev.outpost.job.SandboxOptions;
import dev.outpost.job.Task;
import dev.outpost.result.Result;
import dev.outpost.run.Sandbox;
import java.util.List;

/** One agent writes, the tests run, and another agent decides whether the work is merged. */
public final class ImplementAndReview {
    private ImplementAndReview() {}

    /** What the reviewer answers. */
    public record Review(boolean approved, List<String> findings) {}

    public static void main(String[] args) {
        SandboxOptions options =
                SandboxOptions.builder().branchMode(BranchMode.integrate()).build();
        Answer<Review> review = Answer.of(Review.class);

        try (Sandbox sandbox = Outpost.create().open(options)) {
            sandbox.dispatch(Task.of(ClaudeCode.create(), Brief.text("Add paging to the order list, and commit.")));
            boolean passes = sandbox.exec("mvn -q verify").status() == 0;
            Result reviewed = sandbox.dispatch(Task.builder()
                    .agent(Codex.create())
                    .brief(Brief.text("Review the last commit."))
                    .answer(review)
                    .build());
            if (passes && review.from(reviewed).approved()) {
                sandbox.integrate();
            }
        }
    }
}
