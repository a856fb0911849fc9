package dev.outpost.project;

import dev.outpost.document.Option;
import dev.outpost.git.Repository;
import dev.outpost.io.FileTrees;
import dev.outpost.job.Job;
import dev.outpost.job.SandboxOptions;
import dev.outpost.project.compose.Compose;
import dev.outpost.project.compose.ComposeModel;
import dev.outpost.project.compose.Services;
import dev.outpost.project.devcontainer.Devcontainer;
import dev.outpost.provider.Command;
import dev.outpost.provider.Diagnosis;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.result.OutpostException;
import dev.outpost.store.ExposedCheckouts;
import dev.outpost.store.RunStore;
import dev.outpost.workspace.Guest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks that the host and the sandbox have the tools which a job's services and commands need. */
public final class ProjectDiagnosis {
    /** The first word of a command, if that is a build tool or its wrapper. */
    private static final Pattern TOOL = Pattern.compile(
            "(?m)(?:^|[;&|(])\\s*(?:\\w+=\\S*\\s+)*(?:\\./|sh )?(mvnw?|gradlew?|java|node|npm|npx|pnpm|yarn|python3?|pip3?|uv|cargo|go|make)(?=\\s|$)");

    private ProjectDiagnosis() {}

    /** It builds the job's devcontainer, and starts a short-lived sandbox if there is a tool to look for. */
    public static List<Diagnosis> of(Host host, Job job) {
        List<Diagnosis> findings = new ArrayList<>();
        String name = "outpost-doctor-" + RunStore.newId();
        Path scratch = host.stateDirectory().resolve(name);
        try {
            SandboxOptions options = checkFiles(host, job.options(), scratch, findings);
            Set<String> tools = tools(Stream.of(
                            options.document().texts(Option.PREPARE),
                            options.document().texts(Option.SETUP),
                            job.document().texts(Option.VERIFY))
                    .flatMap(List::stream)
                    .collect(Collectors.joining("\n")));
            if (!tools.isEmpty()) {
                findings.add(lookFor(tools, host, options, name));
            }
        } catch (OutpostException e) {
            findings.add(Diagnosis.failed(e));
        } finally {
            FileTrees.delete(scratch);
        }
        return findings;
    }

    private static SandboxOptions checkFiles(Host host, SandboxOptions given, Path scratch, List<Diagnosis> findings) {
        if (given.document().text(Option.DEVCONTAINER).orElse("false").equals("false")
                && Services.Wanted.of(given.document()).files().isEmpty()) {
            return given;
        }
        List<Repository> checkouts = List.of(ExposedCheckouts.open(host, given.repository()));
        Project project = new Project(
                host,
                given,
                checkouts,
                scratch,
                news -> findings.add(Diagnosis.ok(news)),
                note -> findings.add(Diagnosis.warning(note, "A run goes on without it.")));
        SandboxOptions options = Devcontainer.isWanted(given, project.root()) ? Devcontainer.build(project) : given;
        ProjectFeatures.resources(options, project.root());
        List<Path> files = ProjectFeatures.services(options).files();
        if (!files.isEmpty()) {
            Compose compose = Compose.find(project.client());
            LeftOut leftOut = new LeftOut(project);
            ComposeModel model = ComposeModel.read(project, compose, files, leftOut);
            findings.add(Diagnosis.ok(
                    "Compose " + compose.version() + " reads " + model.first().getFileName() + ": "
                            + String.join(", ", model.json().path("services").propertyNames()) + "."));
            leftOut.report(model.first());
        }
        return options;
    }

    /** One that an earlier command names may be installed by it. */
    static Set<String> tools(String scripts) {
        return TOOL.matcher(scripts)
                .results()
                .filter(found -> !scripts.substring(0, found.start(1)).matches("(?s).*\\b" + found.group(1) + "\\b.*"))
                .map(found -> found.group(1).endsWith("w") ? "java" : found.group(1))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static Diagnosis lookFor(Set<String> tools, Host host, SandboxOptions options, String name) {
        SandboxProvider provider = options.sandboxProvider();
        SandboxSpec.Builder spec = SandboxSpec.builder(provider.locate(host, name), Duration.ofMinutes(5));
        Devcontainer.in(options).ifPresent(devcontainer -> devcontainer.request(spec));
        try (Lease lease = provider.acquire(host, spec.build())) {
            List<String> missing = new Guest(lease, "/")
                    .script(Command.shell(
                                    "for tool; do command -v \"$tool\" >/dev/null || echo \"$tool\"; done",
                                    tools.toArray(String[]::new))
                            .with(options.environment()))
                    .text()
                    .lines()
                    .toList();
            return missing.isEmpty()
                    ? Diagnosis.ok("The sandbox has " + String.join(", ", tools) + ".")
                    : Diagnosis.failed(
                            "The sandbox lacks " + String.join(", ", missing) + ", which the job's commands need.",
                            Devcontainer.in(options).isPresent()
                                    ? "Add it to the devcontainer."
                                    : provider.remedyForMissing(missing.get(0)));
        }
    }
}
