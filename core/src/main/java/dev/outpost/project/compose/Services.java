package dev.outpost.project.compose;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.io.Cancellation;
import dev.outpost.io.Json;
import dev.outpost.io.Links;
import dev.outpost.io.Program;
import dev.outpost.io.Scripts;
import dev.outpost.job.SandboxOptions;
import dev.outpost.project.Images;
import dev.outpost.project.LeftOut;
import dev.outpost.project.Project;
import dev.outpost.project.Sidecar;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.provider.engine.Companions;
import dev.outpost.provider.engine.Engine;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.sandbox.Helpers;
import dev.outpost.sandbox.Resource;
import dev.outpost.sandbox.SlowStep;
import dev.outpost.store.OwnedRun;
import dev.outpost.store.RunSecrets;
import dev.outpost.workspace.Guest;
import dev.outpost.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The services of a job's Compose files, for one sandbox alone. The provider removes them with it. */
public final class Services implements Resource {
    private static final String FORWARD = Scripts.text(Services.class, "forward.js");

    private final SandboxOptions options;
    private final Wanted wanted;
    private @Nullable Planned planned;

    /**
     * Which services of which files.
     *
     * @param image one with Node, which forwards the ports
     * @param sandbox the service that the sandbox stands for, in a devcontainer's files
     * @param only empty for all
     */
    public record Wanted(List<Path> files, Optional<String> image, Optional<String> sandbox, List<String> only) {
        public static Wanted of(JobDocument job) {
            List<String> files = job.texts(Option.SERVICES);
            return new Wanted(
                    files.contains("none")
                            ? List.of()
                            : files.stream().map(Path::of).toList(),
                    Optional.empty(),
                    Optional.empty(),
                    List.of());
        }

        public Wanted plus(List<Path> more) {
            return new Wanted(
                    Stream.concat(files.stream(), more.stream()).distinct().toList(), image, sandbox, only);
        }
    }

    private record Planned(Project project, Compose compose, ComposeModel model, ObjectNode document) {}

    public Services(SandboxOptions options, Wanted wanted) {
        Project.requireEngine(options, "services", "‹--services none›");
        wanted.files().stream()
                .filter(file -> !Files.isRegularFile(Links.refuseInCheckout(file)))
                .findFirst()
                .ifPresent(file -> {
                    throw Project.invalid(
                            "There is no Compose file " + file + ".", "Check the path given to ‹--services›.");
                });
        this.options = options;
        this.wanted = wanted;
    }

    @Override
    public void prepare(OwnedRun run, Helpers helpers, Cancellation cancellation) {
        Project project = Project.of(
                run, options, Workspace.directory(run.host(), run.id()).resolve("services"));
        SlowStep slow = new SlowStep(run.events(), () -> "Still building the services' images.");
        try (slow) {
            cancellation.run(() -> {
                Compose compose = Compose.find(project.client());
                LeftOut leftOut = new LeftOut(project);
                ComposeModel model = ComposeModel.read(project, compose, wanted.files(), leftOut);
                new RunSecrets(run).givePassedOn(model.fromTheHost());
                planned = new Planned(
                        project, compose, model, new SafeServices(project, model, leftOut).of(chosen(model)));
                leftOut.report(model.first());
            });
        }
    }

    /** With those that they depend on. */
    private Set<String> chosen(ComposeModel model) {
        JsonNode all = model.json().path("services");
        Set<String> names = new TreeSet<>(wanted.only().isEmpty() ? all.propertyNames() : wanted.only());
        wanted.sandbox().ifPresent(names::add);
        while (names.addAll(names.stream()
                .flatMap(name -> all.path(name).path("depends_on").propertyNames().stream())
                .toList())) {
            // Until nothing is added.
        }
        names.retainAll(all.propertyNames());
        wanted.sandbox().ifPresent(names::remove);
        if (names.isEmpty() && wanted.sandbox().isEmpty()) {
            throw Project.invalid(
                    model.first() + " has no service to start.", "Check the file, or do without: ‹--services none›");
        }
        return names;
    }

    @Override
    public void request(SandboxSpec.Builder spec) {
        Planned plan = requireNonNull(planned);
        spec.companions(true)
                .engineArguments(List.of("--env=OUTPOST_SERVICES="
                        + plan.document().path("services").propertyNames().stream()
                                .flatMap(name -> ServiceNetwork.names(plan.model(), name).stream())
                                .collect(Collectors.joining(","))));
    }

