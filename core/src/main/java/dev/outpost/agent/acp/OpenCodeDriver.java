package dev.outpost.agent.acp;

import static java.util.Objects.requireNonNull;

import dev.outpost.agent.Auth;
import dev.outpost.agent.adapter.BaseUrl;
import dev.outpost.agent.adapter.Credential;
import dev.outpost.agent.driver.AgentContext;
import dev.outpost.agent.driver.AgentDriver;
import dev.outpost.agent.driver.AgentSettings;
import dev.outpost.agent.driver.Turn;
import dev.outpost.io.Json;
import dev.outpost.io.Scripts;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/** OpenCode. The provider in the model's name decides which key it gets. Its settings go in a variable. */
final class OpenCodeDriver extends AcpDriver {
    private static final String TITLE = "OpenCode";
    private static final String SCRIPT = Scripts.load(OpenCodeDriver.class, "opencode.sh");
    /** Not its usual name, so that a sandbox's database never lands on the user's own. */
    private static final String DATABASE = "outpost.db";

    private static final String GATEWAY = "outpost";

    /** The variable {@code address} names a gateway, whose address lacks {@code path}. At the vendor's own host, the API is at {@code ownPath}. */
    private record Provider(List<String> keys, String host, String address, String path, String ownPath) {}

    private static final Map<String, Provider> PROVIDERS = new TreeMap<>(Map.of(
            "anthropic",
                    new Provider(
                            List.of("ANTHROPIC_API_KEY"),
                            "https://api.anthropic.com",
                            "ANTHROPIC_BASE_URL",
                            "/v1",
                            "/v1"),
            "openai", new Provider(List.of("OPENAI_API_KEY"), "https://api.openai.com", "OPENAI_BASE_URL", "", "/v1"),
            "google",
                    new Provider(
                            List.of("GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_API_KEY"),
                            "https://generativelanguage.googleapis.com",
                            "GOOGLE_GEMINI_BASE_URL",
                            "/v1beta",
                            "/v1beta"),
            "openrouter",
                    new Provider(
                            List.of("OPENROUTER_API_KEY"),
                            "https://openrouter.ai",
                            "OPENROUTER_BASE_URL",
                            "",
                            "/api/v1"),
            "opencode",
                    new Provider(
                            List.of("OPENCODE_API_KEY"), "https://opencode.ai", "OPENCODE_BASE_URL", "", "/zen/v1")));

    private final Optional<String> model;
    private final ObjectNode config;

    private OpenCodeDriver(Access access, ObjectNode config, Optional<String> model, AgentContext context) {
        super("opencode", "opencode-ai@1.19.5", access, environment(access, config, context), context);
        this.model = model;
        this.config = config;
    }

    static OpenCodeDriver of(AgentSettings settings, AgentContext context) {
        ObjectNode config = Json.object();
        if (settings.baseUrl().isPresent()) {
            Credential credential = credential(List.of("OPENAI_API_KEY"), true, settings, context);
            String model = settings.model().orElseThrow(() -> Access.needsModel(TITLE, "with a base URL", "NAME"));
            ObjectNode provider = only(GATEWAY, credential, settings.baseUrl().map(BaseUrl::text), config);
            provider.put("npm", "@ai-sdk/openai-compatible").putObject("models").putObject(model);
            return new OpenCodeDriver(
                    new Access(TITLE, credential, settings.baseUrl(), List.of()),
                    config,
                    Optional.of(GATEWAY + "/" + model),
                    context);
        }
        String name = settings.model()
                .filter(model -> model.contains("/"))
                .map(model -> model.substring(0, model.indexOf('/')))
                .orElse("");
        Provider provider = PROVIDERS.get(name);
        if (provider == null) {
            if (!context.onHost() || Access.wants(settings, Auth.KEY)) {
                throw Access.needsModel(
                        TITLE,
                        "from one of " + String.join(", ", PROVIDERS.keySet()) + ", or a base URL",
                        "PROVIDER/MODEL");
            }
            Credential own = Credential.ownLogin("Run 'opencode auth login'.");
            return new OpenCodeDriver(
                    new Access(TITLE, own, Optional.empty(), List.of()), config, settings.model(), context);
        }
        Optional<URI> gateway = BaseUrl.of(settings, context, provider.address());
        Access access = new Access(
                TITLE,
                credential(provider.keys(), gateway.isPresent(), settings, context),
                gateway,
                List.of(provider.host()));
        if (!access.isOwnLogin()) {
            only(
                    name,
                    access.credential(),
                    gateway.map(url -> BaseUrl.text(url).endsWith(provider.path())
                            ? BaseUrl.text(url)
                            : BaseUrl.text(url) + provider.path()),
                    config);
        }
        return new OpenCodeDriver(access, config, settings.model(), context);
    }

