package dev.outpost.turn;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.Threads;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Writes to a process's input from a thread of its own, since the process may print a lot before it reads. */
final class StdinWriter {
    private final BlockingQueue<Optional<String>> queue = new LinkedBlockingQueue<>();

    void send(String text) {
        queue.add(Optional.of(text));
    }

    void end() {
        queue.add(Optional.empty());
    }

    void deliverTo(OutputStream stdin) {
        Threads.start("input", () -> {
            try (Writer writer = new OutputStreamWriter(stdin, UTF_8)) {
                for (Optional<String> next = queue.take(); next.isPresent(); next = queue.take()) {
                    String text = next.get();
                    // In pieces, because the writer copies whatever it is given.
                    for (int at = 0; at < text.length(); at += 1 << 16) {
                        writer.write(text, at, Math.min(1 << 16, text.length() - at));
                    }
                    writer.flush();
                }
            } catch (IOException | OutpostException | InterruptedException e) {
                // The process stopped reading. How it ends decides the turn.
            }
        });
    }
}
