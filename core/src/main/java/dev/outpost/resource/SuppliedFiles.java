package dev.outpost.resource;

import dev.outpost.io.Links;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Command;
import dev.outpost.provider.Host;
import dev.outpost.provider.Mount;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.sandbox.Resource;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Guest;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** Puts the host files that the user supplies into the sandbox. */
public final class SuppliedFiles implements Resource {
    private final SandboxOptions options;

    /** Refuses a file that cannot be read, or that would replace one of the user's. */
    public SuppliedFiles(Host host, SandboxOptions options) {
        this.options = options;
        options.files().forEach((path, file) -> {
            if (!Files.isRegularFile(Links.refuseInCheckout(file)) || !Files.isReadable(file)) {
                throw new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        file + " is not a file that can be read.",
                        "Check the path given to ‹--file›.");
            }
            if (options.placement() == Placement.HOST) {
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
    @Override
    public void request(SandboxSpec.Builder spec) {
        options.files().entrySet().stream()
                .filter(file -> isMounted(file.getKey()))
                .map(file -> Mount.readOnly(file.getValue(), file.getKey()))
                .forEach(spec::mount);
    }

    @Override
    public void start(OwnedRun run, Guest guest) {
        options.files().forEach((path, file) -> {
            String target = inSandbox(path, guest.lease().home());
            boolean onHost = options.placement() == Placement.HOST;
            if (isMounted(path) || (onHost && Files.exists(Path.of(target)))) {
                return;
            }
            if (onHost) {
                run.update(record -> record.with(record.sandbox().hostFileSupplied(target)));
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

    private boolean isMounted(String path) {
        return options.placement() == Placement.MOUNTED && path.startsWith("/");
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
