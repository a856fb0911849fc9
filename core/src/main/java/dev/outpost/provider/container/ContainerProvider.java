package dev.outpost.provider.container;

import dev.outpost.io.Program;
import dev.outpost.io.Threads;
import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Diagnosis;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Locator;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.provider.engine.Engine;
import dev.outpost.provider.engine.EngineClient;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the Docker and Podman providers share. Each sandbox is one container, which stops at the end of its lifetime and keeps
 * its disk until it is removed. Commands there run as the host's user, with no capabilities and none of the host's variables.
 */
public class ContainerProvider implements SandboxProvider {
    static final String NO_IMAGE = "no such image|image not known|unable to find image";

    private static final Duration PULL_LIMIT = Duration.ofHours(1);

    private final Engine engine;
    private final ContainerOptions options;

    /** For the Docker and Podman providers only. */
    protected ContainerProvider(ContainerBuilder<?> builder) {
        this(builder.engine, builder.options);
    }

    ContainerProvider(Engine engine, ContainerOptions options) {
        this.engine = engine;
        this.options = options;
        Refusals.ofMountsIfIsolated(options, options.mounts());
    }

    @Override
    public String name() {
        return engine.program;
    }

    @Override
    public Capabilities capabilities() {
        return Capabilities.of(
                options.isolated() ? Placement.REMOTE : Placement.MOUNTED,
                "container",
                Capabilities.Feature.LIVE_INPUT,
                Capabilities.Feature.EGRESS_GATEWAY,
                Capabilities.Feature.VOLUMES,
                Capabilities.Feature.LAYERS,
                Capabilities.Feature.LASTING_DISK,
                Capabilities.Feature.TERMINAL);
    }

    /** Empty if a mount's paths cannot be written as {@code HOST:GUEST}, as when the guest's path holds {@code :/}. */
    @Override
    public Optional<Map<String, Object>> settings() {
        return options.settings();
    }

    @Override
    public Locator locate(Host host, String name) {
        Map<String, String> details = options.details();
        details.putAll(engine.address(host));
        Locator locator = Locator.of(name, details);
        // Query the engine now, in parallel with recording the run and writing its workspace.
        KnownFacts.prepare(container(host, locator).client());
        return locator;
    }

    @Override
    public Lease acquire(Host host, SandboxSpec spec) {
        ContainerOptions wanted = options.withDetails(spec.locator().details());
        Refusals.ofMountsIfIsolated(wanted, spec.mounts());
        wanted = spec.isCutOff() ? wanted.withoutNetwork() : wanted;
        Container container = container(host, spec.locator());
        EngineClient client = container.client();
        EngineFacts facts = facts(client, wanted);
        Refusals.ofNestedMounts(facts, spec.mounts());
        spec.volumes().forEach(name -> new Volume(client, name).create());
        giveUpIfInterrupted();
        return new ContainerStart(host, container, facts, spec).start(wanted, image -> pull(client, image));
    }

    @Override
    public String imageIdentity(Host host) {
        EngineClient client =
                container(host, Locator.of("image", engine.address(host))).client();
        String[] inspect = {"image", "inspect", "--format", "{{.Id}}", options.image()};
        Program.Exit exit = client.ask(inspect);
        if (EngineClient.says(exit, NO_IMAGE)) {
            pull(client, options.image());
            exit = client.ask(inspect);
        }
        return client.require("inspect the image " + options.image(), exit) + " " + options.isolated() + " "
                + options.user().orElse("");
    }

    @Override
    public Optional<Lease> find(Host host, Locator locator) {
        Container container = container(host, locator);
        return container
                .wake()
                .filter(state -> state.running() || container.start())
                .map(state -> new ContainerLease(container, state.user(), container::removeWithCompanions));
    }

    @Override
    public void remove(Host host, Locator locator) {
        container(host, locator).removeWithCompanions();
    }

    @Override
    public boolean hasVolume(Host host, Locator locator) {
        return new Volume(container(host, locator).client(), locator.name()).exists();
    }

    @Override
    public void removeVolume(Host host, Locator locator) {
        new Volume(container(host, locator).client(), locator.name()).remove();
    }

