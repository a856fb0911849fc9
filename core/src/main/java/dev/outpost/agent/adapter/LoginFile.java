package dev.outpost.agent.adapter;

import dev.outpost.agent.driver.AgentContext;
import dev.outpost.io.Json;
import dev.outpost.io.TextFiles;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The JSON file in which a CLI keeps its account login on the host. */
public final class LoginFile {
    private final Path path;
    private final String copy;

    /** The file is {@code ~/directory/name}, unless the variable moves the directory. */
    public LoginFile(AgentContext context, String variable, String directory, String name) {
        path = context.variable(variable)
                .map(Path::of)
                .orElse(context.hostHome().resolve(directory))
                .resolve(name);
        copy = directory + "/" + name;
    }

    /** The file has the same place under this home as under the sandbox's. */
    public LoginFile(Path home, String place) {
        path = home.resolve(place);
        copy = place;
    }

    public Path path() {
        return path;
    }

    /**
     * A copy for the sandbox's home, or none if the file holds no login. Only the named fields are copied, since the
     * file may hold other credentials. The first field is the object with the tokens. With no fields, the whole file is that object.
     */
    public Optional<Credential> copy(List<String> fields, String billing, String renewal) {
        if (!Files.exists(path)) {
            return Optional.empty();
        }
        JsonNode whole = Json.parseObject(TextFiles.read(path, "login file", 1 << 20))
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.CREDENTIAL_MISSING, "The login file " + path + " is not a JSON object.", renewal));
        Set<String> tokens = (fields.isEmpty() ? whole : whole.path(fields.get(0)))
                .properties().stream()
                        .filter(field -> field.getKey().toLowerCase(Locale.ROOT).endsWith("token"))
                        .map(field -> field.getValue().asString(""))
                        .filter(token -> !token.isBlank())
                        .collect(Collectors.toUnmodifiableSet());
        if (tokens.isEmpty()) {
            return Optional.empty();
        }
        ObjectNode kept = Json.object();
        fields.stream().filter(whole::has).forEach(field -> kept.set(field, whole.get(field)));
        return Optional.of(new Credential(
                "a copy of the login in " + path,
                billing,
                renewal,
                Map.of(),
                Map.of(copy, (fields.isEmpty() ? whole : kept).toString()),
                tokens));
    }
}
