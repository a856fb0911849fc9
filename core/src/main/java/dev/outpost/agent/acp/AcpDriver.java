package dev.outpost.agent.acp;

import dev.outpost.agent.adapter.CliDriver;
import dev.outpost.agent.adapter.Failures;
import dev.outpost.agent.driver.AgentContext;
import dev.outpost.agent.driver.Dialogue;
import dev.outpost.agent.driver.McpServer;
import dev.outpost.agent.driver.Turn;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What the drivers of the known ACP agents share. */
abstract class AcpDriver extends CliDriver {
    final Access access;
    final boolean onHost;
    private final List<McpServer> servers;

    AcpDriver(
            String executable,
            String npmPackage,
            Access access,
            Map<String, String> environment,
            AgentContext context) {
        super(
                executable,
                npmPackage,
                access.credential(),
                access.credential().sentence(access.title(), access.baseUrl()),
                environment);
        this.access = access;
        onHost = context.onHost();
        servers = context.mcpServers();
    }

    /** The command that speaks the protocol. */
    abstract List<String> command();

    abstract Dialect dialect(Turn turn);

    @Override
    public List<URI> modelEndpoints() {
        return access.endpoints();
    }

    @Override
    public Dialogue dialogue(Turn turn) {
        return new AcpDialogue(
                command(), new Failures(access.title(), access.credential()), dialect(turn), sessionServers(), turn);
    }

    /** The MCP servers that the protocol hands over. */
    List<McpServer> sessionServers() {
        return servers;
    }

    /** The program, with the flag that grants it everything if it is in a sandbox. */
    List<String> unrestricted(String flag) {
        List<String> command = new ArrayList<>(List.of(executable().orElseThrow()));
        if (!onHost) {
            command.add(flag);
        }
        return command;
    }

    @Override
    public boolean reportsUsageLate() {
        return true;
    }
}
