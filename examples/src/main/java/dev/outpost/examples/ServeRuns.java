package dev.outpost.examples;

import dev.outpost.Outpost;
import dev.outpost.job.Job;
import dev.outpost.run.CallerAccess;
import dev.outpost.server.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Serves the web page and the HTTP API for the repository that is its argument, until Enter is pressed. */
public final class ServeRuns {
    private ServeRuns() {}

    public static void main(String[] args) throws IOException {
        Outpost outpost = Outpost.create();
        List<Path> repositories = List.of(Path.of(args[0]));
        CallerAccess access = outpost.callerAccess(repositories, Job.builder().build());
        try (Server server = Server.builder(outpost, access).port(4680).start()) {
            System.out.println(server.link());
            System.in.read(); // Enter stops the server.
        }
    }
}
