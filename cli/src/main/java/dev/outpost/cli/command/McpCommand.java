package dev.outpost.cli.command;

import dev.outpost.Outpost;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** Serves one assistant on the standard streams. */
@Command(
        description = {
            "Let your own assistant hand tasks to sandboxed agents, as an MCP server.",
            "The options of a job say what new runs start from."
        },
        footer = {"# The command to register with your assistant", "outpost mcp --repo ~/src/shop"})
public final class McpCommand extends Subcommand {
    @Option(names = "--allow-landing", description = "Let the assistant land work that is held for review.")
    private boolean landing;

    @Mixin
    private CallerFlags callers;

    @Override
    public void addOptions(CommandSpec command) {
        callers.addTo(command);
    }

    @Override
    public List<String> refusedFlags() {
        return List.of("--json");
    }

    @Override
    public int run(Invocation invocation) {
        Outpost outpost = invocation.outpost();
        Serving.requireInstalled();
        new Serving(invocation, outpost, callers.access(outpost, invocation)).mcp(landing);
        return 0;
    }
}
