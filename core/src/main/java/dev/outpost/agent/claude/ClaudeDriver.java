package dev.outpost.agent.claude;

import dev.outpost.agent.adapter.BaseUrl;
import dev.outpost.agent.adapter.CliDriver;
import dev.outpost.agent.adapter.Failures;
import dev.outpost.agent.adapter.McpArgument;
import dev.outpost.agent.cloud.ModelService;
import dev.outpost.agent.driver.AgentContext;
import dev.outpost.agent.driver.AgentDriver;
import dev.outpost.agent.driver.AgentSettings;
import dev.outpost.agent.driver.Dialogue;
import dev.outpost.agent.driver.Turn;
import dev.outpost.io.Scripts;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Claude Code with its credential chosen. */
final class ClaudeDriver extends CliDriver {
    private static final String TITLE = "Claude Code";
    private static final String PACKAGE = "@anthropic-ai/claude-code@2.1.358";
    private static final String INTERACTIVE = Scripts.load(ClaudeDriver.class, "interactive.sh");
    private static final String RETRIES = "CLAUDE_CODE_MAX_RETRIES";
    private static final String HOST_TOOLS =
            "Bash,Edit,Write,Read,Glob,Grep,NotebookEdit,WebFetch,WebSearch,Agent,Skill,TaskStop";

    private final AgentSettings settings;
    private final AgentContext context;
    private final ModelService service;

    ClaudeDriver(AgentSettings settings, AgentContext context, ModelService service) {
        this(settings, context, service, service.baseUrl());
    }

    /** The address is where the CLI sends its requests: the base URL, or a broker's. */
    private ClaudeDriver(AgentSettings settings, AgentContext context, ModelService service, Optional<URI> address) {
        super(
                ClaudeCode.NAME,
                PACKAGE,
                service.credential(),
                service.credential().sentence(TITLE, service.baseUrl()),
                variables(context, service, address));
        this.settings = settings;
        this.context = context;
        this.service = service;
    }

    private static Map<String, String> variables(AgentContext context, ModelService service, Optional<URI> address) {
        Map<String, String> environment = new HashMap<>(service.settings());
        // On the host, a cloud's gateway may need its token from one of the rivals.
        boolean leftToTheCli = service.endpoints().isEmpty();
        environment.putAll(
                service.credential().environment(context, leftToTheCli ? List.of() : ClaudeCredentials.VARIABLES));
        address.ifPresent(url -> environment.put(service.addressVariable(), BaseUrl.text(url)));
        // Five retries take about 16 seconds. Its own ten take three minutes.
        environment.put(RETRIES, context.variable(RETRIES).orElse("5"));
        environment.put("DISABLE_AUTOUPDATER", "1");
        environment.putAll(McpArgument.of(context.mcpServers()).variables());
        environment.put("CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS", "1");
        if (!context.onHost()) {
            environment.put("IS_SANDBOX", "1");
            environment.put("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
        }
        return environment;
    }

    @Override
    public List<URI> modelEndpoints() {
        return service.endpoints();
    }

    @Override
    public AgentDriver renewed(Duration needed) {
        return new ClaudeDriver(
                settings, context, service.with(service.credential().lasting(needed)));
    }

    @Override
    public Optional<AgentDriver> brokered(URI broker, String placeholder) {
        URI address = URI.create("http://" + broker.getRawAuthority() + service.basePath());
        return service.credential()
                .withPlaceholder(placeholder)
                .map(held -> new ClaudeDriver(settings, context, service.with(held), Optional.of(address)));
    }

    @Override
    public boolean reportsCost() {
        return true;
    }

    @Override
    public boolean steers() {
        return true;
    }

    @Override
    public boolean takesSlashCommands() {
        return true;
    }

    @Override
    public List<String> conversationFiles(String conversation) {
        return context.onHost() && context.variable("CLAUDE_CONFIG_DIR").isPresent()
                ? List.of()
                : List.of(".claude/projects/*/" + conversation + ".jsonl");
    }

    @Override
    public List<String> interactiveCommand(String brief, Optional<String> conversation) {
        List<String> command = command(conversation);
        if (!context.onHost()) {
            command.addAll(0, List.of("sh", "-c", INTERACTIVE, "sh"));
            command.addAll(List.of("--settings", "{\"skipDangerousModePermissionPrompt\":true}"));
        }
        if (!brief.isEmpty()) {
            command.addAll(List.of("--", brief));
        }
        return command;
    }

    @Override
    public Dialogue dialogue(Turn turn) {
        List<String> command = command(turn.conversation());
        command.addAll(List.of("-p", "--input-format", "stream-json", "--output-format", "stream-json"));
        command.addAll(List.of("--verbose", "--replay-user-messages"));
        // Only these events show the end of a response, which is when its cost is known.
        command.add("--include-partial-messages");
        // With these the model would end its reply and count on a later turn, which the CLI does not announce.
        command.addAll(List.of("--disallowedTools", "ScheduleWakeup,CronCreate"));
        if (context.onHost()) {
            // Root may skip permissions only by claiming a sandbox, and the host is none.
            command.addAll(List.of(
                    "--permission-mode",
                    "dontAsk",
                    "--allowedTools",
                    HOST_TOOLS
                            + context.mcpServers().stream()
                                    .map(server -> ",mcp__" + server.name())
                                    .collect(Collectors.joining())));
        }
        return new ClaudeDialogue(command, new Failures(TITLE, service.credential()), turn);
    }

    private List<String> command(Optional<String> conversation) {
        List<String> command = new ArrayList<>(List.of(ClaudeCode.NAME));
        settings.model().ifPresent(model -> command.addAll(List.of("--model", model)));
        conversation.ifPresent(id -> command.addAll(List.of("--resume", id)));
        command.addAll(McpArgument.of(context.mcpServers()).after("--mcp-config"));
        if (!context.onHost()) {
            command.add("--dangerously-skip-permissions");
        }
        return command;
    }

    @Override
    public boolean hasMcpServersInTerminal() {
        return true;
    }
}
