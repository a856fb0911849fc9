package dev.outpost.cache;

import dev.outpost.catalog.Providers;
import dev.outpost.document.Option;
import dev.outpost.io.FileTrees;
import dev.outpost.io.HostFailures;
import dev.outpost.io.Sizes;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Host;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.result.OutpostException;
import dev.outpost.run.Caches;
import dev.outpost.store.OwnedRun;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** {@link Caches} over the state directory. */
public final class RecordedCaches implements Caches {
    private final Host host;
    private final Function<String, SandboxProvider> providers;

    /** The function makes a provider from its name. */
    public RecordedCaches(Host host, Function<String, SandboxProvider> providers) {
        this.host = host;
        this.providers = providers;
    }

    @Override
    public List<Entry> list() {
        return HostFailures.guard(() -> FileTrees.list(CacheRecord.all(host)).stream()
                .<Entry>flatMap(directory -> CacheRecord.read(directory).stream())
                .sorted(Comparator.comparing(Entry::repository).thenComparing(Entry::name))
                .toList());
    }

    @Override
    public void clear(Entry entry) {
        CacheRecord record = (CacheRecord) entry;
        HostFailures.run(() -> new LayerStore(host, record).delete(providers.apply(record.provider())));
    }

    /** Deletes the caches that were used longest ago until the rest fit the job's limit. One that is in use stays. */
    static void trim(OwnedRun run, SandboxOptions options) {
        RecordedCaches caches = new RecordedCaches(
                run.host(),
                name -> name.equals(options.sandboxProvider().name())
                        ? options.sandboxProvider()
                        : Providers.recorded(name));
        long limit = Sizes.parse(options.document().text(Option.CACHE_LIMIT).orElseThrow())
                .orElseThrow();
        List<LayerStore> oldestFirst = caches.list().stream()
                .sorted(Comparator.comparing(Entry::lastUsed))
                .map(entry -> new LayerStore(run.host(), (CacheRecord) entry))
                .toList();
        long total = oldestFirst.stream().mapToLong(LayerStore::bytesOnDisk).sum();
        for (LayerStore store : oldestFirst) {
            if (total <= limit) {
                return;
            }
            try {
                long bytes = store.bytesOnDisk();
                caches.clear(store.record());
                total -= bytes;
                run.events()
                        .notice("To stay within " + Sizes.format(limit) + ", "
                                + store.record().described() + " of "
                                + store.record().root() + " was deleted.");
            } catch (OutpostException inUse) {
                // The next run that saves something tries again.
            }
        }
    }
}
