package dev.outpost.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.io.Lock;
import dev.outpost.provider.Host;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The layers of one cache or prepared environment on the host, and the record of their volumes. Any number of processes may use it. */
record LayerStore(Host host, CacheRecord record) {
    /**
     * What {@code layers.json} holds. The names are the format.
     *
     * @param retired volumes that no layer needs, and that may still exist
     */
    record Index(List<Layer> layers, List<Layer.Volume> retired) {
        static final Index EMPTY = new Index(List.of(), List.of());

        Index emptied() {
            return new Index(List.of(), retired).retiring(layers.stream().flatMap(layer -> layer.volumes().stream()));
        }

        Index retiring(Stream<Layer.Volume> more) {
            return new Index(
                    layers, Stream.concat(retired.stream(), more).distinct().toList());
        }

        Index changing(String id, UnaryOperator<Layer> change) {
            return new Index(
                    layers.stream()
                            .map(layer -> layer.id().equals(id) ? change.apply(layer) : layer)
                            .toList(),
                    retired);
        }
    }

    /** A layer whose archive stays readable, even if another process merges or deletes it. */
    record Open(Layer layer, InputStream archive) {}

    /** An archive from a sandbox, and which of its entries to take. */
    record Incoming(Layer.Root root, Path archive, BiPredicate<String, Boolean> wanted) {}

    Path directory() {
        return record.directory(host);
    }

    /** False for a cache of state format 1. */
    boolean hasIndex() {
        return Files.exists(indexFile());
    }

    Index index() {
        return Json.parseObject(FileTrees.readIfPresent(indexFile()))
                .map(json -> Json.MAPPER.treeToValue(json, Index.class))
                .orElse(Index.EMPTY);
    }

    /** Held for the slow steps that one run does for all: preparing, and filling or removing volumes. */
    Path makingLock() {
        return CacheRecord.all(host).resolve("locks").resolve(record.id() + ".making");
    }

    <T> T locked(Supplier<T> step) {
        Lock lock = Lock.acquire(CacheRecord.all(host).resolve("locks").resolve(record.id()));
        try (lock) {
            return step.get();
        }
    }

    void update(UnaryOperator<Index> change) {
        locked(() -> save(change.apply(index())));
    }

    /** The caller closes the archives. A layer whose archive is gone is left out. */
    List<Open> open() {
        return locked(() -> index().layers().stream()
                .flatMap(layer -> {
                    try {
                        return Stream.of(new Open(
                                layer, new FileInputStream(archive(layer.id()).toFile())));
                    } catch (FileNotFoundException e) {
                        return Stream.empty();
                    }
                })
                .toList());
    }

    /** Whether all that {@link #replace} stored is still there. */
    boolean isWhole() {
        List<Layer> layers = index().layers();
        return FileTrees.readIfPresent(wholeFile()).equals(ids(layers))
                && layers.stream()
                        .allMatch(layer -> archive(layer.id()).toFile().length() == layer.bytes());
    }

    void replace(List<Incoming> archives) {
        update(Index::emptied);
        add(archives);
        FileTrees.replace(wholeFile(), ids(index().layers()).getBytes(UTF_8));
    }

    private static String ids(List<Layer> layers) {
        return Json.MAPPER.writeValueAsString(layers.stream().map(Layer::id).toList());
    }

    private Path wholeFile() {
        return directory().resolve("whole.json");
    }

