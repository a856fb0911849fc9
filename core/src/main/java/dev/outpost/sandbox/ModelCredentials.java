package dev.outpost.sandbox;

import dev.outpost.document.JobDocument;
import dev.outpost.document.JobVariables;
import dev.outpost.document.Option;
import dev.outpost.document.Source;
import dev.outpost.document.SuppliedFile;
import dev.outpost.document.Value;
import dev.outpost.job.SandboxOptions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells the credentials of the agents' models from a job's other variables and files, whichever agent will run. */
public final class ModelCredentials {
    private static final Pattern VARIABLE = Pattern.compile(
            "(ANTHROPIC|CLAUDE|OPENAI|CODEX|AZURE_OPENAI|GEMINI|KIMI|MOONSHOT|COPILOT|OPENCODE|OPENROUTER)_.*(KEY|TOKEN).*|GOOGLE_(GENERATIVE_AI_)?API_KEY|AWS_BEARER_TOKEN_BEDROCK");

    private static final Pattern FILE =
            Pattern.compile("~/\\.(claude|codex|gemini|copilot|kimi|local/share/opencode).*");

    private ModelCredentials() {}

    /** The options for a sandbox or a service in which no agent works. */
    public static SandboxOptions without(SandboxOptions options) {
        JobDocument job = options.document();
        Set<String> credentials = options.environment().entrySet().stream()
                .filter(variable -> VARIABLE.matcher(variable.getKey()).matches())
                .map(Map.Entry::getValue)
                .collect(Collectors.toSet());
        List<Value> variables = JobVariables.of(job).stream()
                .filter(variable -> credentials.stream()
                        .noneMatch(secret -> secret.equals(variable.value())
                                || (secret.length() >= 16
                                        && String.valueOf(variable.value()).contains(secret))))
                .map(variable -> new Value(variable, Source.JAVA, null))
                .toList();
        List<Value> files = job.values(Option.FILE).stream()
                .filter(file ->
                        !FILE.matcher(((SuppliedFile) file.content()).guest()).matches())
                .toList();
        return options.toBuilder()
                .change(all -> all.without(Option.ENV_FILE::equals)
                        .withItems(Option.ENV, variables)
                        .withItems(Option.FILE, files))
                .build();
    }
}
