package dev.outpost.agent.acp;

import dev.outpost.agent.adapter.Failures;
import dev.outpost.agent.adapter.JsonRpc;
import dev.outpost.agent.adapter.SlashCommands;
import dev.outpost.agent.driver.Dialogue;
import dev.outpost.agent.driver.McpServer;
import dev.outpost.agent.driver.Turn;
import dev.outpost.io.Json;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Usage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** One turn of an ACP agent: a new or a loaded session, the brief, and the prompts that background work calls for. */
final class AcpDialogue implements Dialogue {
    private static final int VERSION = 1;
    private static final int INVALID_REQUEST = -32600;

    private final List<String> command;
    private final Failures failures;
    private final Dialect dialect;
    private final List<McpServer> servers;
    private final Turn turn;
    private final JsonRpc rpc;
    private final Updates updates;
    private String session = "";
    private List<String> slashCommands = List.of();
    private int prompts;
    /** The last prompt has its answer. */
    private boolean ended;

    private boolean finished;

    AcpDialogue(List<String> command, Failures failures, Dialect dialect, List<McpServer> servers, Turn turn) {
        this.servers = servers;
        this.command = List.copyOf(command);
        this.failures = failures;
        this.dialect = dialect;
        this.turn = turn;
        updates = new Updates(turn);
        rpc = new JsonRpc(turn, this::notified);
    }

    @Override
    public List<String> command() {
        return command;
    }

    @Override
    public void begin() {
        ObjectNode hello = Json.object().put("protocolVersion", VERSION);
        // The agent uses the sandbox's files and shell itself.
        dialect.extend(hello.putObject("clientCapabilities"));
        hello.putObject("clientInfo").put("name", "outpost").put("version", "1");
        rpc.call("initialize", hello, this::initialized, this::fail);
    }

    private void initialized(JsonNode agent) {
        JsonNode can = agent.path("agentCapabilities");
        Optional<String> earlier = turn.conversation();
        if (agent.path("protocolVersion").asInt(0) != VERSION) {
            turn.fail(new OutpostException(
                    ErrorCode.AGENT_FAILED,
                    "The agent does not speak version " + VERSION + " of the Agent Client Protocol.",
                    "Use a release of it that does."));
        } else if (earlier.isEmpty()) {
            rpc.call(
                    "session/new",
                    place(),
                    made -> opened(made.path("sessionId").asString("")),
                    this::fail);
        } else if (can.at("/sessionCapabilities/list").isObject() && !dialect.followsDirectory()) {
            find(earlier.get(), can, Json.object());
        } else {
            load(earlier.get(), can);
        }
    }

    /** Some agents load a session from anywhere, and then run their commands in the directory where it began. */
    private void find(String id, JsonNode can, ObjectNode page) {
        rpc.call(
                "session/list",
                page.put("cwd", turn.directory()),
                list -> {
                    if (list.path("sessions")
                            .valueStream()
                            .anyMatch(
                                    each -> each.path("sessionId").asString("").equals(id)
                                            && each.path("cwd").asString("").equals(turn.directory()))) {
                        load(id, can);
                    } else if (list.hasNonNull("nextCursor")) {
                        find(id, can, Json.object().set("cursor", list.get("nextCursor")));
                    } else {
                        cannotContinue(id, "it has no such conversation in " + turn.directory());
                    }
                },
                error -> notLoaded(id, error));
    }

    private void load(String id, JsonNode can) {
        boolean withoutReplay = can.at("/sessionCapabilities/resume").isObject();
        if (withoutReplay || can.path("loadSession").asBoolean(false)) {
            rpc.call(
                    withoutReplay ? "session/resume" : "session/load",
                    place().put("sessionId", id),
                    loaded -> opened(id),
                    error -> notLoaded(id, error));
        } else {
            cannotContinue(id, "it does not load sessions");
        }
    }

    private void notLoaded(String id, JsonNode answer) {
        AcpError error = AcpError.of(answer);
        if (error.needsLogin()) {
            fail(answer);
        } else {
            cannotContinue(
                    id,
                    error.detail()
                            .lines()
                            .findFirst()
                            .orElse("it gave no reason")
                            .replaceFirst("\\.$", ""));
        }
    }

    private void cannotContinue(String id, String why) {
        turn.fail(new OutpostException(
                ErrorCode.AGENT_FAILED,
                "The agent cannot continue conversation " + id + ": " + why + ".",
                "Continue it in the kind of sandbox where it began, or start a new run."));
    }

    private ObjectNode place() {
        ObjectNode place = Json.object().put("cwd", turn.directory());
        servers.stream().map(AcpDialogue::described).forEach(place.putArray("mcpServers")::add);
        return place;
    }

    private static ObjectNode described(McpServer server) {
        ObjectNode json = server.json("headers", text -> text).put("name", server.name());
        ArrayNode values = json.putArray(server.isCommand() ? "env" : "headers");
        server.values()
                .forEach((name, value) -> values.addObject().put("name", name).put("value", value));
        return server.isCommand() ? json : json.put("type", server.transport());
    }

