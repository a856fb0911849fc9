package dev.outpost.vercel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.hosted.RemoteCommand;
import dev.outpost.hosted.Reply;
import dev.outpost.hosted.Service;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Base64;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A detached command in a Vercel session. */
final class VercelCommand implements RemoteCommand {
    private final Service service;
    private final VercelMachine machine;
    private final String path;
    private long offset;

    VercelCommand(Service service, VercelMachine machine, String id) {
        this.service = service;
        this.machine = machine;
        this.path = "/cmd/" + id;
    }

    @Override
    public void write(byte[] bytes) throws IOException {
        send(Service.object().put("data", Base64.getEncoder().encodeToString(bytes)));
        offset += bytes.length;
    }

    @Override
    public void endInput() throws IOException {
        send(Service.object().put("close", true));
    }

    /** The server skips what it has, by the offset. It answers 504 for as long as the command does not read. */
    private void send(ObjectNode body) throws IOException {
        Service.Call call = Service.Call.post(machine.url(path + "/stdin"), body.put("offset", offset));
        Reply reply;
        do {
            reply = service.send(call);
        } while (reply.json().at("/error/bytesWritten").isNumber() && !isOver());
        if (reply.gone() || reply.json().at("/error/code").asString("").equals("command_stdin_unavailable")) {
            throw new IOException(reply.reason());
        }
        service.require("pass input to a command", reply);
    }

    @Override
    public Reply replay(Sink sink) throws IOException {
        Service.Streamed answer = service.open(Service.Call.get(machine.url(path + "/logs")));
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(answer.body(), UTF_8))) {
            for (String line; answer.reply().ok() && (line = lines.readLine()) != null; ) {
                JsonNode entry = new Reply(200, line).json();
                int stream =
                        List.of("stdout", "stderr").indexOf(entry.path("stream").asString(""));
                if (stream >= 0) {
                    byte[] text = entry.path("data").asString("").getBytes(UTF_8);
                    sink.accept(stream, text, 0, text.length);
                } else if (!line.isBlank()) {
                    // An error line, or one that was cut. Nothing after it can be trusted to follow on.
                    break;
                }
            }
        }
        return answer.reply();
    }

    @Override
    public boolean isOver() {
        Reply reply = service.send(Service.Call.get(machine.url(path)));
        return reply.json().at("/command/exitCode").isNumber() || reply.gone();
    }
}
