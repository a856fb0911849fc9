package dev.outpost.cli.command;

import dev.outpost.catalog.Providers;
import dev.outpost.cli.output.Table;
import dev.outpost.io.Json;
import dev.outpost.job.SandboxOptions;
import dev.outpost.json.ResultJson;
import dev.outpost.provider.Capabilities;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxProviderFactory;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import tools.jackson.databind.node.ArrayNode;

/** Compares the installed providers, from what they declare. */
@Command(description = "Compare the sandbox providers.")
public final class ProvidersCommand extends Subcommand {
    @Override
    public int run(Invocation invocation) {
        ArrayNode document = Json.MAPPER.createArrayNode();
        Table table = new Table(List.of(
                "Provider",
                "Choose it for",
                "Repository",
                "Isolation",
                "Branch mode",
                "Live input",
                "Terminal",
                "Egress rules",
                "Preparation"));
        for (SandboxProviderFactory factory : Providers.installed().values()) {
            SandboxProvider provider = Providers.recorded(factory.name());
            Capabilities capabilities = provider.capabilities();
            String branchMode = ResultJson.name(SandboxOptions.builder()
                    .sandboxProvider(provider)
                    .build()
                    .branchMode()
                    .kind());
            ArrayNode features = document.addObject()
                    .put("name", factory.name())
                    .put("purpose", factory.purpose())
                    .put("placement", ResultJson.name(capabilities.placement()))
                    .put("isolation", capabilities.isolation())
                    .put("defaultBranchMode", branchMode)
                    .put("preparation", factory.preparation())
                    .putArray("features");
            Stream.of(Capabilities.Feature.values())
                    .filter(capabilities::has)
                    .map(ResultJson::name)
                    .forEach(features::add);
            table.add(List.of(
                    factory.name(),
                    factory.purpose(),
                    switch (capabilities.placement()) {
                        case MOUNTED -> "mounted";
                        case REMOTE -> "uploaded";
                        case HOST -> "on the host";
                    },
                    capabilities.isolation(),
                    branchMode,
                    capabilities.has(Capabilities.Feature.LIVE_INPUT) ? "yes" : "no",
                    capabilities.has(Capabilities.Feature.TERMINAL) ? "yes" : "no",
                    capabilities.has(Capabilities.Feature.EGRESS_RULES)
                                    || capabilities.has(Capabilities.Feature.EGRESS_GATEWAY)
                            ? "yes"
                            : "no",
                    factory.preparation()));
        }
        invocation.terminal().result(() -> document, table::toString);
        return 0;
    }
}
