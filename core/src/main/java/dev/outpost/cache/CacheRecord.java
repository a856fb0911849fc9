package dev.outpost.cache;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.io.Lock;
import dev.outpost.io.Sha256;
import dev.outpost.provider.Host;
import dev.outpost.provider.Locator;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.run.Caches;
import dev.outpost.workspace.Plan;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What the host knows of one cache, as {@code caches/<id>/cache.json} holds it. The names are the format.
 *
 * @param id also the name of its volume in state format 1
 * @param details with which the provider finds its volumes
 */
record CacheRecord(
        int format,
        String id,
        String name,
        String key,
        String root,
        String provider,
        Map<String, String> details,
        long bytes,
        String usedAt)
        implements Caches.Entry {
    /** The name under which prepared environments are listed. */
    static final String PREPARED = "prepared";

    /** The facts tell it from the repository's other caches with this provider. */
    static CacheRecord of(Host host, SandboxProvider provider, Plan plan, String name, String key, List<String> facts) {
        String identity = String.join(
                "\0", plan.root().location().commonDirectory(), provider.name(), name, facts.toString(), key);
        Locator locator =
                provider.locate(host, "outpost-cache-" + Sha256.of(identity).substring(0, 20));
        return new CacheRecord(
                1, locator.name(), name, key, plan.root().location().root(), provider.name(), locator.details(), 0, "");
    }

    /** As a sentence names it. */
    String described() {
        return name.equals(PREPARED) ? "the prepared environment" : "the cache " + name;
    }

    static Path all(Host host) {
        return host.stateDirectory().resolve("caches");
    }

    /** Empty if there is none, or a crash left none that can be read. */
    static Optional<CacheRecord> read(Path directory) {
        return Json.parseObject(FileTrees.readIfPresent(directory.resolve("cache.json")))
                .map(json -> Json.MAPPER.treeToValue(json, CacheRecord.class));
    }

    Path directory(Host host) {
        return all(host).resolve(locator().name());
    }

    Locator locator() {
        return Locator.of(id, details);
    }

    /** Records a use, with the new size if there is one. */
    void save(Host host, OptionalLong size) {
        Lock lock = Lock.acquire(all(host).resolve("lock"));
        try (lock) {
            Path directory = FileTrees.createPrivate(directory(host));
            long now =
                    size.orElseGet(() -> read(directory).map(CacheRecord::bytes).orElse(0L));
            FileTrees.replace(
                    directory.resolve("cache.json"),
                    Json.MAPPER.writeValueAsBytes(new CacheRecord(
                            format,
                            id,
                            name,
                            key,
                            root,
                            provider,
                            details,
                            now,
                            Instant.now().toString())));
        }
    }

    @Override
    public Path repository() {
        return Path.of(root);
    }

    @Override
    public Instant lastUsed() {
        return Instant.parse(usedAt);
    }
}
