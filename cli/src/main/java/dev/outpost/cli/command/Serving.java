package dev.outpost.cli.command;

import dev.outpost.Outpost;
import dev.outpost.io.Json;
import dev.outpost.io.Threads;
import dev.outpost.mcp.StdioServer;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.run.CallerAccess;
import dev.outpost.run.RunFilter;
import dev.outpost.server.Server;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs a server until a signal comes. No other class names the servers, so no other command needs their jars. */
record Serving(Invocation invocation, Outpost outpost, CallerAccess access) {
    record Http(String listen, int port, @Nullable URI publicUrl, boolean newToken) {}

    static void requireInstalled() {
        if (Serving.class.getClassLoader().getResource("dev/outpost/server/Server.class") == null) {
            throw new OutpostException(
                    ErrorCode.PROVIDER_UNAVAILABLE,
                    "The servers are not installed.",
                    "Start Outpost with bin/outpost, or put dev.outpost:outpost-server and dev.outpost:outpost-mcp on the class path.");
        }
    }

    void http(Http options) {
        Server.Builder builder = Server.builder(outpost, access)
                .listen(options.listen())
                .port(options.port())
                .newToken(options.newToken());
        Optional.ofNullable(options.publicUrl()).ifPresent(builder::publicUrl);
        Optional<String> chosenToken = outpost.host().variable("OUTPOST_SERVER_TOKEN");
        chosenToken.ifPresent(builder::token);
        CompletableFuture<Boolean> stopped = new CompletableFuture<>();
        invocation.signals().serves(() -> stopped.complete(true));
        try (Server server = builder.start()) {
            // A token that the user chose stays out of logs.
            String link = (chosenToken.isPresent() ? server.address() : server.link()).toString();
            invocation
                    .terminal()
                    .say("Serving "
                            + access.repositories().stream().map(Path::toString).collect(Collectors.joining(", "))
                            + ". Ctrl-C stops the server. Open this link:");
            invocation
                    .terminal()
                    .result(
                            () -> Json.object()
                                    .put("address", server.address().toString())
                                    .put("port", server.port())
                                    .put("link", link),
                            () -> link);
            // The first listing reads every record, and later ones only those that have changed.
            Threads.start(
                    "listing",
                    () -> outpost.runs()
                            .list(RunFilter.all()
                                    .withRepositories(access.repositories())
                                    .withCondition(run -> false)));
            stopped.join();
        }
    }

    void mcp(boolean landing) {
        invocation.signals().serves(Thread.currentThread()::interrupt);
        StdioServer.of(outpost, access).withLanding(landing).serve(System.in, System.out);
    }
}
