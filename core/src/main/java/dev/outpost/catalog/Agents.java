package dev.outpost.catalog;

import dev.outpost.agent.Agent;
import dev.outpost.agent.acp.AcpAgent;
import dev.outpost.agent.claude.ClaudeCode;
import dev.outpost.agent.codex.Codex;
import dev.outpost.agent.driver.AgentSettings;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.List;

/** The coding agents that Outpost ships. */
public final class Agents {
    public static final String DEFAULT = "claude";
    public static final List<String> NAMES = List.of(DEFAULT, "codex", "copilot", "gemini", "kimi", "opencode");

    private Agents() {}

    public static boolean isBuiltIn(Agent agent) {
        return NAMES.contains(agent.name())
                && named(agent.name(), AgentSettings.defaults()).getClass().isInstance(agent);
    }

    public static Agent named(String name, AgentSettings settings) {
        return switch (name) {
            case DEFAULT -> ClaudeCode.create().withSettings(settings);
            case "codex" -> Codex.create().withSettings(settings);
            case "copilot" -> AcpAgent.copilot().withSettings(settings);
            case "gemini" -> AcpAgent.gemini().withSettings(settings);
            case "kimi" -> AcpAgent.kimi().withSettings(settings);
            case "opencode" -> AcpAgent.openCode().withSettings(settings);
            default ->
                throw new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        "There is no agent named '" + name + "'.",
                        "Choose one of: " + String.join(", ", NAMES) + ".");
        };
    }
}
