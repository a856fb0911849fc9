package dev.outpost.examples;

import dev.outpost.Outpost;
import dev.outpost.event.Event;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Run;

/** Starts a run in this process, in the current directory's repository, and prints what the agent does. Its argument is the brief. */
public final class WatchRun {
    private WatchRun() {}

    public static void main(String[] args) {
        Outpost outpost = Outpost.create();
        Job job = Job.builder()
                .brief(Brief.text(args[0]))
                .verify("npm test")
                .listener(event -> {
                    if (event instanceof Event.ToolStarted tool) {
                        System.out.println("The agent uses " + tool.name());
                    }
                })
                .build();

        Run run = outpost.start(outpost.withSettings(job));
        System.out.println("Started run " + run.id());
        try {
            Result result = run.await();
            System.out.println("Status: " + result.status());
            result.commits().forEach(commit -> System.out.println("Landed: " + commit.subject()));
        } catch (OutpostException e) {
            System.out.println(e.code() + ": " + e.message() + " " + e.remedy());
        }
    }
}
