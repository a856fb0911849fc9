package dev.outpost.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.Json;
import dev.outpost.io.Threads;
import dev.outpost.json.ResultJson;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JsonNode;

/** The only way to the standard streams: results on stdout, all else on stderr, as UTF-8 without control sequences. */
public final class Terminal {
    private static final String ERASE_LINE = "\r\033[2K";
    private static final String LINE_UP = "\033[A";
    private static final String WRAP_OFF = "\033[?7l";
    private static final String WRAP_ON = "\033[?7h";

    private final PrintStream out;
    private final PrintStream err;
    private final Path directory;
    private final boolean json;
    private final boolean live;
    private int statusLines;
    private boolean answered;

    /** Live means that stderr is a terminal on which a line can be redrawn. Printed commands are for that directory. */
    public Terminal(boolean json, boolean live, Path directory, OutputStream out, OutputStream err) {
        this.out = new PrintStream(out, false, UTF_8);
        this.err = new PrintStream(err, false, UTF_8);
        this.directory = directory;
        this.json = json;
        this.live = live;
    }

    public boolean isJson() {
        return json;
    }

    public boolean isLive() {
        return live;
    }

    /** Prints the command's result in the form that was asked for. A command has one; a later one is dropped. */
    public synchronized void result(Supplier<? extends JsonNode> document, Supplier<String> text) {
        if (answered) {
            return;
        }
        clearStatus();
        if (json) {
            JsonNode whole = document.get();
            answered = true;
            Json.MAPPER.writeValue(escaping(), whole);
            out.print("\n");
        } else {
            String shown = Printable.text(text.get());
            answered = true;
            out.print(shown.isEmpty() ? "" : shown + "\n");
        }
        out.flush();
    }

    /** Prints one line of a result that comes bit by bit. */
    public synchronized void resultLine(String text) {
        out.print(Printable.text(text) + "\n");
        requireWritten();
    }

    /** Prints the result as a JSON object that is too large to hold. The caller writes its properties. */
    public synchronized void largeDocument(Consumer<JsonGenerator> properties) {
        answered = true;
        try (JsonGenerator document = Json.MAPPER.createGenerator(escaping())) {
            properties.accept(document.writeStartObject());
            document.writeEndObject();
        }
        resultLine("");
    }

    public boolean printsOnTerminal() {
        return outIs("-t 1");
    }

    /** Prints the result unchanged, for a file or a pipe, or after the caller has escaped it. */
    public void bytes(InputStream result) throws IOException {
        result.transferTo(out);
        requireWritten();
    }

    private Writer escaping() {
        return new EscapingWriter(new OutputStreamWriter(out, UTF_8), Printable::escaped);
    }

    /** Asks the shell's {@code test} about stdout, since Java 17 cannot tell what that is. */
    private static boolean outIs(String test) {
        try {
            return new ProcessBuilder("/bin/sh", "-c", "test " + test)
                            .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                            .start()
                            .onExit()
                            .join()
                            .exitValue()
                    == 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void requireWritten() {
        if (out.checkError()) {
            // A reader such as head has seen enough. Other programs end quietly then, by SIGPIPE.
            if (outIs("-p /dev/stdout")) {
                System.exit(141);
            }
            throw new OutpostException(
                    ErrorCode.HOST_FAILED,
                    "The output could not be written, and is cut short.",
                    "Check the free space where it goes.");
        }
    }

    /** Reports a failure, with the run's result so far where there is one. */
    public synchronized void failure(OutpostException failure) {
        result(
                () -> ResultJson.of(failure),
                () -> failure.result().map(run -> RunSummary.of(run, directory)).orElse(""));
        say("outpost: " + failure.message() + (failure.message().contains("\n") ? "\n" : " ")
                + failure.advice().forCommandLine());
    }

    /** Prints a line on stderr. */
    public synchronized void say(String text) {
        clearStatus();
        err.print(Printable.text(text) + "\n");
        err.flush();
    }

    /** On a terminal, redraws these lines under all else until the returned action is run. */
    Runnable keepDrawing(Supplier<List<String>> lines) {
        CountDownLatch closed = new CountDownLatch(1);
        if (live) {
            Threads.start("progress", () -> {
                try {
                    while (!closed.await(100, TimeUnit.MILLISECONDS)) {
                        status(lines.get(), closed);
                    }
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                }
            });
        }
        return () -> {
            closed.countDown();
            clearStatus();
        };
    }

    /** The terminal cuts each line at its edge, and the cursor goes back so that ^C cannot wrap. */
    private synchronized void status(List<String> lines, CountDownLatch closed) {
        if (closed.getCount() > 0) {
            err.print(erasure() + WRAP_OFF + lines.stream().map(Printable::line).collect(Collectors.joining("\n"))
                    + WRAP_ON + "\r");
            err.flush();
            statusLines = lines.size();
        }
    }

    private synchronized void clearStatus() {
        err.print(erasure());
        err.flush();
        statusLines = 0;
    }

    private String erasure() {
        return String.join(LINE_UP, Collections.nCopies(statusLines, ERASE_LINE));
    }
}
