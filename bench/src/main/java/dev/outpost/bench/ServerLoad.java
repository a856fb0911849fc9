package dev.outpost.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Times the page in Chromium, and many streams of events, against one server with a small heap. */
final class ServerLoad {
    private static final double TARGET_SECONDS = 2;
    private static final int STREAMS = 200;

    private final Tools tools;
    private final RecordedState state;
    private boolean met = true;

    private ServerLoad(Tools tools) {
        this.tools = tools;
        state = RecordedState.of(tools, 10_000);
    }

    /** Returns whether every target is met. */
    static boolean measure(Tools tools) {
        try {
            return new ServerLoad(tools).measure();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean measure() throws IOException {
        run("log", "seq -f 'This is line %.0f of the log.' 100000");
        run(
                "diff",
                "for file in $(seq 2000); do seq -f \"int file${file}line%.0f = 1;\" 40 >File$file.java; done; git add .; git commit -qm Add");
        ProcessBuilder serve = state.command("serve", "--port", "0").redirectError(ProcessBuilder.Redirect.DISCARD);
        serve.environment().put("OUTPOST_JAVA_OPTS", "-Xmx256m -XX:+ExitOnOutOfMemoryError");
        Process server = serve.start();
        try {
            URI link = URI.create(server.inputReader().readLine());
            page(link, "The list, with 10,000 runs", "", "[aria-label=Finished] .row");
            page(link, "A search of them that finds nothing", "?search=nothing", ".empty");
            page(link, "A log of 100,000 events, up to its last", "runs/log", ".line:text('line 100000 ')");
            page(link, "A diff of 2,000 files", "runs/diff/review", ".code .hljs-type");
            streams(link);
            return met && server.isAlive();
        } finally {
            server.destroy();
        }
    }

    private void run(String name, String script, String... flags) {
        state.outpost(Stream.concat(
                        Stream.of(
                                "run",
                                "--sandbox=local",
                                "--branch-mode=integrate",
                                "--review",
                                "--name=" + name,
                                "--command=" + script),
                        Stream.of(flags))
                .toArray(String[]::new));
    }

    private void page(URI link, String work, String view, String selector) {
        report(
                work,
                Programs.run(tools.scratch(), "node", "page.mjs", link.toString(), view, selector)
                        .lines()
                        .map(Double::valueOf)
                        .toList());
    }

    /** The agent prints a line each time that its gate opens. */
    private void streams(URI link) throws IOException {
        int rounds = 5;
        Path gates = Files.createTempDirectory(tools.scratch(), "gates");
        run(
                "live",
                "for round in $(seq " + rounds + "); do until [ -e " + gates
                        + "/$round ]; do sleep 0.02; done; echo round; done",
                "--detach");
        HttpClient client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        HttpRequest request = HttpRequest.newBuilder(
                        link.resolve("/api/runs/" + state.run("live").id() + "/events"))
                .header("Authorization", link.getFragment().replace("token=", "Bearer "))
                .build();
        long start = System.nanoTime();
        List<Iterator<String>> streams = Stream.generate(
                        () -> client.sendAsync(request, HttpResponse.BodyHandlers.ofLines()))
                .limit(STREAMS)
                .toList()
                .stream()
                .map(answer -> answer.join().body().iterator())
                .toList();
        streams.forEach(lines -> skipTo(lines, "\"type\":\"run\""));
        report("Opening 200 streams at once", List.of((System.nanoTime() - start) / 1e9));
        page(link, "The list, while they are open", "", ".row");

        List<Double> seconds = new ArrayList<>();
        for (int round = 1; round <= rounds; round++) {
            start = System.nanoTime();
            Files.createFile(gates.resolve("" + round));
            streams.forEach(lines -> skipTo(lines, "\"text\":\"round\""));
            seconds.add((System.nanoTime() - start) / 1e9);
        }
        report("An agent's line reaching all 200", seconds);
    }

    private static void skipTo(Iterator<String> lines, String text) {
        while (!lines.next().contains(text)) {
            // It is an earlier event.
        }
    }

    private void report(String work, List<Double> seconds) {
        List<Double> sorted = seconds.stream().sorted().toList();
        double median = sorted.get(sorted.size() / 2);
        met &= median <= TARGET_SECONDS;
        System.out.printf(
                Locale.ROOT,
                "| %s | %.2f s (%.2f-%.2f) | | | | 2 s, %s |%n",
                work,
                median,
                sorted.get(0),
                sorted.get(sorted.size() - 1),
                median <= TARGET_SECONDS ? "met" : "MISSED");
    }
}
