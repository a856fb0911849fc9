package dev.outpost.agent.shell;

import dev.outpost.agent.driver.AgentContext;
import dev.outpost.agent.driver.AgentDriver;
import dev.outpost.agent.driver.Dialogue;
import dev.outpost.agent.driver.DrivenAgent;
import dev.outpost.agent.driver.Turn;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A shell command as the agent. The brief is its standard input, its standard output the text, and exit 0 success. */
@SuppressWarnings("exports")
public final class ShellCommand implements DrivenAgent {
    private final String script;

    private ShellCommand(String script) {
        this.script = script;
    }

    /** The script runs under {@code sh -c} in the workspace. It is on a command line, so keep secrets in variables. */
    public static ShellCommand of(String script) {
        if (script.isBlank() || script.indexOf(0) >= 0) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "The command is empty, or is not text.",
                    "Give a shell command, such as: make format");
        }
        return new ShellCommand(script);
    }

    @Override
    public String name() {
        return "command";
    }

    @Override
    public String identity() {
        return script;
    }

    /** For Outpost's own use.
     * @hidden */
    @Override
    public Map<String, String> options() {
        return Map.of("command", script);
    }

    /** For Outpost's own use.
     * @hidden */
    @Override
    public AgentDriver prepare(AgentContext context) {
        return new AgentDriver() {
            @Override
            public Optional<String> executable() {
                return Optional.empty();
            }

            @Override
            public List<String> interactiveCommand(String brief, Optional<String> conversation) {
                return brief.isEmpty() ? List.of("sh", "-c", "--", script) : List.of();
            }

            @Override
            public Dialogue dialogue(Turn turn) {
                return new ShellDialogue(script, turn);
            }
        };
    }
}
