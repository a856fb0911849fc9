package dev.outpost.cache;

import static java.util.Objects.requireNonNull;

import dev.outpost.git.Git;
import dev.outpost.io.Cancellation;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Lock;
import dev.outpost.io.Scripts;
import dev.outpost.job.Cache;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Command;
import dev.outpost.provider.Host;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.sandbox.Helpers;
import dev.outpost.sandbox.Resource;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Guest;
import dev.outpost.workspace.Plan;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One dependency cache in one sandbox. The sandbox writes only to its own view, since Maven and Gradle corrupt a directory that two
 * write at once. What a run that succeeds has added becomes a further layer.
 */
public final class RunCache implements Resource {
    private static final String SCRIPT =
            Scripts.load(RunCache.class, "downloads.sh") + Scripts.load(RunCache.class, "cache.sh");

    private final SandboxOptions options;
    private final Cache cache;
    private final LayerStore store;
    private final Layer.Root root;
    private final LayerView view;
    private @Nullable OwnedRun run;
    private volatile boolean discarded;

    /** Refuses what cannot work, and changes nothing. */
    public RunCache(Host host, SandboxOptions options, Plan plan, Cache cache) {
        this.options = options;
        this.cache = cache;
        check(cache, options);
        store = new LayerStore(
                host, CacheRecord.of(host, options.sandboxProvider(), plan, cache.name(), cache.key(), cache.paths()));
        root = cache.paths().get(0).startsWith("~") ? Layer.Root.HOME : Layer.Root.SYSTEM;
        view = new LayerView(store, options.sandboxProvider(), any -> true);
    }

    private static void check(Cache cache, SandboxOptions options) {
        if (options.placement() == Placement.HOST) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "On the host the agent uses your own caches, so Outpost keeps none.",
                    "Leave out ‹--cache›.");
        }
        for (String file : options.files().keySet()) {
            if (cache.paths().stream().anyMatch(path -> file.startsWith(path + "/"))) {
                throw new OutpostException(
                        ErrorCode.UNSUPPORTED,
                        "The supplied file " + file + " would be saved in the cache " + cache.name() + ".",
                        "Cache a directory that does not hold it.");
            }
        }
    }

    @Override
    public void prepare(OwnedRun owner, Helpers helpers, Cancellation cancellation) {
        run = owner;
        Lock making = cancellation.unlessStopped(() -> Lock.acquire(store.makingLock()));
        try (making) {
            if (!store.hasIndex() && CacheRecord.read(store.directory()).isPresent()) {
                migrate(owner, helpers);
            }
            if (!store.hasIndex()) {
                store.update(UnaryOperator.identity());
            }
            store.record().save(owner.host(), OptionalLong.empty());
            view.open(owner, helpers);
        } catch (OutpostException e) {
            startWithout(owner, e);
        }
    }

    /** State format 1 has one archive, in a volume or on the host, with all that any run had built. */
    private void migrate(OwnedRun owner, Helpers helpers) {
        boolean inVolume = options.sandboxProvider().capabilities().has(Capabilities.Feature.VOLUMES);
        Path onHost = store.directory().resolve("cache.tar");
        List<Path> archives = new ArrayList<>();
        if (inVolume || Files.exists(onHost)) {
            helpers.withVolumes(inVolume ? List.of(store.record().id()) : List.of(), guest -> {
                String old = guest.directory()
                        + (inVolume ? "/volumes/" + store.record().id() : "") + "/cache.tar";
                if (!inVolume) {
                    try (InputStream in = new FileInputStream(onHost.toFile())) {
                        guest.lease().upload(in, old);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                }
                new SandboxArchives(owner, helpers.forFetching(guest))
                        .fetch(ownArchive(guest), script(guest, "migrate", old))
                        .ifPresent(archives::add);
            });
        }
        add(archives);
        if (inVolume) {
            store.update(index -> index.retiring(Stream.of(
                    new Layer.Volume(store.record().id(), store.record().details()))));
        }
    }

    @Override
    public void request(SandboxSpec.Builder spec) {
        view.request(spec);
    }

    @Override
    public void start(OwnedRun owner, Guest guest) {
        try {
            view.restore(guest);
        } catch (OutpostException e) {
            startWithout(owner, e);
        }
        script(guest, "note", changes(guest));
    }

    private void startWithout(OwnedRun owner, OutpostException failure) {
        if (!LayerView.isDamage(failure)) {
            throw failure;
        }
        owner.events().notice(failure.message() + " This run starts without it.");
    }

    @Override
    public void turnFailed() {
        discarded = true;
    }

    @Override
    public void stop() {
        view.close();
    }

    @Override
    public boolean savesAtTheEnd() {
        return true;
    }

    @Override
    public void save(Guest guest) {
        OwnedRun owner = requireNonNull(run);
        if (!discarded) {
            new SandboxArchives(owner, guest)
                    .fetch(ownArchive(guest), script(guest, "pack", changes(guest)))
                    .ifPresent(archive -> {
                        add(List.of(archive));
                        RecordedCaches.trim(owner, options);
                    });
        }
    }

    private void add(List<Path> archives) {
        List<String> folders = cache.paths().stream()
                .map(path -> Git.record(path.replaceFirst("^~?/", "")))
                .toList();
        store.add(archives.stream()
                .map(archive -> new LayerStore.Incoming(
                        root,
                        archive,
                        (name, isFolder) -> folders.stream()
                                .anyMatch(
                                        folder -> name.startsWith(folder + "/") || (isFolder && name.equals(folder)))))
                .toList());
        archives.forEach(FileTrees::delete);
    }

    private String ownArchive(Guest guest) {
        return guest.lease().directory() + "/." + store.record().id() + ".tar";
    }

    private String changes(Guest guest) {
        return root == Layer.Root.HOME
                        && options.sandboxProvider().capabilities().has(Capabilities.Feature.LAYERS)
                ? guest.lease().directory() + "/changes/home"
                : "";
    }

    private String script(Guest guest, String action, String changes) {
        List<String> arguments = new ArrayList<>(List.of(action, ownArchive(guest), changes));
        cache.paths().forEach(path -> arguments.add(path.replaceFirst("^~?/", "./")));
        return guest.require(
                Command.shell(SCRIPT, arguments.toArray(String[]::new)).in(LayerView.place(guest, root)),
                ErrorCode.SETUP_FAILED,
                "The sandbox could not use the cache " + cache.name() + ": ",
                "Check that its user may write there, and that the disk has room.");
    }
}
