package dev.outpost.project.devcontainer;

import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.document.Source;
import dev.outpost.document.Value;
import dev.outpost.document.Variable;
import dev.outpost.io.Exits;
import dev.outpost.io.Json;
import dev.outpost.io.Program;
import dev.outpost.job.SandboxOptions;
import dev.outpost.project.ImageSource;
import dev.outpost.project.Images;
import dev.outpost.project.LeftOut;
import dev.outpost.project.Project;
import dev.outpost.project.ProjectFiles;
import dev.outpost.project.Trust;
import dev.outpost.project.compose.Services;
import dev.outpost.provider.Command;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.sandbox.Resource;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Guest;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * What a built devcontainer adds to a sandbox beyond the job's own options.
 *
 * @param services those of its Compose form
 * @param fromTheHost the host's variables that it was trusted with
 */
public record Devcontainer(List<String> engineArguments, Services.Wanted services, Map<String, String> fromTheHost)
        implements Resource {
    /** Tools keep their settings in the home of the image's user, and a sandbox has another. */
    private static final String HOME =
            "if [ -f /etc/outpost-home ]; then cp -Rn \"$(cat /etc/outpost-home)/.\" \"$HOME\"; fi";

    /** Whether the job asks for one. Refuses what cannot work, and builds nothing. */
    public static boolean isWanted(SandboxOptions options, Path root) {
        boolean wanted = DevcontainerFile.of(options.document(), root).isPresent();
        if (wanted) {
            Project.requireEngine(options, "a devcontainer", "‹--no-devcontainer›");
        }
        return wanted;
    }

    public static Optional<Devcontainer> in(SandboxOptions options) {
        return options.document().object(Option.DEVCONTAINER, Devcontainer.class);
    }

    /** The job's options with the devcontainer's image, variables and commands. */
    public static SandboxOptions build(Project project) {
        Path path = DevcontainerFile.of(project.options().document(), project.root())
                .orElseThrow();
        ProjectFiles files = new ProjectFiles(project, path);
        LeftOut leftOut = new LeftOut(project);
        Substitution substitution = new Substitution(project, leftOut);
        DevcontainerFile file = new DevcontainerFile(
                path, substitution.apply(DevcontainerFile.read(path, files).json()));
        DevcontainerFile.commands(file.json().path("initializeCommand"))
                .filter(script -> leftOut.allows(Trust.INITIALIZE_COMMAND, "initializeCommand"))
                .forEach(script -> initialize(project, script));

        Images images = new Images(project);
        String tools = new AgentTools(project, images).mount();
        Optional<ComposeForm> compose = ComposeForm.of(project, file);
        // Listed anew, since initializeCommand may have made some.
        ProjectFiles forBuild = new ProjectFiles(project, path);
        JsonNode image = new DevcontainerImage(project, forBuild, images)
                .of(
                        file,
                        compose.isPresent() ? compose.get().source() : source(file, forBuild, leftOut),
                        compose.map(ComposeForm::image)
                                .orElse(file.json().path("image").asString("")));
        Demands demands = new Demands(
                Stream.of(
                                DevcontainerImage.metadata(image).stream().map(substitution::apply),
                                compose.map(ComposeForm::asEntry).stream(),
                                Stream.of(file.json()))
                        .flatMap(some -> some)
                        .toList(),
                leftOut);

        Services.Wanted named = Services.Wanted.of(project.options().document());
        Services.Wanted services = compose.map(ComposeForm::others)
                .orElse(new Services.Wanted(List.of(), Optional.of(project.image()), Optional.empty(), List.of()))
                .plus(named.files());
        Devcontainer built = new Devcontainer(
                Stream.concat(Stream.of(tools), demands.engineArguments().stream())
                        .toList(),
                services,
                substitution.fromTheHost());
        JobDocument job = withDemands(project, demands, image).withObject(Option.DEVCONTAINER, path.toString(), built);
        leftOut.report(path);
        return project.options().toBuilder().change(old -> job).build();
    }

    /** Without files to go by, nothing would say when what the first two commands leave is out of date. */
    private static JobDocument withDemands(Project project, Demands demands, JsonNode image) {
        JobDocument job = project.options().portable();
        Map<String, Object> settings = new HashMap<>(project.settings());
        settings.put("image", Images.id(image));
        job = job.withTable(job.providerName(), settings, Source.JAVA);
        job = before(job, Option.SETUP, demands.commands("postCreateCommand", "postStartCommand"));
        job = before(
                job,
                job.has(Option.PREPARE_KEY) ? Option.PREPARE : Option.SETUP,
                demands.commands("onCreateCommand", "updateContentCommand"));
        Stream<Value> variables = demands.variables(image).entrySet().stream()
                .filter(variable -> !project.options().environment().containsKey(variable.getKey()))
                .map(variable ->
                        new Value(new Variable(variable.getKey(), variable.getValue(), false), Source.JAVA, null));
        return job.withItems(
                Option.ENV,
                Stream.concat(variables, job.values(Option.ENV).stream()).toList());
    }

    private static JobDocument before(JobDocument job, Option option, List<String> scripts) {
        return job.withItems(
                option,
                Stream.concat(
                                scripts.stream().map(script -> new Value(script, Source.JAVA, null)),
                                job.values(option).stream())
                        .toList());
    }

    private static Optional<ImageSource> source(DevcontainerFile file, ProjectFiles files, LeftOut leftOut) {
        JsonNode build = file.json().path("build");
        if (build.has("options")) {
            leftOut.unsupported("build.options");
        }
        return build.optional("dockerfile")
                .or(() -> file.json().optional("dockerFile"))
                .map(dockerfile -> {
                    Map<String, String> arguments = new TreeMap<>();
                    build.path("args").forEachEntry((name, value) -> arguments.put(name, value.asString("")));
                    Path context = file.resolve(build.optional("context")
                            .or(() -> file.json().optional("context"))
                            .orElse(Json.MAPPER.stringNode(".")));
                    return new ImageSource(
                            files.require(context, "build context"),
                            files.require(file.resolve(dockerfile), "Dockerfile"),
                            arguments,
                            build.optional("target").map(stage -> stage.asString("")));
                });
    }

    private static void initialize(Project project, String script) {
        Program.Exit exit = new Program(project.host().environment(), List.of("/bin/sh", "-c", script))
                .in(project.root())
                .limit(Images.PATIENCE)
                .run();
        if (!exit.ok()) {
            throw new OutpostException(
                    ErrorCode.SETUP_FAILED,
                    "The devcontainer's initializeCommand " + Exits.describe(exit.status(), Images.lastLines(exit)),
                    "Mend it.");
        }
    }

    @Override
    public void request(SandboxSpec.Builder spec) {
        spec.engineArguments(engineArguments);
    }

    @Override
    public void start(OwnedRun run, Guest guest) {
        guest.script(Command.shell(HOME));
    }
}
