package dev.outpost.agent.acp;

import dev.outpost.agent.adapter.CliDriver;
import dev.outpost.agent.adapter.Failures;
import dev.outpost.agent.driver.AgentContext;
import dev.outpost.agent.driver.Dialogue;
import dev.outpost.agent.driver.McpServer;
import dev.outpost.agent.driver.Turn;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the drivers of the known ACP agents share. */
abstract class AcpDriver extends CliDriver {
    final Access access;
    final boolean onHost;
    final AgentContext context;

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
        this.context = context;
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
        return context.mcpServers();
    }

    /** The variables for a brokered agent: these, with the placeholder wherever the key was, and with one more. */
    Map<String, String> brokeredEnvironment(String placeholder, String name, String value) {
        Map<String, String> environment = new HashMap<>(environment());
        environment.replaceAll((any, old) -> secrets().contains(old) ? placeholder : old);
        environment.put(name, value);
        return environment;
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
