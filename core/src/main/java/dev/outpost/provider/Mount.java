package dev.outpost.provider;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Path;

/** A host file or directory that appears in a sandbox. */
public final class Mount {
    /** Where a sandbox with the mounted placement sees the work tree. */
    public static final String WORK_TREE = "/outpost/workspace";

    private final Path source;
    private final String target;
    private final boolean readOnly;

    private Mount(Path source, String target, boolean readOnly) {
        if (!target.startsWith("/")) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "The mount target '" + target + "' is not an absolute path.",
                    "Start it with a slash.");
        }
        this.source = source.toAbsolutePath();
        this.target = target;
        this.readOnly = readOnly;
    }

    public static Mount readOnly(Path source, String target) {
        return new Mount(source, target, true);
    }

    public static Mount writable(Path source, String target) {
        return new Mount(source, target, false);
    }

    public Path source() {
        return source;
    }

    public String target() {
        return target;
    }

    public boolean isReadOnly() {
        return readOnly;
    }
}
