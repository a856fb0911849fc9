package dev.outpost.agent.acp;

import dev.outpost.agent.adapter.Credential;
import dev.outpost.agent.adapter.Failures;
import dev.outpost.agent.adapter.PlainText;
import dev.outpost.agent.driver.AgentContext;
import dev.outpost.agent.driver.AgentDriver;
import dev.outpost.agent.driver.AgentSettings;
import dev.outpost.agent.driver.Dialogue;
import dev.outpost.agent.driver.McpServer;
import dev.outpost.agent.driver.Turn;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** An ACP agent of which Outpost knows only the command line. */
record CommandDriver(String name, List<String> command, List<McpServer> servers) implements AgentDriver {
    static CommandDriver of(String name, List<String> command, AgentSettings settings, AgentContext context) {
        if (settings.model().isPresent()
                || settings.baseUrl().isPresent()
                || settings.auth().isPresent()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "Outpost cannot choose the model, the base URL or the credential of " + name + ".",
                    "Use that agent's own arguments and variables.");
        }
        return new CommandDriver(name, command, context.mcpServers());
    }

    @Override
    public Optional<String> executable() {
        return Optional.of(command.get(0));
    }

    @Override
    public boolean resumes() {
        return true;
    }

    @Override
    public String asText(String message) {
        return PlainText.of(message);
    }

    @Override
    public boolean takesSlashCommands() {
        return true;
    }

    @Override
    public Dialogue dialogue(Turn turn) {
        Credential credential = new Credential(
                "its own credential", "", "Give it one with ‹--env› or ‹--file›.", Map.of(), Map.of(), Set.of());
        return new AcpDialogue(command, new Failures("The agent " + name, credential), Dialect.STANDARD, servers, turn);
    }

    @Override
    public boolean reportsUsageLate() {
        return true;
    }
}
