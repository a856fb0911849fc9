package dev.outpost.vercel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.hosted.Machine;
import dev.outpost.hosted.RemoteCommand;
import dev.outpost.hosted.Reply;
import dev.outpost.hosted.Screen;
import dev.outpost.hosted.Service;
import dev.outpost.hosted.Wire;
import dev.outpost.provider.Destination;
import dev.outpost.provider.shell.HostTerminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One session of a Vercel sandbox, which is one boot of its VM. */
final class VercelMachine implements Machine {
    private final VercelAccount account;
    private final Service service;
    private final String name;
    private final String session;
    private final String directory;

    VercelMachine(VercelAccount account, String name, JsonNode session) {
        this.account = account;
        this.service = account.service();
        this.name = name;
        this.session =
                "/v2/sandboxes/sessions/" + Service.encode(session.path("id").asString(""));
        this.directory = session.path("cwd").asString("/");
    }

    String url(String path) {
        return account.url(session + path);
    }

    /** A repeat is safe: the script does nothing until its input says what, and only a command whose id came back gets any. */
    @Override
    public RemoteCommand start(String script) {
        ObjectNode body =
                Service.object().put("command", "sh").put("sudo", false).put("attachStdin", true);
        body.putPOJO("args", List.of("-c", script)).putObject("env");
        JsonNode started = service.require("start a command", service.send(Service.Call.post(url("/cmd"), body)));
        return new VercelCommand(
                service, this, Service.encode(started.at("/command/id").asString("")));
    }

    @Override
    public Service.Call upload(String path, byte[] content) {
        int slash = path.lastIndexOf('/');
        return new Service.Call(
                "POST",
                url("/fs/write"),
                Map.of("Content-Type", "application/gzip", "x-cwd", path.substring(0, slash)),
                archive(path.substring(slash + 1), content));
    }

    /** A compressed tar archive of one file with a short ASCII name. */
    private static byte[] archive(String file, byte[] content) {
        ByteBuffer header = ByteBuffer.allocate(512).put(file.getBytes(UTF_8));
        String fields =
                String.format(Locale.ROOT, "0000644\0%07o\0%07o\0%011o\0%011o\0        0", 0, 0, content.length, 0);
        header.put(100, fields.getBytes(UTF_8)).put(257, "ustar\u000000".getBytes(UTF_8));
        int sum = IntStream.range(0, 512).map(header::get).sum();
        header.put(148, String.format(Locale.ROOT, "%06o\0", sum).getBytes(UTF_8));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(header.array());
            out.write(content);
            out.write(new byte[1024 + (-content.length & 511)]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    @Override
    public Service.Call download(String path) {
        return Service.Call.post(url("/fs/read"), Service.object().put("path", path));
    }

    @Override
    public void terminal(HostTerminal terminal, String script) throws IOException {
        JsonNode door = service.require(
                "open a terminal", service.send(Service.Call.post(url("/interactive"), Service.object())));
        String address = door.path("url").asString("") + "?token="
                + Service.encode(door.path("token").asString(""));
        try (Wire wire = new Wire(service, address, false, List.of(), Screen.SILENCE)) {
            service.require("open a terminal", wire.reply());
            ObjectNode start =
                    message("start", terminal.size()).put("command", "sh").put("cwd", directory);
            wire.send(start.putPOJO("args", List.of("-c", script)).putPOJO("env", List.of()));
            Screen.join(terminal, wire, size -> wire.send(message("resize", size)));
        }
    }

    private static ObjectNode message(String type, HostTerminal.Size size) {
        return Service.object().put("type", type).put("cols", size.columns()).put("rows", size.rows());
    }

    @Override
    public void allowOnly(List<Destination> allowed) {
        Reply reply = service.send(Service.Call.post(url("/network-policy"), VercelPolicy.of(allowed)));
        VercelPolicy.confirm(
                allowed, service.require("set the egress rule", reply).findPath("networkPolicy"));
    }

    /** An extension adds up, so each is worked out from what the session has now. */
    @Override
    public void renew(Instant until) {
        JsonNode now = service.require("describe " + name, service.send(Service.Call.get(url(""))))
                .path("session");
        long end = now.path("startedAt").asLong(now.path("requestedAt").asLong(0))
                + now.path("timeout").asLong(0);
        long missing = until.toEpochMilli() - end;
        if (missing >= 1000) {
            service.require(
                    "extend " + name,
                    service.once(Service.Call.post(
                            url("/extend-timeout"), Service.object().put("duration", missing))));
        }
    }

    @Override
    public void stop() {
        service.require("stop " + name, service.send(Service.Call.of("POST", url("/stop"))));
    }

    @Override
    public Optional<String> howItEnded() {
        Reply reply = service.send(Service.Call.get(url("")));
        JsonNode now = reply.json().path("session");
        if (reply.gone()) {
            return Optional.of("is gone");
        }
        return now.path("status").asString("running").matches("running|pending")
                ? Optional.empty()
                : Optional.of("stopped ("
                        + now.path("stopReason").asString(now.path("status").asString("")) + ")");
    }

    @Override
    public void delete() {
        account.delete(name);
    }
}
