package dev.outpost.examples;

import dev.outpost.Outpost;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.result.Result;
import dev.outpost.run.DiffOptions;
import dev.outpost.run.PushOptions;
import dev.outpost.run.Runs;

/** Holds a run, prints what a reviewer would read, and opens its pull request. */
public final class ReviewAndPropose {
    private ReviewAndPropose() {}

    public static void main(String[] args) {
        Outpost outpost = Outpost.create();
        Result held = outpost.dispatch(Job.builder()
                .brief(Brief.text("Make the importer accept empty files, and commit."))
                .verify("mvn -q verify")
                .protect("src/test/**")
                .review(true)
                .build());

        Runs runs = outpost.runs();
        System.out.println(runs.report(held.id()).markdown());
        runs.diff(held.id(), DiffOptions.defaults().withStat(true), System.out);
        Result proposed = runs.push(held.id(), PushOptions.defaults().withPullRequest(true));
        System.out.println(proposed.pullRequest().orElseThrow());
    }
}
