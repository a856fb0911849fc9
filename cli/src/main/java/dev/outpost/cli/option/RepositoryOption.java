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

    public Path directory(Path here) {
        return here.resolve(directory);
    }

    public Optional<Checkout> checkout(Path here) {
        return Checkout.around(directory(here));
    }

    public Checkout requireCheckout(Path here) {
        return checkout(here)
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        directory(here) + " is not in a Git repository.",
                        "Go to one, name one with --repo, or make one with: git init"));
    }
}
