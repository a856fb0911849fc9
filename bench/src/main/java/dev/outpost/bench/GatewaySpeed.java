package dev.outpost.bench;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.Locale;
import java.util.regex.Pattern;

/** Times the download of one large file from this machine: through the gateway, and over the engine's own network. */
final class GatewaySpeed {
    private static final int MEGABYTES = 200;

    private GatewaySpeed() {}

    static void measure(Tools tools) {
        String address = Programs.run(
                        tools.scratch(),
                        "docker",
                        "network",
                        "inspect",
                        "bridge",
                        "--format",
                        "{{(index .IPAM.Config 0).Gateway}}")
                .strip();
        HttpServer server = serve(address);
        try {
            String destination = address + ":" + server.getAddress().getPort();
            report(tools, "Gateway, plain request", destination, "", "--allow=" + destination);
            report(tools, "Gateway, tunnel", destination, "--proxytunnel", "--allow=" + destination);
            report(tools, "Open network", destination, "", "--egress=open");
        } finally {
            server.stop(0);
        }
    }

    private static HttpServer serve(String address) {
        try {
            HttpServer server = HttpServer.create(new InetSocketAddress(address, 0), 0);
            byte[] megabyte = new byte[1_000_000];
            server.createContext("/", exchange -> {
                try (exchange) {
                    exchange.sendResponseHeaders(200, (long) MEGABYTES * megabyte.length);
                    for (int sent = 0; sent < MEGABYTES; sent++) {
                        exchange.getResponseBody().write(megabyte);
                    }
                }
            });
            server.start();
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void report(Tools tools, String way, String destination, String curlFlag, String rule) {
        String downloads = "for round in 1 2 3 4 5; do curl -fsS " + curlFlag
                + " -o /dev/null -w 'speed=%{speed_download} ' http://" + destination + "/ || exit; done";
        String printed = Programs.run(
                SampleRepository.create(tools.scratch(), 1).root(),
                tools.outpost(),
                "run",
                "--image",
                System.getenv("BENCH_AGENT_IMAGE"),
                rule,
                "--command",
                downloads);
        double[] speeds = Pattern.compile("speed=(\\d+)")
                .matcher(printed)
                .results()
                .limit(5)
                .mapToDouble(bytes -> Double.parseDouble(bytes.group(1)) / 1e6)
                .sorted()
                .toArray();
        System.out.printf(
                Locale.ROOT, "| %s | %.0f MB/s (%.0f-%.0f) | | | | |%n", way, speeds[2], speeds[0], speeds[4]);
    }
}
