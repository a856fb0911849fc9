package dev.outpost.cache;

import dev.outpost.provider.Locator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An archive of files that never changes, as {@code layers.json} lists it. The layers of one cache have no file in common.
 *
 * @param volumes where engines hold the same files, unpacked
 */
record Layer(String id, Root root, long bytes, int entries, List<Volume> volumes) {
    /** An entry takes about as long to unpack and to delete as this many bytes. */
    private static final long ENTRY = 16 << 10;

    /** A lighter layer is unpacked in less time than an overlay takes to mount. */
    private static final long HEAVY = 16 << 20;

    /** Where its paths start. */
    enum Root {
        HOME,
        WORKSPACE,
        SYSTEM
    }

    /** The details say which engine has it, and for which user. */
    record Volume(String name, Map<String, String> details) {
        Locator locator() {
            return Locator.of(name, details);
        }
    }

    long weight() {
        return bytes + entries * ENTRY;
    }

    boolean isHeavy() {
        return weight() >= HEAVY;
    }

    Layer withVolumes(Stream<Volume> all) {
        return new Layer(id, root, bytes, entries, all.toList());
    }
}
