package dev.outpost.agent.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.agent.driver.Dialogue;
import dev.outpost.agent.driver.Turn;
import dev.outpost.event.Event;
import java.util.List;

/** Passes a command's lines on, and keeps the end of them as its text. */
final class ShellDialogue implements Dialogue {
    private static final int LIMIT = 1 << 20;
    private static final String CUT = "[Only the last 1 MB of the output is kept.]\n";

    private final String script;
    private final Turn turn;
    private final StringBuilder output = new StringBuilder();
    private boolean cut;

    ShellDialogue(String script, Turn turn) {
        this.script = script;
        this.turn = turn;
    }

    @Override
    public List<String> command() {
        return List.of("sh", "-c", script);
    }

    @Override
    public void begin() {
        turn.send(turn.brief());
        turn.endInput();
    }

    @Override
    public void line(String line) {
        turn.emit(new Event.Text(line));
        output.append(line).append('\n');
        // Trimming at twice the limit moves each character once.
        if (output.length() > 2 * LIMIT) {
            output.delete(0, output.length() - LIMIT);
            cut = true;
        }
    }

    @Override
    public void exited(int status) {
        turn.answer(text());
        if (status == 0) {
            turn.succeed();
        }
    }

    private String text() {
        String text = output.substring(0, Math.max(0, output.length() - 1));
        byte[] bytes = text.getBytes(UTF_8);
        if (!cut && bytes.length <= LIMIT) {
            return text;
        }
        int start = Math.max(0, bytes.length - (LIMIT - CUT.length()));
        while ((bytes[start] & 0xC0) == 0x80) {
            start++; // The middle of a character.
        }
        // A cut line could start with the end of a secret, which masking would not know.
        String end = new String(bytes, start, bytes.length - start, UTF_8);
        return CUT + end.substring(end.indexOf('\n') + 1);
    }
}
