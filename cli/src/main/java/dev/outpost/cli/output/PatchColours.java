package dev.outpost.cli.output;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.util.regex.Pattern;

/** Writes a patch or its statistics for a terminal: with control characters as escapes, and in Git's colours. It holds no whole line. */
public final class PatchColours {
    private static final String RESET = "\033[m";
    private static final String BOLD = "\033[1m";
    private static final String RED = "\033[31m";
    private static final String GREEN = "\033[32m";
    private static final String CYAN = "\033[36m";
    private static final int PIECE = 8192;
    private static final Pattern BARS = Pattern.compile("( \\| +\\d+ )(\\+*)(-*)$");

    private final boolean coloured;
    private boolean inPatch;
    private boolean inHunk;

    public PatchColours(boolean coloured) {
        this.coloured = coloured;
    }

    public void copy(Reader patch, Writer out) throws IOException {
        StringBuilder piece = new StringBuilder();
        String colour = null;
        for (int next = patch.read(); next >= 0; next = patch.read()) {
            if (next != '\n') {
                piece.append((char) next);
            }
            if (next == '\n' || (piece.length() >= PIECE && !Character.isHighSurrogate((char) next))) {
                String text = Printable.escaped(piece.toString());
                colour = colour == null ? colourOf(text) : colour;
                out.write(painted(text, colour) + (next == '\n' ? "\n" : ""));
                colour = next == '\n' ? null : colour;
                piece.setLength(0);
            }
        }
        out.flush();
    }

    private String colourOf(String line) {
        if (line.startsWith("diff --git ")) {
            inPatch = true;
            inHunk = false;
        } else if (inPatch && line.startsWith("@@")) {
            inHunk = true;
            return CYAN;
        }
        return !inPatch ? "" : !inHunk ? BOLD : line.startsWith("+") ? GREEN : line.startsWith("-") ? RED : "";
    }

    private String painted(String text, String colour) {
        if (!coloured) {
            return text;
        }
        if (!inPatch) {
            return BARS.matcher(text).replaceFirst("$1" + GREEN + "$2" + RED + "$3" + RESET);
        }
        return colour.isEmpty() ? text : colour + text + RESET;
    }
}
