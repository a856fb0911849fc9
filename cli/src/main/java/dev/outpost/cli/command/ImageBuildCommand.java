package dev.outpost.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.outpost.cli.option.RepositoryOption;
import dev.outpost.cli.output.Printable;
import dev.outpost.document.DocumentReader;
import dev.outpost.document.JobDocument;
import dev.outpost.image.Recipe;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.io.Program;
import dev.outpost.io.Threads;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.settings.Checkout;
import dev.outpost.settings.JobResolver;
import dev.outpost.settings.SettingsFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

/** Builds the agents' image with the user's own engine. */
@Command(
        description = {
            "Build the image in which agents work.",
            "It builds the repository's .outpost/Dockerfile if there is one, else Outpost's own recipe."
        },
        footer = {"outpost image build", "outpost image build --sandbox podman --jdk 17"})
public final class ImageBuildCommand extends Subcommand {
    private static final int LINES_KEPT = 15;

    @Mixin
    private RepositoryOption repository;

    @Option(names = "--sandbox", paramLabel = "docker|podman", description = "The engine. Default: as for a run.")
    private @Nullable String engine;

    @Option(names = "--image", paramLabel = "IMAGE", description = "The name to give it. Default: as for a run.")
    private @Nullable String image;

    @Option(names = "--base-image", paramLabel = "IMAGE", description = "A Debian-based image with Node and npm.")
    private @Nullable String baseImage;

    @Option(
            names = "--jdk",
            paramLabel = "VERSION",
            description = "The JDK's version, which the base image's Debian must have. Default: 21.")
    private @Nullable Integer jdk;

    @Option(
            names = "--build-arg",
            paramLabel = "NAME=VALUE",
            description = "Any other build argument, such as AGENTS, the npm packages to install. Repeatable.")
    private List<String> buildArguments = new ArrayList<>();

    @Override
    public int run(Invocation invocation) {
        Host host = invocation.outpost().host();
        Optional<Checkout> checkout = repository.checkout(invocation.directory());
        Map<String, String> table = image == null ? Map.of() : Map.of("image", image);
        JobDocument given = DocumentReader.read(
                        engine == null ? Map.of() : Map.of("sandbox", engine), invocation.source())
                .withTable(JobDocument.CHOSEN_PROVIDER, table, invocation.source());
        JobDocument settings = new JobResolver(host).withSettings(SettingsFiles.read(host, checkout), given);
        String program = settings.providerName();
        if (!program.equals("docker") && !program.equals("podman")) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "The " + program + " provider builds no images.",
                    "Use --sandbox docker or --sandbox podman.");
        }
        // The provider checks the image's name.
        settings.provider();
        String tag = settings.settings(program)
                .getOrDefault("image", Recipe.DEFAULT_IMAGE)
                .toString();
        requireEngine(program, host);

        Optional<Path> edited = checkout.filter(at -> at.has(at.recipe())).map(Checkout::recipe);
        invocation.signals().defer("stopping the build");
        invocation
                .terminal()
                .say("Building " + tag + " from " + edited.map(Path::toString).orElse("Outpost's recipe"));
        Path scratch = host.stateDirectory().resolve("image-" + UUID.randomUUID());
        try {
            if (edited.isEmpty()) {
                FileTrees.write(FileTrees.createPrivate(scratch).resolve("Dockerfile"), Recipe.dockerfile());
            }
            build(arguments(program, tag, edited.orElse(scratch.resolve("Dockerfile"))), invocation);
        } finally {
            FileTrees.delete(scratch);
        }
        ObjectNode document = Json.object()
                .put("status", "succeeded")
                .put("provider", program)
                .put("image", tag);
        edited.ifPresent(recipe -> document.put("recipe", recipe.toString()));
        invocation.terminal().result(() -> document, () -> "Built " + tag + ". Check the rest with: outpost doctor");
        return 0;
    }

    private static void requireEngine(String program, Host host) {
        Program.Exit exit = new Program(host.environment(), List.of(program, "version"))
                .limit(Duration.ofSeconds(30))
                .run();
        if (!exit.ok()) {
            throw new OutpostException(
                    ErrorCode.PROVIDER_UNAVAILABLE,
                    program + " does not answer (" + Printable.line(exit.error()) + ").",
                    "Start it, or choose the other engine with --sandbox.");
        }
    }

    private List<String> arguments(String program, String tag, Path recipe) {
        List<String> argv = new ArrayList<>(List.of(program, "build", "--tag=" + tag, "--file=" + recipe));
        if (baseImage != null) {
            argv.add("--build-arg=BASE_IMAGE=" + baseImage);
        }
        if (jdk != null) {
            argv.add("--build-arg=JDK_VERSION=" + jdk);
        }
        buildArguments.forEach(argument -> argv.add("--build-arg=" + argument));
        argv.add(requireNonNull(recipe.getParent()).toString());
        return argv;
    }

    private static void build(List<String> argv, Invocation invocation) {
        Deque<String> last = new ArrayDeque<>();
        int status;
        try {
            Process process = new Program(invocation.environment(), argv)
                    .builder()
                    .redirectErrorStream(true)
                    .start();
            invocation.signals().onSignal(process.toHandle()::destroy);
            process.getOutputStream().close();
            try (BufferedReader output = process.inputReader(UTF_8)) {
                output.lines()
                        .map(Printable::line)
                        .filter(line -> !line.isBlank())
                        .forEach(line -> {
                            invocation.terminal().say("  " + line);
                            last.addLast(line);
                            if (last.size() > LINES_KEPT) {
                                last.removeFirst();
                            }
                        });
            }
            status = process.waitFor();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw Threads.interrupted();
        }
        if (invocation.signals().received()) {
            throw Signals.cancelled();
        }
        if (status != 0) {
            throw new OutpostException(
                    ErrorCode.IMAGE_MISSING,
                    argv.get(0) + " build exited with status " + status + ":\n" + String.join("\n", last),
                    "The build needs the network. Choose another --base-image or --jdk, or edit the recipe that"
                            + " outpost init writes.");
        }
    }
}