    @Override
    public void start(OwnedRun run, Guest guest) {
        Planned plan = requireNonNull(planned);
        ObjectNode document = plan.document().deepCopy();
        if (document.path("services").isEmpty()) {
            return;
        }
        run.events()
                .notice("Starting the services: "
                        + String.join(", ", document.path("services").propertyNames()) + ".");
        Companions companions = Companions.of(
                run.host(),
                run.record().sandbox().provider(),
                run.record().sandbox().locator());
        ServiceNetwork network = new ServiceNetwork(companions, plan.model(), document);
        network.join(plan.project().hasEgressRule() || Project.namesNetwork(options, "none"));
        Stream.of("services", "volumes")
                .flatMap(kind -> document.path(kind).valueStream())
                .filter(each -> !each.path("external").asBoolean(false))
                .forEach(each -> ((ObjectNode) each).putObject("labels").put(Companions.LABEL, companions.sandbox()));
        companions.stopWithTheSandbox();
        SlowStep slow = new SlowStep(run.events(), () -> "Still waiting for the services.");
        try (slow) {
            create(plan, companions, document);
            new Readiness(companions).startAll(document.path("services"));
            forwardPorts(run, plan, companions, network);
        }
    }

    private static void create(Planned plan, Companions companions, ObjectNode document) {
        try (PodmanSocket socket =
                companions.client().engine() == Engine.PODMAN ? new PodmanSocket(companions.client()) : null) {
            Program program = plan.compose()
                    .program(
                            socket == null ? Map.of() : socket.variables(),
                            List.of(
                                    companions.project(),
                                    "--project-directory=" + plan.project().scratch(),
                                    "--file=-",
                                    "--ansi=never",
                                    "create",
                                    "--no-build"));
            Program.Exit exit = program.input(document.toString().getBytes(UTF_8))
                    .limit(Images.PATIENCE)
                    .run();
            if (!exit.ok()) {
                throw new OutpostException(
                        ErrorCode.SETUP_FAILED,
                        "Compose could not make the services:\n"
                                + plan.model().files().withOriginals(Images.lastLines(exit)),
                        "Mend that, or do without: ‹--services none›");
            }
        }
    }

    /** The forwarder also waits for a service without a health check to open one of its ports. */
    private void forwardPorts(OwnedRun run, Planned plan, Companions companions, ServiceNetwork network) {
        Readiness readiness = new Readiness(companions);
        JsonNode asked = plan.model().json().path("services");
        ArrayNode routes = Json.MAPPER.createArrayNode();
        readiness.services().forEach((name, container) -> {
            boolean sharesLocalhost = wanted.sandbox()
                    .filter(own ->
                            asked.path(own).path("network_mode").asString("").equals("service:" + name)
                                    || asked.path(name)
                                            .path("network_mode")
                                            .asString("")
                                            .equals("service:" + own))
                    .isPresent();
            ArrayNode ports = Json.MAPPER.createArrayNode();
            for (JsonNode port : asked.path(name).path("ports")) {
                int target = port.path("target").asInt();
                if (port.path("protocol").asString("tcp").equals("tcp")) {
                    ports.addArray()
                            .add(Integer.parseInt(port.path("published")
                                    .asString("")
                                    .replaceFirst("^0?$", "" + target)
                                    .replaceFirst("-.*", "")))
                            .add(target);
                } else {
                    run.announce("The service " + name + " has its UDP port " + target
                            + " only under its own name, not on localhost.");
                }
            }
            if (sharesLocalhost) {
                exposedPorts(companions, container)
                        .forEach(port -> ports.addArray().add(port).add(port));
            }
            if (!ports.isEmpty() && container.at("/State/Running").asBoolean(false)) {
                routes.addObject()
                        .put("name", name)
                        .put("host", network.host(name))
                        .put("wait", !Readiness.hasCheck(container))
                        .set("ports", ports);
            }
        });
        if (routes.isEmpty()) {
            return;
        }
        Sidecar forwarder = new Sidecar(companions, "ports");
        forwarder.start(List.of(
                "--user",
                "65534:65534",
                "--security-opt",
                "no-new-privileges",
                "--entrypoint",
                "/bin/sh",
                wanted.image().orElse(plan.project().image()),
                "-c",
                "exec node -e \"$0\" \"$1\"",
                FORWARD,
                routes.toString()));
        forwarder
                .awaitReady(
                        "The forwarder of the services' ports",
                        "It needs Node in the sandbox's image, and each port can be published only once.",
                        readiness::requireNoFailure)
                .lines()
                .filter(line -> line.startsWith("silent "))
                .forEach(line -> run.announce("The service " + line.substring(7)
                        + " has opened none of its ports within a minute. Give it a healthcheck."));
    }

    private static Stream<Integer> exposedPorts(Companions companions, JsonNode container) {
        String ports = companions
                .client()
                .ask(
                        "image",
                        "inspect",
                        "--format",
                        "{{json .Config.ExposedPorts}}",
                        container.path("Image").asString())
                .text();
        return Pattern.compile("(\\d+)/tcp").matcher(ports).results().map(port -> Integer.valueOf(port.group(1)));
    }
}
