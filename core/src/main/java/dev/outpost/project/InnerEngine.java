package dev.outpost.project;

import dev.outpost.document.Option;
import dev.outpost.io.Cancellation;
import dev.outpost.io.Lock;
import dev.outpost.io.Scripts;
import dev.outpost.io.Sha256;
import dev.outpost.job.Egress;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Command;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.provider.engine.Companions;
import dev.outpost.provider.engine.Engine;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.sandbox.Helpers;
import dev.outpost.sandbox.Resource;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Guest;
import dev.outpost.workspace.Workspace;
import java.util.ArrayList;
import java.util.List;

/** A rootless Podman beside the sandbox, whose Docker API only that sandbox can reach. Its containers share the sandbox's way out. */
public final class InnerEngine implements Resource {
    private static final String RECIPE = Scripts.text(InnerEngine.class, "inner-engine.Dockerfile");
    private static final String IMAGE =
            "localhost/outpost-inner-engine:" + Sha256.of(RECIPE).substring(0, 12);
    private static final String SCRIPT = Scripts.load(InnerEngine.class, "inner-engine.sh");

    /** The engine goes with the sandbox, so nothing needs Testcontainers' reaper. */
    private static final List<String> VARIABLES = List.of(
            "DOCKER_HOST=tcp://127.0.0.1:2375",
            "CONTAINER_HOST=tcp://127.0.0.1:2375",
            "TESTCONTAINERS_HOST_OVERRIDE=127.0.0.1",
            "TESTCONTAINERS_RYUK_DISABLED=true",
            "TESTCONTAINERS_CHECKS_DISABLE=true");

    private final SandboxOptions options;

    public InnerEngine(SandboxOptions options) {
        Project.requireEngine(options, "an inner engine", "‹--no-inner-engine›");
        if (Project.namesNetwork(options, "host")) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "On the host's network, every user of the machine could reach the inner engine.",
                    "Remove the networks setting.");
        }
        this.options = options;
    }

    @Override
    public void prepare(OwnedRun run, Helpers helpers, Cancellation cancellation) {
        Images images = new Images(Project.of(
                run, options, Workspace.directory(run.host(), run.id()).resolve("inner-engine")));
        cancellation.run(() -> {
            Lock building = Lock.acquire(run.host().stateDirectory().resolve("images/inner-engine.lock"));
            try (building) {
                if (images.find(IMAGE).isEmpty()) {
                    run.events().notice("Building the inner engine's image, once.");
                    images.build("the inner engine", IMAGE, RECIPE);
                }
            }
        });
    }

    @Override
    public void request(SandboxSpec.Builder spec) {
        spec.companions(false)
                .engineArguments(
                        VARIABLES.stream().map(variable -> "--env=" + variable).toList());
    }

    @Override
    public void start(OwnedRun run, Guest guest) {
        Companions companions = Companions.of(
                run.host(),
                run.record().sandbox().provider(),
                run.record().sandbox().locator());
        Sidecar engine = new Sidecar(companions, "engine");
        String gateway = options.egress().kind() == Egress.Kind.OPEN
                ? ""
                : guest.script(Command.shell("echo \"${https_proxy-}\"")).text();
        List<String> arguments = new ArrayList<>(List.of(
                "--init",
                "--device",
                "/dev/net/tun",
                "--security-opt",
                "seccomp=unconfined",
                "--security-opt",
                "apparmor=unconfined",
                "--security-opt",
                "label=disable",
                "--security-opt",
                companions.client().engine() == Engine.PODMAN ? "unmask=ALL" : "systempaths=unconfined",
                "--cap-add",
                "SETUID",
                "--cap-add",
                "SETGID",
                "--volume",
                "/home/engine/.local/share"));
        Project.limits(options).forEach((key, value) -> arguments.add("--" + key + "=" + value));
        arguments.addAll(List.of(
                "--entrypoint",
                "/bin/sh",
                IMAGE,
                "-c",
                SCRIPT,
                "engine",
                gateway,
                options.document().text(Option.REGISTRY_MIRROR).orElse("")));
        companions.stopWithTheSandbox();
        engine.start(arguments);
        engine.awaitReady(
                "The inner engine", "It needs a kernel that lets ordinary users make user namespaces.", () -> {});
    }
}
