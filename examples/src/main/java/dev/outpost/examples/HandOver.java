package dev.outpost.examples;

import dev.outpost.Outpost;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.run.Run;

/** Starts a run that outlives this process, and is held for review. Its arguments are a ticket's name and the brief. */
public final class HandOver {
    private HandOver() {}

    public static void main(String[] args) {
        Outpost outpost = Outpost.create();
        Job job = Job.builder()
                .name(args[0])
                .brief(Brief.text(args[1]))
                .verify("npm test")
                .review(true)
                .build();

        Run run = outpost.detach(outpost.withSettings(job));
        System.out.println(args[0] + " is run " + run.id());
    }
}
