package dev.outpost.daytona;

import dev.outpost.hosted.RemoteCommand;
import dev.outpost.hosted.Reply;
import dev.outpost.hosted.Service;
import dev.outpost.hosted.Wire;
import java.io.IOException;
import java.util.Base64;
import java.util.List;

/** The one command of a Daytona session. */
final class DaytonaCommand implements RemoteCommand {
    private final Service service;
    private final String session;
    private final String url;
    private long lines;

    DaytonaCommand(Service service, String session, String id) {
        this.service = service;
        this.session = session;
        this.url = session + "/command/" + id;
    }

    @Override
    public void write(byte[] bytes) throws IOException {
        send(Base64.getEncoder().encodeToString(bytes));
    }

    @Override
    public void endInput() throws IOException {
        send(".");
    }

    /** Input is text, has no end and no offset. So it goes as numbered lines, and the sandbox drops a repeat. */
    private void send(String text) throws IOException {
        Reply reply = service.send(
                Service.Call.post(url + "/input", Service.object().put("data", ++lines + " " + text + " end\n")));
        if (reply.gone()) {
            throw new IOException(reply.reason());
        }
        service.require("pass input to a command", reply);
    }

    /** Three bytes 1 switch to standard output and three bytes 2 to standard error. The text itself has neither. */
    @Override
    public Reply replay(Sink sink) throws IOException {
        try (Wire wire = new Wire(service, url + "/logs?follow=true", true, List.of(), service.patience())) {
            byte[] buffer = new byte[1 << 16];
            int stream = 0;
            for (int count; wire.reply().ok() && (count = wire.input().read(buffer)) >= 0; ) {
                int from = 0;
                for (int at = 0; at < count; at++) {
                    if (buffer[at] == 1 || buffer[at] == 2) {
                        sink.accept(stream, buffer, from, at - from);
                        stream = buffer[at] - 1;
                        from = at + 1;
                    }
                }
                sink.accept(stream, buffer, from, count - from);
            }
            return wire.reply();
        }
    }

    @Override
    public boolean isOver() {
        Reply reply = service.send(Service.Call.get(url));
        return reply.json().path("exitCode").isNumber() || reply.gone();
    }

    @Override
    public void release() {
        service.once(Service.Call.of("DELETE", session));
    }
}
