package dev.outpost.recorded;

import dev.outpost.document.Option;
import dev.outpost.event.Phase;
import dev.outpost.io.Cancellation;
import dev.outpost.io.HostFailures;
import dev.outpost.job.Job;
import dev.outpost.job.SandboxOptions;
import dev.outpost.landing.Gate;
import dev.outpost.lifecycle.Features;
import dev.outpost.lifecycle.Recovery;
import dev.outpost.sandbox.Allocation;
import dev.outpost.sandbox.Provisioning;
import dev.outpost.sandbox.Resource;
import dev.outpost.store.OwnedRun;
import dev.outpost.store.RunSecrets;
import dev.outpost.workspace.Copies;
import dev.outpost.workspace.Guest;
import dev.outpost.workspace.Plan;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A new sandbox in which gates judge the work of a run that has ended. It starts only when one of them needs it. */
final class CheckSandbox implements Gate.Site, AutoCloseable {
    private final OwnedRun run;
    private final Features features;
    private final Supplier<Job> job;
    private Map<String, String> environment = Map.of();
    private @Nullable Allocation allocation;
    private String start = "";

    /** The job is asked for only then, since it may need a secret that the user has to give again. */
    CheckSandbox(OwnedRun run, Features features, Supplier<Job> job) {
        this.run = run;
        this.features = features;
        this.job = job;
    }

    @Override
    public <T> T at(String commit, Cancellation cancellation, Function<Guest, T> work) {
        Allocation sandbox = allocation == null ? open(commit, cancellation) : allocation;
        if (!commit.equals(start)) {
            cancellation.run(() -> sandbox.stage().send(commit, start));
        }
        return sandbox.stage().with(commit, () -> false, work);
    }

    /** The workspace starts at the commit to be judged, so that the setup steps see that commit's dependencies. */
    private Allocation open(String commit, Cancellation cancellation) {
        if (run.record().sandbox().mayExist()) {
            throw Recovery.notEnded(run.id());
        }
        Job whole = job.get();
        SandboxOptions options = features.complete(run, whole.options(), cancellation);
        Plan plan = run.plan()
                .forCheck(options.placement(), commit, run.record().work().parts());
        Copies copies =
                Copies.checked(run.repository(), plan, options.document().texts(Option.COPY));
        Allocation opened = new Allocation(
                run,
                options.sandboxProvider(),
                features.resources(run.host(), options, plan, new Features.Use.OnlyGates()),
                () -> plan);
        new RunSecrets(run).recall(options.document());
        environment = options.environment();
        allocation = opened;
        start = commit;
        new Provisioning(run, options, opened).openForCheck(plan, copies, cancellation.remaining(), cancellation);
        cancellation.run(opened::endSetup);
        return opened;
    }

    @Override
    public Map<String, String> environment() {
        return environment;
    }

    @Override
    public boolean hasAgent() {
        return false;
    }

    @Override
    public void close() {
        if (allocation != null && run.record().sandbox().mayExist()) {
            allocation.resources().forEach(Resource::stop);
            run.events().phase(Phase.CLOSING);
            try {
                allocation.release();
            } catch (RuntimeException e) {
                run.remember(record -> record.notRemoved(HostFailures.from(e)));
            }
        }
    }
}
