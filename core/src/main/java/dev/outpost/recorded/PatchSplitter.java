package dev.outpost.recorded;

import dev.outpost.io.Lines;
import dev.outpost.run.FileChange;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes the lines of Git's patch apart into files, in bounded memory. */
final class PatchSplitter {
    private static final int MOST_IN_A_FILE = 500_000;
    private static final int MOST_IN_ALL = 16_000_000;
    private static final Pattern HEADER = Pattern.compile(
            "(diff --git|rename from|rename to|new file mode|new mode|deleted file mode) (.*)", Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3}|.)");

    private final List<FileChange> files = new ArrayList<>();
    private Entry file = new Entry("");
    private long kept;

    private PatchSplitter() {}

    static List<FileChange> split(Consumer<OutputStream> patch) {
        PatchSplitter splitter = new PatchSplitter();
        // A line that is cut at this many bytes still has more characters than a file may.
        try (Lines lines = new Lines(4 * MOST_IN_A_FILE + 4, splitter::line)) {
            patch.accept(lines);
        }
        return List.copyOf(splitter.files);
    }

    /** No line of a file's content can pass for a header, since each starts with a sign or a space. */
    private void line(String line) {
        Matcher header = HEADER.matcher(line);
        if (header.matches()) {
            header(header.group(1), header.group(2));
        } else if (file.inHunks || line.startsWith("@@")) {
            content(line);
        } else if (line.equals("GIT binary patch")) {
            file.binary = true;
        }
    }

    private void header(String key, String value) {
        switch (key) {
            case "diff --git" -> {
                // Unless a later line renames the file, both halves are the same path.
                file = new Entry(
                        unquoted(value.substring(value.length() / 2 + 1)).replaceFirst("^b/", ""));
                files.add(file);
            }
            case "rename from" -> file.previousPath = unquoted(value);
            case "rename to" -> {
                file.path = unquoted(value);
                file.kind = FileChange.Kind.RENAMED;
            }
            case "new file mode" -> {
                file.newMode = value;
                file.kind = FileChange.Kind.ADDED;
            }
            case "new mode" -> file.newMode = value;
            default -> file.kind = FileChange.Kind.DELETED;
        }
    }

    private void content(String line) {
        file.inHunks = true;
        file.insertions += line.startsWith("+") ? 1 : 0;
        file.deletions += line.startsWith("-") ? 1 : 0;
        StringBuilder hunks = file.hunks;
        if (hunks != null) {
            hunks.append(line).append('\n');
            kept += line.length() + 1;
            if (hunks.length() > MOST_IN_A_FILE || kept > MOST_IN_ALL) {
                kept -= hunks.length();
                file.hunks = null;
            }
        }
    }

    /** Git quotes a name that has a control character, a quote or a backslash, as C does. */
    private static String unquoted(String name) {
        if (name.length() < 2 || !name.startsWith("\"")) {
            return name;
        }
        return ESCAPE.matcher(name.substring(1, name.length() - 1)).replaceAll(escape -> {
            String code = escape.group(1);
            int letter = "abtnvfr".indexOf(code);
            return Matcher.quoteReplacement(
                    code.length() == 3
                            ? Character.toString(Integer.parseInt(code, 8))
                            : letter < 0 ? code : Character.toString(7 + letter));
        });
    }

    private static final class Entry implements FileChange {
        private Kind kind = Kind.MODIFIED;
        private String path;
        private @Nullable String previousPath;
        private @Nullable String newMode;
        private boolean binary;
        private boolean inHunks;
        private long insertions;
        private long deletions;
        private @Nullable StringBuilder hunks = new StringBuilder();

        Entry(String path) {
            this.path = path;
        }

        @Override
        public Kind kind() {
            return kind;
        }

        @Override
        public String path() {
            return path;
        }

        @Override
        public Optional<String> previousPath() {
            return Optional.ofNullable(previousPath);
        }

        @Override
        public Optional<String> newMode() {
            return Optional.ofNullable(newMode);
        }

        @Override
        public boolean isBinary() {
            return binary;
        }

        @Override
        public long insertions() {
            return insertions;
        }

        @Override
        public long deletions() {
            return deletions;
        }

        @Override
        public Optional<String> hunks() {
            return Optional.ofNullable(hunks).map(StringBuilder::toString);
        }
    }
}
