package dev.outpost.agent.acp;

import dev.outpost.agent.Auth;
import dev.outpost.agent.driver.AgentContext;
import dev.outpost.agent.driver.AgentDriver;
import dev.outpost.agent.driver.AgentSettings;
import dev.outpost.agent.driver.DrivenAgent;
import dev.outpost.io.Scripts;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** A coding CLI that speaks the Agent Client Protocol. Immutable. */
@SuppressWarnings("exports")
public final class AcpAgent implements DrivenAgent {
    private final String name;

    /** Empty for an agent that Outpost ships. */
    private final List<String> command;

    private final BiFunction<AgentSettings, AgentContext, AgentDriver> drivers;
    private final AgentSettings settings;

    private AcpAgent(String name, BiFunction<AgentSettings, AgentContext, AgentDriver> drivers) {
        this(name, List.of(), drivers, AgentSettings.defaults());
    }

    private AcpAgent(
            String name,
            List<String> command,
            BiFunction<AgentSettings, AgentContext, AgentDriver> drivers,
            AgentSettings settings) {
        this.command = command;
        this.name = name;
        this.drivers = drivers;
        this.settings = settings;
    }

    /** GitHub Copilot CLI. */
    public static AcpAgent copilot() {
        return new AcpAgent("copilot", CopilotDriver::of);
    }

    /** Moonshot AI's Kimi Code. */
    public static AcpAgent kimi() {
        return new AcpAgent("kimi", KimiDriver::of);
    }

    /** Google's Gemini CLI. */
    public static AcpAgent gemini() {
        return new AcpAgent("gemini", GeminiDriver::of);
    }

    /** OpenCode. */
    public static AcpAgent openCode() {
        return new AcpAgent("opencode", OpenCodeDriver::of);
    }

    /**
     * Any other ACP agent. The sandbox must have its program, and the job's variables and files must give it a
     * credential. It takes no model, base URL or kind of credential from Outpost.
     *
     * @param name what records and messages call it
     * @param argv the program and its arguments, which must hold no secret
     */
    public static AcpAgent of(String name, List<String> argv) {
        if (!name.matches("[A-Za-z0-9][A-Za-z0-9._-]*")) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "'" + name + "' is not an agent's name.",
                    "Use letters, digits, dots, hyphens and underscores.");
        }
        List<String> command = List.copyOf(argv);
        if (command.isEmpty() || command.get(0).isBlank()) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "The ACP agent's command line is empty.",
                    "Give the program and the arguments that make it speak ACP.");
        }
        return new AcpAgent(
                name,
                command,
                (settings, context) -> CommandDriver.of(name, command, settings, context),
                AgentSettings.defaults());
    }

    /** For Outpost's own use.
     * @hidden */
    public AcpAgent withSettings(AgentSettings settings) {
        return new AcpAgent(name, command, drivers, settings);
    }

    public AcpAgent withModel(String model) {
        return withSettings(settings.withModel(model));
    }

    /** For Gemini CLI a service that speaks the Gemini API; for the others, one that speaks chat completions. */
    public AcpAgent withBaseUrl(URI baseUrl) {
        return withSettings(settings.withBaseUrl(baseUrl));
    }

    public AcpAgent withAuth(Auth auth) {
        return withSettings(settings.withAuth(auth));
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String identity() {
        return name
                + (command.isEmpty() ? "" : " " + String.join(" ", command))
                + settings.model().map(model -> ":" + model).orElse("");
    }

    /** For Outpost's own use.
     * @hidden */
    @Override
    public Map<String, String> options() {
        Map<String, String> options = settings.asOptions(name);
        if (!command.isEmpty()) {
            boolean isLine = command.size() == 3 && command.subList(0, 2).equals(List.of("sh", "-c"));
            options.remove("agent");
            options.put(
                    "acp",
                    isLine
                            ? command.get(2)
                            : command.stream().map(Scripts::quote).collect(Collectors.joining(" ")));
            if (!name.equals("acp")) {
                options.put("acp-name", name);
            }
        }
        return options;
    }

    /** For Outpost's own use.
     * @hidden */
    @Override
    public AgentDriver prepare(AgentContext context) {
        return drivers.apply(settings, context);
    }
}