    private static Credential credential(
            List<String> keys, boolean gateway, AgentSettings settings, AgentContext context) {
        return Access.keyOrOwnLogin(TITLE, keys, "opencode auth login", gateway, settings, context);
    }

    /** Turns the other providers off, since it would fall back on a free model of theirs. */
    private static ObjectNode only(String name, Credential credential, Optional<String> address, ObjectNode config) {
        config.putArray("enabled_providers").add(name);
        ObjectNode provider = config.putObject("provider").putObject(name);
        ObjectNode options = provider.putObject("options");
        credential.variables().keySet().forEach(variable -> options.put("apiKey", "{env:" + variable + "}"));
        address.ifPresent(url -> options.put("baseURL", url));
        return provider;
    }

    private static Map<String, String> environment(Access access, ObjectNode config, AgentContext context) {
        Map<String, String> environment = new HashMap<>(access.credential().variables());
        environment.put("OPENCODE_DISABLE_AUTOUPDATE", "1");
        // Its protocol does not tell when such a subagent ends.
        environment.put("OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS", "false");
        // A title costs a model call, and a shared session is public.
        config.put("share", "disabled").putObject("agent").putObject("title").put("disable", true);
        if (!context.onHost()) {
            config.put("permission", "allow");
            environment.put("OPENCODE_DB", DATABASE);
            List.of("MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
                    .forEach(part -> environment.put("OPENCODE_DISABLE_" + part, "1"));
        }
        environment.put("OPENCODE_CONFIG_CONTENT", config.toString());
        return environment;
    }

    @Override
    public Optional<AgentDriver> brokered(URI address, String placeholder) {
        return access.withPlaceholder(placeholder).map(held -> {
            ObjectNode pointed = config.deepCopy();
            pointed.path("provider").forEachEntry((name, provider) -> {
                ObjectNode options = (ObjectNode) provider.path("options");
                String path = options.has("baseURL")
                        ? URI.create(options.path("baseURL").asString()).getRawPath()
                        : requireNonNull(PROVIDERS.get(name)).ownPath();
                options.put("baseURL", "http://" + address.getRawAuthority() + path);
            });
            return new OpenCodeDriver(held, pointed, model, context);
        });
    }

    private List<String> program() {
        return new ArrayList<>(onHost ? List.of("opencode") : List.of("sh", "-c", SCRIPT, "sh"));
    }

    @Override
    List<String> command() {
        List<String> command = program();
        command.add("acp");
        return command;
    }

    @Override
    public List<String> interactiveCommand(String brief, Optional<String> conversation) {
        List<String> command = program();
        model.ifPresent(name -> command.add("--model=" + name));
        conversation.ifPresent(id -> command.add("--session=" + id));
        if (!brief.isEmpty()) {
            command.add("--prompt=" + brief);
        }
        return command;
    }

    @Override
    public List<String> newestConversation() {
        return List.of(
                "opencode",
                "db",
                "--pure",
                "--format",
                "json",
                "select id from session where parent_id is null order by time_updated desc limit 1");
    }

    /** On the host the database holds all of the user's conversations, so it stays there. */
    @Override
    public List<String> conversationFiles(String conversation) {
        String database = ".local/share/opencode/" + DATABASE;
        return onHost ? List.of() : List.of(database, database + "-wal");
    }

    @Override
    public boolean takesSlashCommands() {
        return true;
    }

    @Override
    Dialect dialect(Turn turn) {
        return new OpenCodeDialect(turn, model);
    }
}
