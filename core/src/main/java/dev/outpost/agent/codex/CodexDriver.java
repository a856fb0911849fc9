package dev.outpost.agent.codex;

import dev.outpost.agent.adapter.BaseUrl;
import dev.outpost.agent.adapter.CliDriver;
import dev.outpost.agent.adapter.Credential;
import dev.outpost.agent.adapter.Failures;
import dev.outpost.agent.cloud.AzureOpenAi;
import dev.outpost.agent.driver.AgentContext;
import dev.outpost.agent.driver.AgentDriver;
import dev.outpost.agent.driver.AgentSettings;
import dev.outpost.agent.driver.Dialogue;
import dev.outpost.agent.driver.Turn;
import dev.outpost.io.Json;
import dev.outpost.io.Scripts;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Codex with its credential chosen. */
final class CodexDriver extends CliDriver {
    private static final String TITLE = "Codex";
    private static final String PACKAGE = "@openai/codex@0.177.3";
    private static final String INTERACTIVE = Scripts.load(CodexDriver.class, "interactive.sh");

    /** Both fetch catalogues at start. */
    private static final List<String> NO_CATALOGUES = List.of("--disable", "plugins", "--disable", "apps");

    private static final URI OPENAI = URI.create("https://api.openai.com/v1");

    private final AgentSettings settings;
    private final AgentContext context;
    private final Credential credential;
    private final Optional<URI> baseUrl;
    private final Optional<URI> address;

    CodexDriver(AgentSettings settings, AgentContext context, Credential credential, Optional<URI> baseUrl) {
        this(settings, context, credential, baseUrl, baseUrl);
    }

    /** The address is where the CLI sends its requests: the base URL, or a broker's. */
    private CodexDriver(
            AgentSettings settings,
            AgentContext context,
            Credential credential,
            Optional<URI> baseUrl,
            Optional<URI> address) {
        super(
                Codex.NAME,
                PACKAGE,
                credential,
                credential.sentence(TITLE, baseUrl),
                credential.environment(context, Codex.KEYS));
        this.settings = settings;
        this.context = context;
        this.credential = credential;
        this.baseUrl = baseUrl;
        this.address = address;
    }

    @Override
    public List<URI> modelEndpoints() {
        return List.of(baseUrl.orElse(credential.variables().isEmpty() ? URI.create("https://chatgpt.com") : OPENAI));
    }

    @Override
    public AgentDriver renewed(Duration needed) {
        return new CodexDriver(settings, context, credential.lasting(needed), baseUrl, address);
    }

    @Override
    public Optional<AgentDriver> brokered(URI broker, String placeholder) {
        return credential
                .withPlaceholder(placeholder)
                .map(held -> new CodexDriver(settings, context, held, baseUrl, Optional.of(broker)));
    }

    @Override
    public boolean steers() {
        return true;
    }

    @Override
    public List<String> conversationFiles(String conversation) {
        return context.onHost() && context.variable("CODEX_HOME").isPresent()
                ? List.of()
                : List.of(".codex/sessions/*/*/*/rollout-*-" + conversation + ".jsonl");
    }

    @Override
    public List<String> interactiveCommand(String brief, Optional<String> conversation) {
        List<String> command =
                new ArrayList<>(context.onHost() ? List.of(Codex.NAME) : List.of("sh", "-c", INTERACTIVE, "sh"));
        conversation.ifPresent(id -> command.addAll(List.of("resume", "-C", ".")));
        if (!context.onHost()) {
            command.add("--dangerously-bypass-approvals-and-sandbox");
            command.addAll(NO_CATALOGUES);
            command.addAll(List.of("-c", "check_for_update_on_startup=false"));
        }
        settings.model().ifPresent(model -> command.addAll(List.of("--model", model)));
        provider().ifPresent(provider -> {
            command.addAll(List.of("-c", "model_provider=outpost"));
            provider.forEachEntry(
                    (key, value) -> command.addAll(List.of("-c", "model_providers.outpost." + key + "=" + value)));
        });
        command.add("--");
        conversation.ifPresent(command::add);
        if (!brief.isEmpty()) {
            command.add(brief);
        }
        return command;
    }

    @Override
    public Dialogue dialogue(Turn turn) {
        List<String> command = new ArrayList<>(List.of(Codex.NAME, "app-server"));
        if (!context.onHost()) {
            // An app server has no analytics and no update check.
            command.addAll(NO_CATALOGUES);
        }
        return new CodexDialogue(command, thread(), new Failures(TITLE, credential), turn);
    }

    /** The settings travel with the request that starts the thread, so that no config.toml is written. */
    private ObjectNode thread() {
        // Codex's own sandbox keeps .git read-only, so it could not commit.
        ObjectNode thread = Json.object().put("approvalPolicy", "never").put("sandbox", "danger-full-access");
        settings.model().ifPresent(model -> thread.put("model", model));
        ObjectNode config = thread.putObject("config").put("features.unbounded_connection_retries", false);
        provider().ifPresent(provider -> {
            thread.put("modelProvider", "outpost");
            config.set("model_providers.outpost", provider);
        });
        // Without "required", the first request may go out before a server has named its tools.
        context.mcpServers()
                .forEach(server -> config.set(
                        "mcp_servers." + server.name(),
                        server.json("http_headers", text -> text)
                                .put("required", true)
                                .put("startup_timeout_sec", 120)));
        return thread;
    }

    /** The built-in provider takes a key only through a login, which writes it to a file. */
    private Optional<ObjectNode> provider() {
        Optional<String> key = credential.variables().keySet().stream().findFirst();
        if (key.isEmpty() && baseUrl.isEmpty()) {
            return Optional.empty();
        }
        // Codex adapts its requests to the provider's name.
        String name = key.equals(Optional.of(AzureOpenAi.KEY)) ? "Azure" : baseUrl.isPresent() ? "Outpost" : "OpenAI";
        ObjectNode provider = Json.object()
                .put("name", name)
                .put("base_url", BaseUrl.text(address.orElse(OPENAI)))
                .put("wire_api", "responses")
                // Retries of a request are silent. Those of a stream are reported, and six take about 13 seconds.
                .put("request_max_retries", 0)
                .put("stream_max_retries", 6);
        key.ifPresentOrElse(
                variable -> provider.put("env_key", variable), () -> provider.put("requires_openai_auth", true));
        return Optional.of(provider);
    }
}
