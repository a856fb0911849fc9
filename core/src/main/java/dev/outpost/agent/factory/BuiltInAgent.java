package dev.outpost.agent.factory;

import dev.outpost.agent.Agent;
import dev.outpost.agent.AgentFactory;
import dev.outpost.agent.AgentSettings;
import dev.outpost.agent.acp.AcpAgent;
import dev.outpost.agent.claude.ClaudeCode;
import dev.outpost.agent.codex.Codex;

/** The factory of an agent that Outpost ships. Its name is that of the agent which it makes. */
public abstract class BuiltInAgent implements AgentFactory {
    private BuiltInAgent() {}

    @Override
    public String name() {
        return create(AgentSettings.defaults()).name();
    }

    public static final class Claude extends BuiltInAgent {
        @Override
        public Agent create(AgentSettings settings) {
            return ClaudeCode.create().withSettings(settings);
        }
    }

    public static final class CodexCli extends BuiltInAgent {
        @Override
        public Agent create(AgentSettings settings) {
            return Codex.create().withSettings(settings);
        }
    }

    public static final class Copilot extends BuiltInAgent {
        @Override
        public Agent create(AgentSettings settings) {
            return AcpAgent.copilot().withSettings(settings);
        }
    }

    public static final class Gemini extends BuiltInAgent {
        @Override
        public Agent create(AgentSettings settings) {
            return AcpAgent.gemini().withSettings(settings);
        }
    }

    public static final class Kimi extends BuiltInAgent {
        @Override
        public Agent create(AgentSettings settings) {
            return AcpAgent.kimi().withSettings(settings);
        }
    }

    public static final class OpenCode extends BuiltInAgent {
        @Override
        public Agent create(AgentSettings settings) {
            return AcpAgent.openCode().withSettings(settings);
        }
    }
}