    private void opened(String id) {
        session = id;
        dialect.model()
                .ifPresentOrElse(
                        model -> rpc.call(
                                "session/set_config_option",
                                Json.object()
                                        .put("sessionId", id)
                                        .put("configId", "model")
                                        .put("value", model),
                                chosen -> sendBrief(),
                                this::fail),
                        this::sendBrief);
    }

    private void sendBrief() {
        turn.conversationIs(session);
        prompt(turn.brief());
    }

    @Override
    public boolean remind(String text) {
        if (finished || !dialect.canBeReminded()) {
            return false;
        }
        prompt(text);
        return true;
    }

    private void prompt(String text) {
        Prompt prompt = new Prompt(++prompts);
        ended = false;
        turn.waitsFor(List.of());
        ObjectNode params = Json.object().put("sessionId", session);
        params.putArray("prompt").addObject().put("type", "text").put("text", text);
        rpc.call("session/prompt", params, prompt::answered, prompt::refused);
    }

    @Override
    public void line(String line) {
        Optional<JsonNode> message = Json.parseObject(line);
        if (message.isEmpty()) {
            if (line.startsWith("{") && line.contains("\"tool_call_update\"")) {
                updates.truncated(line);
            }
            dialect.other(line, session);
        } else if (message.get().path("method").asString("").equals("session/request_permission")) {
            rpc.answer(message.get(), permission(message.get().at("/params/options")));
        } else {
            rpc.receive(message.get());
        }
    }

    /** Never "always", which an agent may write into the user's settings. */
    private static JsonNode permission(JsonNode options) {
        ObjectNode answer = Json.object();
        ObjectNode outcome = answer.putObject("outcome").put("outcome", "cancelled");
        options.valueStream()
                .filter(option -> option.path("kind").asString("").equals("allow_once"))
                .findFirst()
                .ifPresent(option -> outcome.put("outcome", "selected").set("optionId", option.path("optionId")));
        return answer;
    }

    private void notified(String method, JsonNode params) {
        JsonNode update = params.path("update");
        // This may come before the session has its name.
        if (Updates.kind(update).equals("available_commands_update")) {
            slashCommands = update.path("availableCommands")
                    .valueStream()
                    .map(offered -> offered.path("name").asString(""))
                    .toList();
        }
        // What comes before the prompt is the replay of a loaded session.
        if (prompts == 0 || ended || !params.path("sessionId").asString("").equals(session)) {
            return;
        }
        if (method.equals("session/update")) {
            dialect.retryIn(update)
                    .ifPresentOrElse(
                            why -> {
                                updates.discardText();
                                turn.emit(failures.retrying(why));
                            },
                            () -> updates.accept(update));
        } else if (dialect.endsReply(method, params)) {
            updates.flush();
        }
    }

    @Override
    public void exited(int status) {
        updates.end();
        if (finished && status == 0 && dialect.judgesAtExit()) {
            judge();
        }
    }

    private void judge() {
        dialect.hiddenError(updates.answer())
                .ifPresentOrElse(error -> turn.fail(error.toFailure(failures)), turn::succeed);
    }

    private void fail(JsonNode error) {
        updates.end();
        turn.fail(AcpError.of(error).toFailure(failures));
    }

    /** One prompt. Once a later one has been sent, its answer no longer counts. */
    private final class Prompt implements Reply {
        private final int number;

        Prompt(int number) {
            this.number = number;
        }

        void answered(JsonNode result) {
            if (number != prompts) {
                return;
            }
            ended = true;
            updates.end();
            updates.usage(result.path("usage"), dialect.usageIsRunningTotal());
            String reason = result.path("stopReason").asString("");
            Optional<String> unknown = SlashCommands.unknown(turn, slashCommands);
            if (!reason.equals("end_turn")) {
                dialect.failed(this, () -> turn.fail(failures.failed("its turn ended as '" + reason + "'")));
            } else if (unknown.isPresent()) {
                turn.fail(failures.unknownCommand(unknown.get()));
            } else {
                dialect.answered(this);
            }
        }

        void refused(JsonNode error) {
            if (number != prompts) {
                return;
            }
            if (number > 1 && AcpError.of(error).code() == INVALID_REQUEST) {
                // The background work ended just before the reminder, and the agent is busy with its result.
                ended = true;
                dialect.answered(this);
            } else {
                dialect.failed(this, () -> fail(error));
            }
        }

        @Override
        public String session() {
            return session;
        }

        @Override
        public void inspect(Duration pause, String script, List<String> arguments, Consumer<String> reader) {
            List<String> argv = new ArrayList<>(List.of("sh", "-c", script, "sh"));
            argv.addAll(arguments);
            turn.inspect(pause, argv, output -> {
                if (number == prompts) {
                    reader.accept(output);
                }
            });
        }

        @Override
        public void alsoSpent(Usage usage) {
            updates.add(usage);
        }

        @Override
        public void prompt(String text) {
            AcpDialogue.this.prompt(text);
        }

        @Override
        public void finish() {
            finished = true;
            turn.waitsFor(List.of());
            if (dialect.judgesAtExit()) {
                turn.endInput();
            } else {
                judge();
            }
        }
    }
}