    @Override
    public List<Diagnosis> diagnose(Host host) {
        EngineClient client = new EngineClient(engine, engine.environment(host, locate(host, "doctor")));
        List<Diagnosis> findings = new ArrayList<>();
        try {
            findings.add(Diagnosis.ok(client.require("name its version", client.ask("--version"))));
            boolean hasImage = hasImage(client);
            findings.add(Diagnosis.ok(engine.title + " answers."));
            if (hasImage) {
                Trial.run(this, host, !options.isolated());
                findings.add(Diagnosis.ok("A container of the image " + options.image() + " starts, and has Git."));
            } else {
                refuseToPullOurOwn(options.image());
                findings.add(Diagnosis.warning(
                        "The image " + options.image() + " is not there, so the first run will pull it.",
                        "To do that now: " + engine.program + " pull " + options.image()));
            }
        } catch (OutpostException e) {
            findings.add(Diagnosis.failed(e));
        }
        return findings;
    }

    /** Starts no container. */
    @Override
    public void check(Host host) {
        if (!hasImage(container(host, locate(host, "doctor")).client())) {
            refuseToPullOurOwn(options.image());
        }
    }

    /** Fails if the engine does not answer, or cannot be used with these options. */
    private boolean hasImage(EngineClient client) {
        facts(client, options);
        Program.Exit image = client.ask("image", "inspect", "--format", "{{.Id}}", options.image());
        if (!EngineClient.says(image, NO_IMAGE)) {
            client.require("inspect the image " + options.image(), image);
        }
        return image.ok();
    }

    @Override
    public String remedyForMissing(String command) {
        return "Add it to .outpost/Dockerfile, then: outpost image build";
    }

    /** Looks for the command in a short-lived container. False if the image or the engine is missing. */
    @Override
    public boolean lacksCommand(Host host, String command) {
        if (!options.mounts().isEmpty()) {
            // One of the user's mounts may bring the command.
            return false;
        }
        EngineClient client = container(host, locate(host, "doctor")).client();
        List<String> run = new ArrayList<>(List.of("run", "--rm", "--pull", "never", "--network", "none"));
        run.addAll(List.of("--cap-drop", "ALL", "--security-opt", "no-new-privileges", "--entrypoint", "/bin/sh"));
        run.addAll(List.of(options.image(), "-c", "command -v \"$1\" || echo missing", "sh", command));
        try {
            return client.change(run).text().equals("missing");
        } catch (OutpostException noEngine) {
            return false;
        }
    }

    private Container container(Host host, Locator locator) {
        return new Container(EngineClient.of(host, name(), locator), locator.name());
    }

    private EngineFacts facts(EngineClient client, ContainerOptions wanted) {
        EngineFacts facts = KnownFacts.get(client);
        if (!wanted.isolated() && facts.elsewhere().isPresent()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    engine.title + " runs on another machine ("
                            + facts.elsewhere().get() + "), where your files cannot be mounted.",
                    Refusals.ISOLATE);
        }
        return facts;
    }

    private void pull(EngineClient client, String image) {
        refuseToPullOurOwn(image);
        Program.Exit exit = client.program(List.of("pull", "--quiet", image))
                .limit(PULL_LIMIT)
                .run();
        if (!exit.ok()) {
            throw new OutpostException(
                    ErrorCode.IMAGE_MISSING,
                    engine.title + " has no image " + image + " and could not pull it:\n" + exit.error(),
                    "Check the name, and try: " + engine.program + " pull " + image);
        }
    }

    private void refuseToPullOurOwn(String image) {
        // "outpost init" adds the repository's name.
        if (image.matches("(localhost/)?outpost-agent(-[a-z0-9-]+)?(:[^/]*)?")) {
            throw new OutpostException(
                    ErrorCode.IMAGE_MISSING,
                    engine.title + " has no image " + image + ".",
                    "Build it: outpost image build" + (engine == Engine.DOCKER ? "" : " --sandbox podman"));
        }
    }

    static void giveUpIfInterrupted() {
        if (Thread.currentThread().isInterrupted()) {
            throw Threads.interrupted();
        }
    }
}
