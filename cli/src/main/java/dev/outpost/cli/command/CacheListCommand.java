package dev.outpost.cli.command;

import dev.outpost.cli.output.CacheTable;
import dev.outpost.run.Caches;
import java.util.List;
import picocli.CommandLine.Command;

/** Lists the caches of every repository. */
@Command(description = "List the dependency caches, with their sizes.", footer = "outpost cache list")
public final class CacheListCommand extends Subcommand {
    @Override
    public int run(Invocation invocation) {
        List<Caches.Entry> entries = invocation.outpost().caches().list();
        invocation
                .terminal()
                .result(
                        () -> CacheTable.json(entries),
                        () -> entries.isEmpty() ? "There are no caches." : CacheTable.text(entries));
        return 0;
    }
}
