package dev.outpost.cache;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/**
 * Writes a layer from archives that a sandbox made. It takes only files, folders and links that are new, and none that lies
 * behind a link, so that no layer can change another's files or reach outside its folders. Each byte of a name is one character.
 */
final class LayerWriter implements AutoCloseable {
    private static final String BYTES = "ISO-8859-1";
    private static final Pattern PLAIN = Pattern.compile("(?s)(?!(.*/)?\\.{0,2}(/|$))[^\\x00]+");

    private final TarArchiveOutputStream out;
    private final Set<String> files = new HashSet<>();

    /** Whether each name so far, in this layer or another, is a folder. */
    private final Map<String, Boolean> taken;

    private final StringBuilder names = new StringBuilder();
    private int entries;

    /** What to do with each entry of an archive. */
    interface Reader {
        void read(String name, TarArchiveEntry entry, InputStream content) throws IOException;
    }

    /** The texts are the {@link #names} of the other layers. */
    LayerWriter(Path file, List<String> others) throws IOException {
        taken = new HashMap<>();
        others.stream()
                .flatMap(text -> Stream.of(text.split("\0")))
                .filter(name -> !name.isEmpty())
                .forEach(name -> taken.put(name.substring(1), name.charAt(0) == 'd'));
        FileOutputStream stream = new FileOutputStream(file.toFile());
        out = new TarArchiveOutputStream(
                new BufferedOutputStream(stream, 1 << 16) {
                    @Override
                    public void close() throws IOException {
                        try (stream) {
                            flush();
                            stream.getFD().sync();
                        }
                    }
                },
                BYTES);
        out.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
        out.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_STAR);
    }

    static void read(Path archive, Reader reader) throws IOException {
        try (TarArchiveInputStream in = new TarArchiveInputStream(
                new BufferedInputStream(new FileInputStream(archive.toFile()), 1 << 16), BYTES)) {
            for (TarArchiveEntry entry; (entry = in.getNextEntry()) != null; ) {
                reader.read(plain(entry.getName()), entry, in);
            }
        }
    }

    /** The predicate gets each name without a leading dot or a closing slash, and whether it is a folder. */
    void add(Path archive, BiPredicate<String, Boolean> wanted) throws IOException {
        read(archive, (name, entry, content) -> {
            boolean file =
                    entry.getLinkFlag() == TarConstants.LF_NORMAL || entry.getLinkFlag() == TarConstants.LF_OLDNORM;
            boolean known = file
                    || entry.isDirectory()
                    || entry.isSymbolicLink()
                    || (entry.isLink() && files.contains(plain(entry.getLinkName())));
            if (known
                    && PLAIN.matcher(name).matches()
                    && wanted.test(name, entry.isDirectory())
                    && claim(name, entry.isDirectory())) {
                write(name, entry, content);
            }
        });
    }

    private boolean claim(String name, boolean folder) {
        List<String> above = IntStream.range(0, name.length())
                .filter(at -> name.charAt(at) == '/')
                .mapToObj(at -> name.substring(0, at))
                .toList();
        if (taken.containsKey(name) || above.stream().anyMatch(parent -> !taken.getOrDefault(parent, true))) {
            return false;
        }
        above.forEach(parent -> note(parent, true));
        note(name, folder);
        return true;
    }

    private void note(String name, boolean folder) {
        if (taken.putIfAbsent(name, folder) == null) {
            names.append(folder ? 'd' : 'f').append(name).append('\0');
        }
    }

    private void write(String name, TarArchiveEntry from, InputStream content) throws IOException {
        byte kind = from.isDirectory()
                ? TarConstants.LF_DIR
                : from.isSymbolicLink() || from.isLink() ? from.getLinkFlag() : TarConstants.LF_NORMAL;
        TarArchiveEntry entry = new TarArchiveEntry("./" + name + (from.isDirectory() ? "/" : ""), kind);
        // A later layer may add to any folder.
        entry.setMode((from.getMode() & 0777) | (from.isDirectory() ? 0700 : 0400));
        entry.setModTime(from.getModTime());
        entry.setLinkName(
                from.isLink() ? "./" + plain(from.getLinkName()) : from.isSymbolicLink() ? from.getLinkName() : "");
        entry.setSize(kind == TarConstants.LF_NORMAL ? from.getSize() : 0);
        out.putArchiveEntry(entry);
        if (kind == TarConstants.LF_NORMAL) {
            content.transferTo(out);
            files.add(name);
        }
        out.closeArchiveEntry();
        entries++;
    }

    private static String plain(String name) {
        return name.replaceFirst("^\\./", "").replaceFirst("/\\z", "");
    }

    int entries() {
        return entries;
    }

    /** What it holds, for the writers of later layers. */
    String names() {
        return names.toString();
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
