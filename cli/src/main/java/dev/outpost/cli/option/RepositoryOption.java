package dev.outpost.cli.option;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.settings.Checkout;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Option;

/** Which checkout a command is about. */
public final class RepositoryOption {
    @Option(names = "--repo", paramLabel = "DIR", description = "The repository. Default: the current directory.")
    private Path directory = Path.of("");

    public Path directory() {
        return directory.toAbsolutePath();
    }

    public Optional<Checkout> checkout() {
        return Checkout.around(directory());
    }

    public Checkout requireCheckout() {
        return checkout()
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        directory() + " is not in a Git repository.",
                        "Go to one, name one with --repo, or make one with: git init"));
    }
}
