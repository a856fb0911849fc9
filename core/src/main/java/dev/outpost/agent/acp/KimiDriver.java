package dev.outpost.agent.acp;

import dev.outpost.agent.adapter.BaseUrl;
import dev.outpost.agent.adapter.Credential;
import dev.outpost.agent.driver.AgentContext;
import dev.outpost.agent.driver.AgentDriver;
import dev.outpost.agent.driver.AgentSettings;
import dev.outpost.agent.driver.Turn;
import dev.outpost.io.Scripts;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Kimi Code. A key, its model and its address go in variables, so that no config.toml is written. */
final class KimiDriver extends AcpDriver {
    private static final String TITLE = "Kimi Code";
    private static final List<String> KEYS = List.of("KIMI_MODEL_API_KEY", "KIMI_API_KEY", "MOONSHOT_API_KEY");
    private static final String SCRIPT = Scripts.load(KimiDriver.class, "kimi.sh");

    /** With the CLI's own login, a name from the user's settings. */
    private final Optional<String> alias;

    private final AgentSettings settings;

    private KimiDriver(Access access, Map<String, String> environment, AgentSettings settings, AgentContext context) {
        super("kimi", "@moonshot-ai/kimi-code@2.1.0", access, environment, context);
        this.settings = settings;
        alias = settings.model().filter(model -> access.isOwnLogin());
    }

    static KimiDriver of(AgentSettings settings, AgentContext context) {
        Optional<URI> baseUrl = BaseUrl.of(settings, context, "KIMI_MODEL_BASE_URL")
                .or(() -> BaseUrl.of(settings, context, "KIMI_BASE_URL"));
        Credential credential = Access.keyOrOwnLogin(TITLE, KEYS, "kimi login", baseUrl.isPresent(), settings, context);
        Access access = new Access(
                TITLE,
                credential,
                baseUrl,
                credential.secrets().isEmpty()
                        ? List.of("https://api.kimi.com", "https://auth.kimi.com")
                        : List.of("https://api.moonshot.ai"));
        Map<String, String> environment = credential.environment(context, List.of("KIMI_MODEL_NAME", KEYS.get(0)));
        environment.put("KIMI_CODE_NO_AUTO_UPDATE", "1");
        // A model that schedules a later turn would count on it, but the run ends first.
        environment.put("KIMI_DISABLE_CRON", "1");
        // Its own ten tries take three minutes, in silence.
        environment.put(
                "KIMI_LOOP_MAX_ATTEMPTS_PER_STEP",
                context.variable("KIMI_LOOP_MAX_ATTEMPTS_PER_STEP").orElse("6"));
        if (!context.onHost()) {
            environment.put("KIMI_DISABLE_TELEMETRY", "1");
        }
        if (!access.isOwnLogin()) {
            environment.put(KEYS.get(0), access.key());
            environment.put(
                    "KIMI_MODEL_NAME",
                    settings.model()
                            .or(() -> context.variable("KIMI_MODEL_NAME"))
                            .orElseThrow(() -> Access.needsModel(TITLE, "with an API key", "NAME")));
            baseUrl.ifPresent(url -> environment.put("KIMI_MODEL_BASE_URL", BaseUrl.text(url)));
        }
        return new KimiDriver(access, environment, settings, context);
    }

    @Override
    public Optional<AgentDriver> brokered(URI address, String placeholder) {
        String url = BaseUrl.text(address) + (access.baseUrl().isPresent() ? "" : "/v1");
        return access.withPlaceholder(placeholder)
                .map(held -> new KimiDriver(
                        held, brokeredEnvironment(placeholder, "KIMI_MODEL_BASE_URL", url), settings, context));
    }

    @Override
    List<String> command() {
        return List.of("sh", "-c", SCRIPT);
    }

    @Override
    public List<String> interactiveCommand(String brief, Optional<String> conversation) {
        if (!brief.isEmpty()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "The interface of " + TITLE + " takes no first message.",
                    "Leave out the brief, and type it there.");
        }
        List<String> command = unrestricted("--auto");
        alias.ifPresent(model -> command.add("--model=" + model));
        conversation.ifPresent(id -> command.add("--session=" + id));
        return command;
    }

    @Override
    public List<String> conversationFiles(String conversation) {
        String directory = ".kimi-code/sessions/*/" + conversation;
        return List.of(directory + "/state.json", directory + "/agents/*/wire.jsonl");
    }

    @Override
    public boolean takesSlashCommands() {
        return true;
    }

    @Override
    Dialect dialect(Turn turn) {
        return new KimiDialect(turn, alias);
    }
}
