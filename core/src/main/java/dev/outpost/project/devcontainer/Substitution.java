package dev.outpost.project.devcontainer;

import dev.outpost.io.Json;
import dev.outpost.project.LeftOut;
import dev.outpost.project.Project;
import dev.outpost.project.Trust;
import dev.outpost.provider.Mount;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Fills in a devcontainer's variables. {@code localEnv} means the job's variables, and the host's only if the user trusts the file with them. */
final class Substitution {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)(?::([^:}]*)(?::([^}]*))?)?}");

    private final Project project;
    private final LeftOut leftOut;
    private final Map<String, String> fromTheHost = new TreeMap<>();

    Substitution(Project project, LeftOut leftOut) {
        this.project = project;
        this.leftOut = leftOut;
    }

    /** The host's variables that were used. */
    Map<String, String> fromTheHost() {
        return fromTheHost;
    }

    /** All but {@code containerEnv}, which is known only with the image. */
    JsonNode apply(JsonNode value) {
        return inTexts(
                value,
                text -> replace(text, found -> switch (found.group(1)) {
                    case "localEnv", "env" ->
                        Optional.of(local(String.valueOf(found.group(2)))
                                .or(() -> Optional.ofNullable(found.group(3)))
                                .orElse(""));
                    case "localWorkspaceFolder" -> Optional.of(project.root().toString());
                    case "localWorkspaceFolderBasename", "containerWorkspaceFolderBasename" ->
                        Optional.of(String.valueOf(project.root().getFileName()));
                    case "containerWorkspaceFolder" -> Optional.of(Mount.WORK_TREE);
                    case "devcontainerId" -> Optional.of(project.nameFor("devcontainer"));
                    default -> Optional.empty();
                }));
    }

    static String withContainerEnv(String text, Map<String, String> environment) {
        return replace(
                text,
                found -> Optional.of(environment.getOrDefault(found.group(2), Objects.toString(found.group(3), "")))
                        .filter(any -> found.group(1).equals("containerEnv")));
    }

    private Optional<String> local(String name) {
        return Optional.ofNullable(project.variables().get(name))
                .or(() -> project.host()
                        .variable(name)
                        // The home's path tells nothing, and a mount that starts with it is then named for what it is.
                        .filter(value ->
                                name.equals("HOME") || leftOut.allows(Trust.VARIABLES, "your variable " + name))
                        .map(value -> name.equals("HOME") ? value : fromTheHost.computeIfAbsent(name, key -> value)));
    }

    private static String replace(String text, Function<MatchResult, Optional<String>> value) {
        return VARIABLE.matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(value.apply(found).orElse(found.group())));
    }

    private static JsonNode inTexts(JsonNode value, UnaryOperator<String> change) {
        if (value.isObject()) {
            ObjectNode changed = Json.object();
            value.forEachEntry(
                    (key, inner) -> changed.set(key, key.equals("customizations") ? inner : inTexts(inner, change)));
            return changed;
        }
        return value.isArray()
                ? Json.MAPPER
                        .createArrayNode()
                        .addAll(value.valueStream()
                                .map(inner -> inTexts(inner, change))
                                .toList())
                : value.isString() ? Json.MAPPER.stringNode(change.apply(value.asString())) : value;
    }
}
