package dev.outpost.lifecycle;

import dev.outpost.io.Cancellation;
import dev.outpost.landing.Gate;
import dev.outpost.sandbox.Allocation;
import dev.outpost.store.OwnedRun;
import dev.outpost.store.Visitors;
import dev.outpost.workspace.Guest;
import java.util.Map;
import java.util.function.Function;

/** Lets gates run commands in the agent's own workspace, where its build's caches are. */
record WorkspaceSite(OwnedRun run, Allocation allocation, Map<String, String> environment) implements Gate.Site {
    @Override
    public <T> T at(String commit, Cancellation cancellation, Function<Guest, T> work) {
        cancellation.run(allocation::endSetup);
        if (!commit.equals(run.record().tip())) {
            cancellation.run(() -> allocation.stage().send(commit, run.record().tip()));
        }
        Visitors visitors = run.visitors();
        boolean alone = !visitors.seen();
        T verdict = allocation.stage().with(commit, visitors::seen, work);
        // Someone who came meanwhile may have changed the verdict. The second time, the commit gets a directory of its
        // own.
        return alone && visitors.seen() ? allocation.stage().with(commit, visitors::seen, work) : verdict;
    }

    @Override
    public boolean hasAgent() {
        return true;
    }
}
