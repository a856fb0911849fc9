package dev.outpost.cli.command;

import dev.outpost.Outpost;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** Serves the web page and the HTTP API until it is stopped. */
@Command(
        description = {
            "Watch and review runs in a browser, and offer an HTTP API.",
            "The options of a job say what new runs start from."
        },
        footer = {"outpost serve", "outpost serve --repo ~/src/shop --repo ~/src/billing --port 8080"})
public final class ServeCommand extends Subcommand {
    static final int DEFAULT_PORT = 4680;

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The port, or 0 for any that is free. Default: " + DEFAULT_PORT + ".")
    private int port = DEFAULT_PORT;

    @Option(
            names = "--listen",
            paramLabel = "ADDRESS",
            description = "Listen on this address instead of the loopback. Put a TLS proxy in front.")
    private String listen = "127.0.0.1";

    @Option(names = "--public-url", paramLabel = "URL", description = "The address at which browsers reach that proxy.")
    private @Nullable URI publicUrl;

    @Option(names = "--new-token", description = "Replace the token, which logs every browser out.")
    private boolean newToken;

    @Mixin
    private CallerFlags callers;

    @Override
    public void addOptions(CommandSpec command) {
        callers.addTo(command);
    }

    @Override
    public int run(Invocation invocation) {
        Outpost outpost = invocation.outpost();
        Serving.requireInstalled();
        new Serving(invocation, outpost, callers.access(outpost, invocation))
                .http(new Serving.Http(listen, port, publicUrl, newToken));
        return 0;
    }
}
