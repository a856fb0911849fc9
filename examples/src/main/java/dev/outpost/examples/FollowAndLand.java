package dev.outpost.examples;

import dev.outpost.Outpost;
import dev.outpost.event.Event;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.run.Runs;

/** Follows a run that any process owns, and lands its work if that is small. Its argument is the run's name. */
public final class FollowAndLand {
    private FollowAndLand() {}

    public static void main(String[] args) {
        Runs runs = Outpost.create().runs();
        runs.follow(args[0], event -> {
            if (event instanceof Event.Text text) {
                System.out.println("The agent says: " + text.text());
            }
        });

        Result result = runs.get(args[0]);
        System.out.println("Status: " + result.status());
        if (result.status() == Status.HELD && result.diff().insertions() < 100) {
            Result landed = runs.land(result.id());
            System.out.println("Landed on " + landed.deliveredTo().orElseThrow());
        }
    }
}
