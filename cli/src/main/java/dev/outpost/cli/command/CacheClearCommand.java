package dev.outpost.cli.command;

import dev.outpost.cli.option.RepositoryOption;
import dev.outpost.cli.output.CacheTable;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.run.Caches;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Deletes caches. */
@Command(
        description = "Delete this repository's dependency caches.",
        footer = {"outpost cache clear maven", "outpost cache clear --all"})
public final class CacheClearCommand extends Subcommand {
    @Parameters(paramLabel = "NAME", description = "The caches to delete. Default: all of them.")
    private List<String> names = new ArrayList<>();

    @Mixin
    private RepositoryOption repository;

    @Option(names = "--all", description = "Delete them in every repository.")
    private boolean all;

    @Override
    public int run(Invocation invocation) {
        Optional<Path> root = all
                ? Optional.empty()
                : Optional.of(repository.requireCheckout(invocation.directory()).root());
        Caches caches = invocation.outpost().caches();
        List<Caches.Entry> chosen = caches.list().stream()
                .filter(entry -> root.map(entry.repository()::equals).orElse(true))
                .filter(entry -> names.isEmpty() || names.contains(entry.name()))
                .toList();
        for (String name : names) {
            if (chosen.stream().noneMatch(entry -> entry.name().equals(name))) {
                throw new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        "There is no cache '" + name + "' here.",
                        "List them with: outpost cache list");
            }
        }
        chosen.forEach(caches::clear);
        invocation
                .terminal()
                .result(
                        () -> CacheTable.json(chosen),
                        () -> chosen.isEmpty()
                                ? "There is no cache to delete."
                                : "Deleted:\n" + CacheTable.text(chosen));
        return 0;
    }
}
