package dev.outpost.provider.container;

import dev.outpost.io.Program;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.provider.engine.Companions;
import dev.outpost.provider.engine.Engine;
import dev.outpost.provider.engine.EngineClient;
import dev.outpost.result.OutpostException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Starts one sandbox's container, with its network and its overlays. However that fails, none of them is left. */
final class ContainerStart {
    private final Host host;
    private final Container container;
    private final EngineClient client;
    private final Companions companions;
    private final EngineFacts facts;
    private final SandboxSpec spec;
    private Overlays overlays = Overlays.NONE;

    ContainerStart(Host host, Container container, EngineFacts facts, SandboxSpec spec) {
        this.host = host;
        this.container = container;
        this.facts = facts;
        this.spec = spec;
        client = container.client();
        companions = new Companions(client, container.name());
    }

    Lease start(ContainerOptions given, Consumer<String> pull) {
        Refusals.ofCompanionsUnderARuntime(given, spec);
        ContainerOptions options = spec.beside().network() ? given.onOwnNetwork(container.name()) : given;
        String user = options.user().orElseGet(facts::user);
        boolean mayExist = true;
        try {
            List<String> more = new ArrayList<>(spec.beside().arguments());
            if (spec.beside().network()) {
                more.addAll(OwnNetwork.create(companions, given.networks().contains("none")));
            }
            overlays = Overlays.create(companions, facts, spec);
            Program.Exit exit = run(options, user, more);
            if (EngineClient.says(exit, ContainerProvider.NO_IMAGE)) {
                pull.accept(options.image());
                exit = run(options, user, more);
            }
            if (!overlays.arguments().isEmpty() && EngineClient.says(exit, Overlays.REFUSED)) {
                container.remove();
                overlays = overlays.unused();
                exit = run(options, user, more);
            }
            mayExist = !EngineClient.says(exit, "name .* is already in use");
            Refusals.ofUnseenFiles(client.engine(), exit);
            Refusals.ofUnknownRuntime(client.engine(), options, exit);
            client.require("start a container", exit);
            Refusals.ofIgnoredLimits(client.engine(), options, exit);
            if (client.engine() == Engine.DOCKER) {
                options.networks().stream()
                        .skip(1)
                        .forEach(network -> client.must(
                                "join the network " + network, "network", "connect", network, container.name()));
            }
            ContainerProvider.giveUpIfInterrupted();
            return new ContainerLease(container, user, this::remove);
        } catch (RuntimeException failure) {
            try {
                if (mayExist && spec.layers().isEmpty()) {
                    remove();
                } else if (mayExist) {
                    container.removeWithCompanions();
                }
            } catch (OutpostException also) {
                failure.addSuppressed(also);
            }
            throw failure;
        }
    }

    private Program.Exit run(ContainerOptions options, String user, List<String> more) {
        List<String> run = new ArrayList<>(List.of("run", "--detach"));
        run.addAll(RunArguments.of(client.engine(), host, options, facts, spec, user, overlays, more));
        return client.change(run);
    }

    /** Looking for companions takes three calls of the engine, which most sandboxes can do without. */
    private void remove() {
        if (spec.beside().containers()) {
            container.removeWithCompanions();
        } else {
            container.remove();
            companions.removeVolumes(overlays.volumes());
        }
    }
}
