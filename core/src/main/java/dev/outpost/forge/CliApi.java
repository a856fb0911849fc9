package dev.outpost.forge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.Exits;
import dev.outpost.io.Json;
import dev.outpost.io.Program;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The API through the {@code api} command of the user's {@code gh} or {@code glab}, which have their logins.
 *
 * @param variable tells the program which server is meant
 */
record CliApi(Host host, String program, String variable, String server) implements ForgeApi {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    CliApi {
        if (Program.find(host.environment(), program).isEmpty()) {
            throw new OutpostException(
                    ErrorCode.PROVIDER_UNAVAILABLE,
                    "A pull request on " + server + " needs the program " + program + ", which is not on the PATH.",
                    "Install it, and log in: " + program + " auth login");
        }
    }

    @Override
    public JsonNode call(String method, String path, @Nullable JsonNode body) {
        Map<String, String> environment = new HashMap<>(host.environment());
        environment.keySet().removeAll(List.of("GH_FORCE_TTY", "CLICOLOR_FORCE", "GH_DEBUG", "GIT_DIR"));
        environment.putAll(Map.of(variable, server, "NO_COLOR", "1", "GH_PROMPT_DISABLED", "1"));
        List<String> command = new ArrayList<>(List.of(program, "api", "--method", method, path));
        if (body != null) {
            command.addAll(List.of("--header", "Content-Type: application/json", "--input", "-"));
        }
        // Outside any checkout, since both would read its settings and prefer its remotes.
        Program.Exit exit = new Program(environment, command)
                .in(Path.of("/"))
                .input(Objects.toString(body, "").getBytes(UTF_8))
                .limit(PATIENCE)
                .run();
        if (!exit.ok()) {
            throw ForgeApi.failure(
                    program + " " + Exits.describe(exit.status(), (exit.error() + "\n" + reasons(exit.text())).strip()),
                    "If that is about your login: " + program + " auth status");
        }
        return ForgeApi.answer(program, exit.text());
    }

    /** GitHub names the field that it objects to only in the answer's body. */
    private static String reasons(String answer) {
        return Json.parseObject(answer)
                .flatMap(json -> json.optional("errors"))
                .map(JsonNode::toString)
                .orElse("");
    }
}
