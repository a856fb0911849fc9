package dev.outpost.served;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.support.Await;
import dev.outpost.support.Cli;
import dev.outpost.support.Scratch;
import java.net.URI;

/** The real command, serving in a process of its own. */
final class Served implements AutoCloseable {
    final Cli.Started process;
    final URI link;
    final int port;
    final String token;
    final Api api;

    Served(Scratch user, String... arguments) {
        process = new Cli(user).start(arguments);
        Await.until("the server prints its link", () -> process.out().endsWith("\n") || !process.isAlive());
        assertThat(process.out()).as(process.err()).startsWith("http");
        link = URI.create(process.out().strip());
        port = link.getPort();
        token = link.getFragment().replace("token=", "");
        api = new Api(link.resolve("/"), token);
    }

    @Override
    public void close() {
        process.close();
    }
}
