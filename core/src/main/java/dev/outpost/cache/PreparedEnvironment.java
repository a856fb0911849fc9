package dev.outpost.cache;

import static java.util.Objects.requireNonNull;

import dev.outpost.document.Declaration;
import dev.outpost.document.Option;
import dev.outpost.event.Phase;
import dev.outpost.io.Cancellation;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Lock;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Host;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.sandbox.Helpers;
import dev.outpost.sandbox.Resource;
import dev.outpost.sandbox.SlowStep;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Guest;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Starts a sandbox from what the job's {@code prepare} steps left. The first run that needs that makes it, and the others wait. */
public final class PreparedEnvironment implements Resource {
    private final Host host;
    private final SandboxOptions options;
    private final Function<SandboxOptions, List<Resource>> forTheSteps;
    private @Nullable LayerView view;

    /** The function gives the resources of the sandbox in which the steps run. */
    public PreparedEnvironment(
            Host host, SandboxOptions options, Function<SandboxOptions, List<Resource>> forTheSteps) {
        if (options.placement() == Placement.HOST) {
            Declaration.Condition elsewhere = Option.PREPARE.condition().orElseThrow();
            throw new OutpostException(ErrorCode.UNSUPPORTED, elsewhere.message(), elsewhere.remedy());
        }
        this.host = host;
        this.options = options;
        this.forTheSteps = forTheSteps;
    }

    @Override
    public void prepare(OwnedRun run, Helpers helpers, Cancellation cancellation) {
        PreparedSources sources = new PreparedSources(run, options, helpers.contents());
        String key = cancellation.unlessStopped(sources::key);
        LayerStore store = new LayerStore(
                host,
                CacheRecord.of(host, options.sandboxProvider(), run.plan(), CacheRecord.PREPARED, key, List.of()));
        Lock making = Lock.tryAcquire(store.makingLock()).orElseGet(() -> {
            SlowStep slow = new SlowStep(run.events(), () -> "Waiting for another run to prepare the environment.");
            try (slow) {
                return cancellation.unlessStopped(() -> Lock.acquire(store.makingLock()));
            }
        });
        // A run in place has the user's own ignored files.
        LayerView opened = new LayerView(
                store,
                options.sandboxProvider(),
                root -> root == Layer.Root.HOME || !helpers.contents().inPlace());
        view = opened;
        try (making) {
            boolean isNew = !store.isWhole();
            if (isNew) {
                run.events().phase(Phase.PREPARING);
                List<LayerStore.Incoming> archives =
                        new Preparing(run, options, helpers, cancellation).run(sources.plan(), forTheSteps);
                store.replace(archives);
                archives.forEach(incoming -> FileTrees.delete(incoming.archive()));
            }
            store.record().save(host, OptionalLong.empty());
            opened.open(run, helpers);
            if (isNew) {
                RecordedCaches.trim(run, options);
                run.events().phase(Phase.STARTING);
            }
        }
    }

    @Override
    public void request(SandboxSpec.Builder spec) {
        requireNonNull(view).request(spec);
    }

    @Override
    public void start(OwnedRun run, Guest guest) {
        requireNonNull(view).restore(guest);
    }

    @Override
    public void stop() {
        Optional.ofNullable(view).ifPresent(LayerView::close);
    }
}
