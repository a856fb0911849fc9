package dev.outpost.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Looks for texts in new commits, file names and files, in bounded memory. No text reaches a command line. */
public final class ObjectSearch {
    private static final Pattern LFS_POINTER =
            Pattern.compile("version https://git-lfs\\S+\noid sha256:([0-9a-f]{64})\n");

    private final Repository repository;

    /** An object, with the first path at which Git met it. A commit and its top folder have an empty one. */
    public record Found(String id, String path) {}

    public ObjectSearch(Repository repository) {
        this.repository = repository;
    }

    /** What a commit or a tree has beyond another. Every commit between them counts, not only the last. */
    public List<Found> objects(String revision, String beyond) {
        if (revision.equals(beyond)) {
            return List.of();
        }
        return Stream.of(repository
                        .git()
                        .text("rev-list", "--objects", "--missing=allow-any", revision, "^" + beyond, "--")
                        .split("\n"))
                .filter(line -> !line.isEmpty())
                .map(line -> line.split(" ", 2))
                .map(fields -> new Found(fields[0], fields.length == 2 ? fields[1] : ""))
                .toList();
    }

    /** The texts that each object holds, by its id, for the objects that hold any. An LFS pointer stands for its content. */
    public Map<String, Set<String>> search(List<Found> objects, Set<String> texts) {
        Batch batch = new Batch(texts.stream().map(Git::record).toList());
        if (!objects.isEmpty() && !texts.isEmpty()) {
            String ids = objects.stream().map(object -> object.id() + "\n").collect(Collectors.joining());
            Git.checked(
                    repository
                            .git()
                            .program("cat-file", "--batch=%(objectname) %(objectsize)", "--buffer")
                            .input(ids.getBytes(UTF_8))
                            .output(batch)
                            .run(),
                    "cat-file");
        }
        return batch.hits;
    }

    /** Whether the commit's files hold the text already, or it is the id of one of the repository's objects. */
    public boolean isPublic(String text, String commit) {
        byte[] line = (text + "\n").getBytes(UTF_8);
        // A partial clone would fetch every file to search it.
        return (!repository.isPartial()
                        && repository
                                .git()
                                .attempt(line, "grep", "-qF", "-f", "-", commit, "--")
                                .ok())
                || (text.matches("[0-9a-f]{7,64}")
                        && !repository
                                .git()
                                .feed(line, "cat-file", "--batch-check")
                                .text()
                                .endsWith("missing"));
    }

    /** Reads the output of {@code cat-file --batch}: for each object a line, its bytes, and a line end. */
    private final class Batch extends OutputStream {
        final Map<String, Set<String>> hits = new HashMap<>();

        private final List<String> texts;
        private final int longest;
        private final StringBuilder header = new StringBuilder();
        private String id = "";
        private long left;
        /** The end of what was read, one character for each byte, since a text may span two writes. */
        private String tail = "";

        Batch(List<String> texts) {
            this.texts = texts;
            longest =
                    Math.max(1024, texts.stream().mapToInt(String::length).max().orElse(0));
        }

        @Override
        public void write(int b) throws IOException {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            for (int at = offset, end = offset + length; at < end; ) {
                if (left > 0) {
                    int count = (int) Math.min(left, end - at);
                    look(bytes, at, count);
                    at += count;
                    left -= count;
                    if (left == 0) {
                        lookBehindPointer();
                    }
                } else if (bytes[at++] != '\n') {
                    header.append((char) bytes[at - 1]);
                } else {
                    String[] fields = header.toString().split(" ");
                    id = fields[0];
                    left = fields[1].equals("missing") ? 0 : Long.parseLong(fields[1]) + 1;
                    tail = "";
                    header.setLength(0);
                }
            }
        }

        private void look(byte[] bytes, int offset, int length) {
            String window = tail + new String(bytes, offset, length, ISO_8859_1);
            texts.stream()
                    .filter(window::contains)
                    .forEach(text ->
                            hits.computeIfAbsent(id, object -> new HashSet<>()).add(Git.readable(text)));
            tail = window.substring(Math.max(0, window.length() - longest));
        }

        private void lookBehindPointer() throws IOException {
            Matcher pointer = LFS_POINTER.matcher(tail);
            if (pointer.lookingAt() && Files.isRegularFile(repository.lfsObject(pointer.group(1)))) {
                try (InputStream in = new FileInputStream(
                        repository.lfsObject(pointer.group(1)).toFile())) {
                    byte[] buffer = new byte[1 << 16];
                    for (int count; (count = in.read(buffer)) > 0; ) {
                        look(buffer, 0, count);
                    }
                }
            }
        }
    }
}