    /** Adds what is new in these archives, all or nothing.  */
    void add(List<Incoming> archives) {
        locked(() -> {
            Index index = index();

            try {
                FileTrees.createPrivate(directory());
                for (Incoming incoming : archives) {
                    index = with(index, incoming);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            save(index);
            record.save(
                    host,
                    OptionalLong.of(
                            index.layers().stream().mapToLong(Layer::bytes).sum()));
            deleteAllBut(index);
            return index;
        });
    }

    /**
     * The newest layers are merged while they are light, or not much heavier than what follows them. So there are few, and the
     * large ones are seldom written again.
     */
    private Index with(Index index, Incoming incoming) throws IOException {
        List<Layer> kept = new ArrayList<>(index.layers());
        Layer added = write(incoming.root(), kept, List.of(incoming.archive()), incoming.wanted());
        if (added.entries() == 0) {
            return index;
        }
        Deque<Layer> merged = new ArrayDeque<>(List.of(added));
        while (!kept.isEmpty()
                && kept.get(kept.size() - 1).root() == added.root()
                && (!kept.get(kept.size() - 1).isHeavy()
                        || kept.get(kept.size() - 1).weight()
                                <= 2 * merged.stream().mapToLong(Layer::weight).sum())) {
            merged.addFirst(kept.remove(kept.size() - 1));
        }
        kept.add(
                merged.size() == 1
                        ? added
                        : write(
                                added.root(),
                                List.of(),
                                merged.stream()
                                        .map(layer -> archive(layer.id()))
                                        .toList(),
                                (name, folder) -> true));
        return new Index(kept, index.retired()).retiring(merged.stream().flatMap(layer -> layer.volumes().stream()));
    }

    private Layer write(Layer.Root root, List<Layer> others, List<Path> archives, BiPredicate<String, Boolean> wanted)
            throws IOException {
        String id = UUID.randomUUID().toString().replace("-", "").substring(0, 20);
        LayerWriter writer = new LayerWriter(
                archive(id),
                others.stream()
                        .filter(layer -> layer.root() == root)
                        .map(layer -> FileTrees.readIfPresent(names(layer.id())))
                        .toList());
        try (writer) {
            for (Path archive : archives) {
                writer.add(archive, wanted);
            }
        }
        FileTrees.replace(names(id), writer.names().getBytes(UTF_8));
        return new Layer(id, root, Files.size(archive(id)), writer.entries(), List.of());
    }

    /** Also what a crash has left, and the archive of state format 1. */
    private void deleteAllBut(Index index) {
        FileTrees.list(directory()).stream()
                .filter(file -> !file.toString().endsWith(".json")
                        && index.layers().stream()
                                .noneMatch(layer -> file.equals(archive(layer.id())) || file.equals(names(layer.id()))))
                .forEach(FileTrees::delete);
    }

    /** With the copies that engines hold. */
    long bytesOnDisk() {
        return hasIndex()
                ? index().layers().stream()
                        .mapToLong(layer -> layer.bytes() * (1 + layer.volumes().size()))
                        .sum()
                : record.bytes();
    }

    /** Hold the {@link #makingLock}. A volume that a sandbox still uses is left for another time. */
    void removeRetired(SandboxProvider provider) {
        for (Layer.Volume volume : index().retired()) {
            try {
                provider.removeVolume(host, volume.locator());
                update(now -> new Index(
                        now.layers(),
                        now.retired().stream()
                                .filter(other -> !other.equals(volume))
                                .toList()));
            } catch (OutpostException inUse) {
                // The record still names it.
            }
        }
    }

    /** Fails, and keeps the files, if a run is making it or an engine is using one of its volumes. */
    void delete(SandboxProvider provider) {
        Lock making = Lock.tryAcquire(makingLock())
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.BUSY,
                        "A run is making the cache " + record.name() + ".",
                        "Wait for it: ‹outpost runs›"));
        try (making) {
            locked(() -> {
                Index index = index();
                Stream.concat(
                                index.retired().stream(),
                                index.layers().stream().flatMap(layer -> layer.volumes().stream()))
                        .forEach(volume -> provider.removeVolume(host, volume.locator()));
                if (!hasIndex()) {
                    provider.removeVolume(host, record.locator());
                }
                FileTrees.delete(indexFile());
                FileTrees.delete(directory());
                return index;
            });
        }
    }

    private Index save(Index index) {
        FileTrees.createPrivate(directory());
        FileTrees.replace(indexFile(), Json.MAPPER.writeValueAsBytes(index));
        return index;
    }

    private Path indexFile() {
        return directory().resolve("layers.json");
    }

    private Path archive(String id) {
        return directory().resolve(id + ".tar");
    }

    private Path names(String id) {
        return directory().resolve(id + ".names");
    }
}
