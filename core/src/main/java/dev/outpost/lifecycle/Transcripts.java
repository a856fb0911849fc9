package dev.outpost.lifecycle;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Scripts;
import dev.outpost.io.Tail;
import dev.outpost.provider.Command;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Placement;
import dev.outpost.store.RunRecord;
import dev.outpost.store.RunStore;
import dev.outpost.workspace.Guest;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps each agent's conversation beside the run's record, and gives it to a later sandbox. The files come from a
 * sandbox and may go to the user's own home, so only those that match the agent's patterns ever move.
 */
final class Transcripts {
    private static final String LIST = Scripts.load(Transcripts.class, "list-files.sh");
    private static final String FOLDER = "transcript";
    private static final int MOST_FILES = 200;

    private final Ledger ledger;
    private final Lease lease;

    Transcripts(Ledger ledger, Lease lease) {
        this.ledger = ledger;
        this.lease = lease;
    }

    /**
     * Fetches every conversation of the run. One that cannot be fetched stays as it was last saved.
     *
     * @return the agents whose conversation has no file, as when they were ended before they wrote one
     */
    Set<String> save() {
        Set<String> unwritten = new HashSet<>();
        ledger.record().conversations.forEach((agent, conversation) -> {
            Tail names = new Tail(1 << 16);
            if (!conversation.files().isEmpty()
                    && new Guest(lease, lease.home())
                            .script(Command.shell(LIST, conversation.files().toArray(String[]::new)), names)
                            .ok()) {
                names.text()
                        .lines()
                        .filter(name -> belongs(conversation, name))
                        .limit(MOST_FILES)
                        .forEach(this::fetch);
                if (names.text().isEmpty() && !isSaved(conversation)) {
                    unwritten.add(agent);
                }
            }
        });
        return unwritten;
    }

    private boolean isSaved(RunRecord.Conversation conversation) {
        return saved().stream()
                .anyMatch(file ->
                        belongs(conversation, directory().relativize(file).toString()));
    }

    private List<Path> saved() {
        if (!Files.isDirectory(directory())) {
            return List.of();
        }
        try (Stream<Path> files = Files.walk(directory())) {
            return files.filter(Files::isRegularFile).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void fetch(String name) {
        Path file = directory().resolve(name);
        Path next = ledger.store().directory(ledger.plan().id()).resolve("transcript.next");
        try {
            try (OutputStream out = ledger.secrets().masking(new FileOutputStream(next.toFile()))) {
                lease.download(lease.home() + "/" + name, out);
            }
            Files.createDirectories(file.getParent());
            Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            FileTrees.delete(next);
        }
    }

    /** Gives a run its own copy of an earlier one's conversations, so that pruning that one loses nothing. */
    static void inherit(RunStore store, String earlier, String id) {
        FileTrees.copy(
                store.directory(earlier).resolve(FOLDER), store.directory(id).resolve(FOLDER));
    }

    /** Puts the inherited conversations into the sandbox's home. */
    void restore() {
        try {
            for (Path file : saved()) {
                String target = lease.home() + "/" + directory().relativize(file);
                if (ledger.plan().placement() != Placement.HOST || onlyAddsTo(Path.of(target), file)) {
                    try (InputStream in = new FileInputStream(file.toFile())) {
                        lease.upload(in, target);
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A file in the user's own home is replaced only by one that continues it. */
    private static boolean onlyAddsTo(Path own, Path saved) throws IOException {
        return !Files.exists(own) || Files.mismatch(own, saved) == Files.size(own);
    }

    private static boolean belongs(RunRecord.Conversation conversation, String name) {
        return !("/" + name + "/").matches("(?s).*(/\\.{0,2}/|\\p{Cntrl}).*")
                && conversation.files().stream()
                        .map(pattern -> Pattern.quote(pattern).replace("*", "\\E[^/]*\\Q"))
                        .anyMatch(name::matches);
    }

    private Path directory() {
        return ledger.store().directory(ledger.plan().id()).resolve(FOLDER);
    }
}
