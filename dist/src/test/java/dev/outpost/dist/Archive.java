package dev.outpost.dist;

import dev.outpost.support.Lab;
import dev.outpost.support.Scratch;
import java.nio.file.Path;
import java.util.Map;

/** The archive that this build made. */
final class Archive {
    static final String VERSION = System.getProperty("outpost.version");

    private Archive() {}

    /** A user's machine with the archive unpacked in the named folder. The variable {@code INSTALLED} is its top. */
    static Scratch unpack(Path directory, String folder) {
        Scratch scratch = new Scratch(directory);
        Map<String, String> environment = scratch.environment();
        environment.put("ARCHIVE", Lab.root() + "/dist/target/outpost-" + VERSION + ".tar.gz");
        environment.put("INSTALLED", scratch.directory() + "/" + folder + "/outpost-" + VERSION);
        // No class-data archive is made in the background, in a home that is about to be deleted.
        environment.put("CI", "true");
        scratch.sh("mkdir \"${INSTALLED%/*}\" && tar -xzf \"$ARCHIVE\" -C \"${INSTALLED%/*}\"");
        return scratch;
    }
}
