package dev.outpost.agent.acp;

import dev.outpost.agent.Auth;
import dev.outpost.agent.adapter.BaseUrl;
import dev.outpost.agent.adapter.Credential;
import dev.outpost.agent.driver.AgentContext;
import dev.outpost.agent.driver.AgentDriver;
import dev.outpost.agent.driver.AgentSettings;
import dev.outpost.agent.driver.Turn;
import dev.outpost.io.Json;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Gemini CLI, with an API key or a Google account. */
final class GeminiDriver extends AcpDriver {
    static final String NO_PERSONAL_ACCOUNTS =
            "Gemini CLI takes no personal Google account. With one, use an API key in GEMINI_API_KEY.";

    private static final String TITLE = "Gemini CLI";
    private static final String KEY = "GEMINI_API_KEY";
    private static final String ADDRESS = "GOOGLE_GEMINI_BASE_URL";
    private static final String API = "https://generativelanguage.googleapis.com";
    private static final List<String> ACCOUNT_HOSTS = List.of(
            "https://cloudcode-pa.googleapis.com", "https://oauth2.googleapis.com", "https://www.googleapis.com");

    private final AgentSettings settings;

    private final List<String> modelFlag;

    private GeminiDriver(Access access, Map<String, String> environment, AgentSettings settings, AgentContext context) {
        super("gemini", "@google/gemini-cli@0.72.0", access, environment, context);
        this.settings = settings;

        modelFlag = settings.model()
                .or(() -> context.variable("GEMINI_MODEL"))
                .map(model -> List.of("--model=" + model))
                .orElse(List.of());
    }

    static GeminiDriver of(AgentSettings settings, AgentContext context) {
        Optional<URI> baseUrl = BaseUrl.of(settings, context, ADDRESS);
        Credential credential = Access.wants(settings, Auth.ACCOUNT) && !context.onHost() && baseUrl.isEmpty()
                ? login(context)
                : Access.keyOrOwnLogin(TITLE, List.of(KEY), "gemini", baseUrl.isPresent(), settings, context);
        boolean key = credential.variables().containsKey(KEY);
        Map<String, String> environment = credential.environment(context, List.of(KEY, "GOOGLE_API_KEY"));
        environment.put("GEMINI_CLI_TRUST_WORKSPACE", "true");
        if (baseUrl.isPresent() || (key && context.onHost())) {
            // Where no settings name a way to log in, it loads a session only if it has an address.
            environment.put(ADDRESS, baseUrl.map(BaseUrl::text).orElse(API));
        }
        if (!key) {
            context.variable("GOOGLE_CLOUD_PROJECT")
                    .ifPresent(project -> environment.put("GOOGLE_CLOUD_PROJECT", project));
        }
        if (key && context.onHost()) {
            credential = new Credential(
                    credential.source(),
                    "the key's owner is billed by use, unless your Gemini settings select another login.",
                    credential.remedy(),
                    credential.variables(),
                    credential.files(),
                    credential.secrets());
        }
        return new GeminiDriver(
                new Access(TITLE, credential, baseUrl, key ? List.of(API) : ACCOUNT_HOSTS),
                environment,
                settings,
                context);
    }

    private static Credential login(AgentContext context) {
        String renewal = "Start 'gemini' on this machine, which logs in or renews the token for an hour. The account"
                + " needs a Gemini Code Assist licence. " + NO_PERSONAL_ACCOUNTS;
        GeminiLogin file = new GeminiLogin(context, renewal);
        return file.credential()
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.CREDENTIAL_MISSING,
                        "There is no Google login in " + file.path() + " (one in a keyring cannot be copied).",
                        renewal));
    }

    @Override
    public AgentDriver renewed(Duration needed) {
        Access next = new Access(TITLE, access.credential().lasting(needed), access.baseUrl(), access.vendor());
        return new GeminiDriver(next, environment(), settings, context);
    }

    @Override
    public Optional<AgentDriver> brokered(URI address, String placeholder) {
        return access.withPlaceholder(placeholder)
                .map(held -> new GeminiDriver(
                        held, brokeredEnvironment(placeholder, ADDRESS, BaseUrl.text(address)), settings, context));
    }

    @Override
    public Map<String, String> files() {
        if (onHost) {
            return Map.of();
        }
        // No flag or variable sets these.
        ObjectNode file = Json.object();
        file.putObject("security")
                .putObject("auth")
                .put("selectedType", super.files().isEmpty() ? "gemini-api-key" : "oauth-personal");
        file.putObject("privacy").put("usageStatisticsEnabled", false);
        file.putObject("general").put("enableAutoUpdate", false).put("enableAutoUpdateNotification", false);
        Map<String, String> files = new HashMap<>(super.files());
        files.put(".gemini/settings.json", file.toString());
        return files;
    }

    @Override
    List<String> command() {
        List<String> command = interactiveCommand("", Optional.empty());
        command.add("--acp");
        return command;
    }

    @Override
    public List<String> interactiveCommand(String brief, Optional<String> conversation) {
        List<String> command = unrestricted("--approval-mode=yolo");
        command.addAll(modelFlag);
        conversation.ifPresent(id -> command.add("--resume=" + id));
        if (!brief.isEmpty()) {
            command.add("--prompt-interactive=" + brief);
        }
        return command;
    }

    @Override
    public List<String> conversationFiles(String conversation) {
        return List.of(".gemini/tmp/*/chats/session-*-" + conversation.substring(0, Math.min(8, conversation.length()))
                + ".jsonl");
    }

    @Override
    Dialect dialect(Turn turn) {
        return new GeminiDialect(turn);
    }
}
