package dev.outpost.lifecycle;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Links;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Command;
import dev.outpost.provider.Host;
import dev.outpost.provider.Mount;
import dev.outpost.provider.Placement;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.store.RunRecord;
import dev.outpost.workspace.Guest;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Puts the host files that the user supplies into the sandbox. */
final class SuppliedFiles {
    private SuppliedFiles() {}

    static void check(Host host, SandboxOptions options) {
        options.files().forEach((path, file) -> {
            if (!Files.isRegularFile(Links.refuseInCheckout(file)) || !Files.isReadable(file)) {
                throw new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        file + " is not a file that can be read.",
                        "Check the path given to --file.");
            }
            if (placement(options) == Placement.HOST) {
                Path target = Path.of(inSandbox(path, host.variable("HOME").orElse("")));
                if (Files.exists(target, LinkOption.NOFOLLOW_LINKS) && !sameContent(file, target)) {
                    throw new OutpostException(
                            ErrorCode.UNSUPPORTED,
                            "On the host, supplying " + file + " would overwrite your " + target + ".",
                            "Choose another path, or another sandbox.");
                }
            }
        });
    }

    /** A mount reaches places, such as {@code /etc}, where the sandbox's user may not write. */
    static List<Mount> mounts(SandboxOptions options) {
        return options.files().entrySet().stream()
                .filter(file -> isMounted(options, file.getKey()))
                .map(file -> Mount.readOnly(file.getValue(), file.getKey()))
                .toList();
    }

    static void supply(Ledger ledger, SandboxOptions options, Guest guest) {
        options.files().forEach((path, file) -> {
            String target = inSandbox(path, guest.lease().home());
            boolean onHost = placement(options) == Placement.HOST;
            if (isMounted(options, path) || (onHost && Files.exists(Path.of(target)))) {
                return;
            }
            if (onHost) {
                RunRecord record = ledger.record();
                record.suppliedFiles = Stream.concat(record.suppliedFiles.stream(), Stream.of(target))
                        .toList();
                ledger.save();
            }
            try (InputStream content = new FileInputStream(file.toFile())) {
                guest.lease().upload(content, target);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            if (Files.isExecutable(file)) {
                guest.script(Command.of("chmod", "700", target));
            }
        });
    }

    /** Removes the files that were put on the host itself. */
    static void withdraw(RunRecord record) {
        record.suppliedFiles.stream().map(Path::of).filter(Files::isRegularFile).forEach(FileTrees::delete);
        record.suppliedFiles = List.of();
    }

    private static boolean isMounted(SandboxOptions options, String path) {
        return placement(options) == Placement.MOUNTED && path.startsWith("/");
    }

    private static Placement placement(SandboxOptions options) {
        return options.sandboxProvider().capabilities().placement();
    }

    private static String inSandbox(String path, String home) {
        return path.startsWith("~/") ? home + path.substring(1) : path;
    }

    private static boolean sameContent(Path one, Path other) {
        try {
            return Files.isRegularFile(other) && Files.mismatch(one, other) < 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
