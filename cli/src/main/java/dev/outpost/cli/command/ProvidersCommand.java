package dev.outpost.cli.command;

import dev.outpost.catalog.Providers;
import dev.outpost.cli.output.Table;
import dev.outpost.io.Json;
import dev.outpost.job.SandboxOptions;
import dev.outpost.json.ResultJson;
import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Capabilities.Feature;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxProviderFactory;
import dev.outpost.provider.container.ContainerProvider;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import tools.jackson.databind.node.ArrayNode;

/** Compares the installed providers, from what they declare. */
@Command(description = "Compare the sandboxes.", footer = "outpost providers")
public final class ProvidersCommand extends Subcommand {
    @Override
    public int run(Invocation invocation) {
        ArrayNode document = Json.MAPPER.createArrayNode();
        Table choice = new Table(List.of("Provider", "Choose it for", "Preparation"));
        Table basics = new Table(List.of("Provider", "Isolation", "Repository", "Branch mode", "Steer", "Attach"));
        Table more = new Table(List.of("Provider", "Egress", "Key out", "Caches", "Bootstrap", "Services", "Durable"));
        for (SandboxProviderFactory factory : Providers.installed().values()) {
            SandboxProvider provider = Providers.recorded(factory.name());
            Capabilities can = provider.capabilities();
            String branchMode = ResultJson.name(SandboxOptions.builder()
                    .sandboxProvider(provider)
                    .build()
                    .branchMode()
                    .kind());
            boolean gateway = can.has(Feature.EGRESS_GATEWAY);
            boolean keyOutside = gateway || can.has(Feature.KEY_RELAY);
            boolean services = provider instanceof ContainerProvider;
            String caches = can.placement() == Placement.HOST ? "yours" : can.has(Feature.LAYERS) ? "overlay" : "sent";
            ArrayNode features = document.addObject()
                    .put("name", factory.name())
                    .put("purpose", factory.purpose())
                    .put("placement", ResultJson.name(can.placement()))
                    .put("isolation", can.isolation())
                    .put("defaultBranchMode", branchMode)
                    .put("preparation", factory.preparation())
                    .put("keyBrokering", keyOutside)
                    .put("caches", caches)
                    .put("bootstrap", can.placement() == Placement.REMOTE)
                    .put("services", services)
                    .put("durableSpeculation", can.has(Feature.LASTING_DISK))
                    .putArray("features");
            Stream.of(Feature.values()).filter(can::has).map(ResultJson::name).forEach(features::add);
            choice.add(List.of(factory.name(), factory.purpose(), factory.preparation()));
            basics.add(List.of(
                    factory.name(),
                    can.isolation(),
                    switch (can.placement()) {
                        case MOUNTED -> "mounted";
                        case REMOTE -> "uploaded";
                        case HOST -> "on the host";
                    },
                    branchMode,
                    yes(can.has(Feature.LIVE_INPUT)),
                    yes(can.has(Feature.TERMINAL))));
            more.add(List.of(
                    factory.name(),
                    yes(gateway || can.has(Feature.EGRESS_RULES)),
                    yes(keyOutside),
                    caches,
                    yes(can.placement() == Placement.REMOTE),
                    yes(services),
                    can.has(Feature.LASTING_DISK) ? "yes" : "partly"));
        }
        invocation
                .terminal()
                .result(
                        () -> document,
                        () -> String.join("\n\n", choice.toString(), basics.toString(), more.toString(), """
    Key out: the model's key stays outside the sandbox.
    Bootstrap: a missing agent CLI is installed.
    Durable: a run or a speculation keeps all of its work after a crash. Where
    that is partly so, a sandbox that has stopped leaves its last checkpoint."""));
        return 0;
    }

    private static String yes(boolean so) {
        return so ? "yes" : "no";
    }
}
