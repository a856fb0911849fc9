package dev.outpost.run;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** The user's dependency caches, in every repository. Outpost implements it; later releases add methods. */
public interface Caches {
    /** One repository's cache with one provider. Outpost implements it. */
    interface Entry {
        String name();

        /** Empty text if it has none. */
        String key();

        Path repository();

        String provider();

        /** Its size when it was last saved. */
        long bytes();

        Instant lastUsed();
    }

    List<Entry> list();

    /**
     * Deletes an entry of {@link #list}.
     *
     * @throws dev.outpost.result.OutpostException if a container is using it, or its engine does not answer
     */
    void clear(Entry entry);
}
