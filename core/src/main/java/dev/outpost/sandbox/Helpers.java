package dev.outpost.sandbox;

import dev.outpost.io.Cancellation;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Locator;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.state.SandboxState;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Copies;
import dev.outpost.workspace.Guest;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Workspace;
import java.util.List;
import java.util.function.Consumer;

/** Short-lived sandboxes that work for a run before its own exists. Each is recorded first, so that recovery removes it. */
public final class Helpers {
    private final OwnedRun run;
    private final SandboxProvider provider;
    private final Plan contents;
    private final Fetching fetching;
    private final Cancellation cancellation;

    Helpers(OwnedRun run, SandboxProvider provider, Plan contents, Fetching fetching, Cancellation cancellation) {
        this.run = run;
        this.provider = provider;
        this.contents = contents;
        this.fetching = fetching;
        this.cancellation = cancellation;
    }

    /** What the run's own workspace will hold. */
    public Plan contents() {
        return contents;
    }

    /** The guest, with the bounds that apply to all that comes back from a sandbox. */
    public Guest forFetching(Guest guest) {
        return fetching.other(guest);
    }

    /** Does the work in a sandbox that has only these volumes. */
    public void withVolumes(List<String> volumes, Consumer<Guest> work) {
        with(
                Resources.NONE,
                spec -> volumes.forEach(spec::volume),
                lease -> cancellation.run(() -> work.accept(new Guest(lease, lease.directory()))));
    }

    /** Does the work in a checkout of the plan, once the resources have started. */
    public void inCheckout(Plan plan, Copies copies, int depth, List<Resource> resources, Consumer<Guest> work) {
        Workspace workspace = Workspace.ofHelper(run.host(), plan);
        workspace.create(copies, depth);
        Resources all = new Resources(resources);
        with(all, spec -> workspace.mounts().forEach(spec::mount), lease -> {
            Guest guest = workspace.in(all.around(lease));
            cancellation.run(() -> {
                workspace.fill(guest);
                resources.forEach(resource -> resource.start(run, guest));
            });
            work.accept(guest);
        });
        workspace.delete();
    }

    private void with(Resources all, Consumer<SandboxSpec.Builder> request, Consumer<Lease> work) {
        Locator locator = provider.locate(run.host(), Allocation.furtherName(run));
        SandboxSpec spec = all.request(
                all.describe(SandboxState.planned(provider.name(), locator)), cancellation.remaining(), request);
        run.update(record -> record.with(record.sandbox().withHelper(locator, true)));
        try (Lease lease = cancellation.unlessStopped(() -> provider.acquire(run.host(), spec))) {
            try {
                work.accept(lease);
            } finally {
                all.each().forEach(Resource::stop);
            }
        }
        run.update(record -> record.with(record.sandbox().withHelper(locator, false)));
    }
}
