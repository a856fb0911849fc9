package dev.outpost.daytona;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.outpost.hosted.GuestScripts;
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
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import tools.jackson.databind.node.ObjectNode;

/** A started Daytona sandbox, through its toolbox. */
final class DaytonaMachine implements Machine {
    /** The terminal opens a login shell. What that prints before this byte is not the command's. */
    private static final int BEGIN = 036;

    private final DaytonaAccount account;
    private final Service service;
    private final String id;
    private final String toolbox;

    DaytonaMachine(DaytonaAccount account, String id, String toolbox) {
        this.account = account;
        this.service = account.service();
        this.id = id;
        this.toolbox = toolbox;
    }

    /** Each attempt has a session of its own, and one that fails is deleted before it has been given anything to do. */
    @Override
    public RemoteCommand start(String script) {
        // A bare exit would end the session's shell without a status.
        ObjectNode exec = Service.object()
                .put("command", "sh -c " + GuestScripts.quote(GuestScripts.withEncodedInput(script)))
                .put("runAsync", true)
                .put("suppressInputEcho", true);
        AtomicReference<String> session = new AtomicReference<>();
        Reply started = Service.repeat(() -> {
            String name = "outpost-" + UUID.randomUUID();
            session.set(toolbox + "/process/session/" + name);
            Reply reply = service.once(Service.Call.post(
                    toolbox + "/process/session", Service.object().put("sessionId", name)));
            reply = reply.ok() ? service.once(Service.Call.post(session.get() + "/exec", exec)) : reply;
            if (reply.uncertain()) {
                service.once(Service.Call.of("DELETE", requireNonNull(session.get())));
            }
            return reply;
        });
        String command =
                service.require("start a command", started).path("cmdId").asString("");
        return new DaytonaCommand(service, requireNonNull(session.get()), Service.encode(command));
    }

    /** The part with the path must come first. */
    @Override
    public Service.Call upload(String path, byte[] content) {
        String boundary = UUID.randomUUID().toString();
        String part = "--" + boundary + "\r\nContent-Disposition: form-data; name=";
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        body.writeBytes((part + "\"files[0].path\"\r\n\r\n" + path + "\r\n" + part
                        + "\"files[0].file\"; filename=\"part\"\r\nContent-Type: application/octet-stream\r\n\r\n")
                .getBytes(UTF_8));
        body.writeBytes(content);
        body.writeBytes(("\r\n--" + boundary + "--\r\n").getBytes(UTF_8));
        return new Service.Call(
                "POST",
                toolbox + "/files/bulk-upload",
                Map.of("Content-Type", "multipart/form-data; boundary=" + boundary),
                body.toByteArray());
    }

    @Override
    public Service.Call download(String path) {
        return Service.Call.get(toolbox + "/files/download?path=" + Service.encode(path));
    }

    @Override
    public void terminal(HostTerminal terminal, String script) throws IOException {
        String pty = "outpost-" + UUID.randomUUID();
        ObjectNode create = Service.object()
                .put("id", pty)
                .put("cols", terminal.size().columns())
                .put("rows", terminal.size().rows())
                .put("lazyStart", true);
        create.putObject("envs").put("OUTPOST_SCRIPT", "printf '\\036'; " + script);
        // A self-hosted server has no route that both creates and connects.
        Reply created = service.send(Service.Call.post(toolbox + "/process/pty", create));
        if (created.status() != 409) {
            service.require("open a terminal", created);
        }
        try (Wire wire =
                new Wire(service, toolbox + "/process/pty/" + pty + "/connect", true, List.of(), Screen.SILENCE)) {
            service.require("open a terminal", wire.reply());
            wire.send("exec sh -c \"$OUTPOST_SCRIPT\"\n".getBytes(UTF_8));
            int next;
            do {
                next = wire.input().read();
            } while (next >= 0 && next != BEGIN);
            Screen.join(
                    terminal,
                    wire,
                    size -> service.send(Service.Call.post(
                            toolbox + "/process/pty/" + pty + "/resize",
                            Service.object().put("cols", size.columns()).put("rows", size.rows()))));
        }
    }

    @Override
    public void allowOnly(List<Destination> allowed) {
        service.require(
                "set the egress rule",
                service.send(Service.Call.post(
                        account.url(id, "/network-settings"), account.policy().replacing(allowed))));
        account.policy().confirm(allowed, account.describe(id));
    }

    /** Daytona stops a sandbox that gets no requests, however busy its processes are. */
    @Override
    public void renew(Instant until) {
        service.require(
                "keep the sandbox alive", service.send(Service.Call.of("POST", account.url(id, "/last-activity"))));
    }

    @Override
    public void stop() {
        service.require("stop the sandbox", service.send(Service.Call.of("POST", account.url(id, "/stop"))));
    }

    @Override
    public Optional<String> howItEnded() {
        return Optional.of(DaytonaAccount.state(account.describe(id)))
                .filter(state -> !state.equals("started"))
                .map(state -> "is " + state);
    }

    @Override
    public void delete() {
        account.delete(id);
    }
}
