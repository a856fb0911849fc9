package dev.outpost.cli.command;

import dev.outpost.cli.option.RunArgument;
import dev.outpost.io.Json;
import dev.outpost.job.Brief;
import dev.outpost.json.ResultJson;
import dev.outpost.run.Delivery;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Sends a message to the agent of a run that another process owns. */
@Command(
        description = "Send a message to an agent while it works.",
        footer = "outpost steer importer \"Leave the public API as it is\"")
public final class SteerCommand extends Subcommand {
    @Mixin
    private RunArgument run;

    @Parameters(index = "1", paramLabel = "TEXT", description = "The message. - reads it from standard input.")
    private String text = "";

    @Override
    public int run(Invocation invocation) {
        String id = invocation.runs().get(run.name()).id();
        Delivery delivery = invocation
                .runs()
                .steer(id, text.equals("-") ? Brief.read(System.in).content() : text);
        invocation
                .terminal()
                .result(
                        () -> Json.object().put("id", id).put("delivery", ResultJson.name(delivery)),
                        () -> delivery == Delivery.LIVE
                                ? "Delivered: the model sees it in its next request."
                                : "Queued: the agent gets it at the start of its next turn.");
        return 0;
    }
}
