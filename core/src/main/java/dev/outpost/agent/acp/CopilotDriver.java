package dev.outpost.agent.acp;

import dev.outpost.agent.Auth;
import dev.outpost.agent.adapter.BaseUrl;
import dev.outpost.agent.adapter.Credential;
import dev.outpost.agent.adapter.McpArgument;
import dev.outpost.agent.driver.AgentContext;
import dev.outpost.agent.driver.AgentDriver;
import dev.outpost.agent.driver.AgentSettings;
import dev.outpost.agent.driver.McpServer;
import dev.outpost.agent.driver.Turn;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** GitHub Copilot CLI, on a Copilot subscription or with a key for another service. */
final class CopilotDriver extends AcpDriver {
    private static final String TITLE = "Copilot CLI";
    private static final List<String> TOKENS = List.of("COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN");
    private static final String KEY = "COPILOT_PROVIDER_API_KEY";
    private static final String BEARER = "COPILOT_PROVIDER_BEARER_TOKEN";
    private static final String MAKE_TOKEN =
            "Put a fine-grained GitHub token with the Copilot Requests permission in COPILOT_GITHUB_TOKEN.";
    private static final List<String> HOSTS = List.of(
            "https://api.github.com",
            "https://api.githubcopilot.com",
            "https://api.individual.githubcopilot.com",
            "https://api.business.githubcopilot.com",
            "https://api.enterprise.githubcopilot.com");

    /** It ignores a command among the servers of a session. */
    private final McpArgument servers;

    private CopilotDriver(Access access, Map<String, String> environment, AgentContext context) {
        super("copilot", "@github/copilot@1.0.102", access, environment, context);
        servers = McpArgument.of(context.mcpServers());
    }

    static CopilotDriver of(AgentSettings settings, AgentContext context) {
        Optional<URI> baseUrl = BaseUrl.of(settings, context, "COPILOT_PROVIDER_BASE_URL");
        Credential credential = baseUrl.isPresent()
                ? Access.keyOrOwnLogin(TITLE, List.of(KEY, BEARER), "copilot login", true, settings, context)
                : subscription(settings, context);
        Map<String, String> environment = credential.environment(context, List.of(KEY, BEARER, KEY + "_COMMAND"));
        environment.put("COPILOT_AUTO_UPDATE", "false");
        environment.putAll(McpArgument.of(context.mcpServers()).variables());
        Optional<String> model = settings.model().or(() -> context.variable("COPILOT_MODEL"));
        model.ifPresent(name -> environment.put("COPILOT_MODEL", name));
        if (baseUrl.isPresent()) {
            if (model.isEmpty()) {
                throw Access.needsModel(TITLE, "with a base URL", "NAME");
            }
            environment.put("COPILOT_PROVIDER_BASE_URL", BaseUrl.text(baseUrl.get()));
            environment.put("COPILOT_OFFLINE", "true");
        }
        return new CopilotDriver(new Access(TITLE, credential, baseUrl, HOSTS), environment, context);
    }

    private static Credential subscription(AgentSettings settings, AgentContext context) {
        if (Access.wants(settings, Auth.KEY)) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    TITLE + " takes an API key only for another model service.",
                    "Name that service with ‹--base-url›, or leave out ‹--auth key›.");
        }
        // The general tokens can often push to repositories, so they enter a sandbox only when the user asks.
        List<String> names = context.onHost() || settings.auth().isPresent() ? TOKENS : TOKENS.subList(0, 1);
        return names.stream()
                .flatMap(name ->
                        Credential.variable(context, name, "token", "your Copilot subscription pays.", MAKE_TOKEN)
                                .stream())
                .findFirst()
                .or(() ->
                        Optional.of(Credential.ownLogin("Run 'copilot login'.")).filter(own -> context.onHost()))
                .orElseThrow(
                        () -> new OutpostException(
                                ErrorCode.CREDENTIAL_MISSING,
                                TITLE + " has no token in " + String.join(" or ", names) + ".",
                                MAKE_TOKEN
                                        + (names.size() > 1
                                                ? ""
                                                : " To hand the agent GH_TOKEN or GITHUB_TOKEN instead, pass ‹--auth account›.")));
    }

    /** A subscription's token goes to several of GitHub's hosts, and no setting moves those. */
    @Override
    public Optional<AgentDriver> brokered(URI address, String placeholder) {
        return access.baseUrl()
                .flatMap(any -> access.withPlaceholder(placeholder))
                .map(held -> new CopilotDriver(
                        held,
                        brokeredEnvironment(placeholder, "COPILOT_PROVIDER_BASE_URL", BaseUrl.text(address)),
                        context));
    }

    @Override
    List<String> command() {
        List<String> command = unrestricted("--allow-all");
        command.addAll(servers.after("--additional-mcp-config"));
        command.addAll(List.of("--acp", "--no-ask-user"));
        return command;
    }

    @Override
    public List<String> interactiveCommand(String brief, Optional<String> conversation) {
        List<String> command = unrestricted("--allow-all");
        command.addAll(servers.after("--additional-mcp-config"));
        conversation.ifPresent(id -> command.add("--resume=" + id));
        if (!brief.isEmpty()) {
            command.add("--interactive=" + brief);
        }
        return command;
    }

    @Override
    public List<String> conversationFiles(String conversation) {
        String directory = ".copilot/session-state/" + conversation;
        return List.of(directory + "/events.jsonl", directory + "/workspace.yaml", directory + "/checkpoints/*.md");
    }

    @Override
    public boolean takesSlashCommands() {
        return true;
    }

    @Override
    Dialect dialect(Turn turn) {
        return new CopilotDialect(turn);
    }

    @Override
    public boolean hasMcpServersInTerminal() {
        return true;
    }

    @Override
    List<McpServer> sessionServers() {
        return List.of();
    }
}
