package dev.outpost.sandbox;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Scripts;
import dev.outpost.io.Tail;
import dev.outpost.provider.Command;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Placement;
import dev.outpost.state.Conversations;
import dev.outpost.store.OwnedRun;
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
public final class Transcripts {
    private static final String LIST = Scripts.load(Transcripts.class, "list-files.sh");
    private static final String FOLDER = "transcript";
    private static final int MOST_FILES = 200;

    private final OwnedRun run;
    private final Lease lease;

    Transcripts(OwnedRun run, Lease lease) {
        this.run = run;
        this.lease = lease;
    }

    /**
     * Fetches every conversation of the run. One that cannot be fetched stays as it was last saved.
     *
     * @return the agents whose conversation has no file, as when they were ended before they wrote one
     */
    Set<String> save() {
        Set<String> unwritten = new HashSet<>();
        run.record().conversations().byAgent().forEach((agent, conversation) -> {
            Tail names = new Tail(1 << 16);
            if (!run.secrets().canMaskAll()) {
                if (!isSaved(conversation)) {
                    unwritten.add(agent);
                }
            } else if (!conversation.files().isEmpty()
                    && new Guest(lease, lease.home())
                            .script(Command.shell(LIST, conversation.files().toArray(String[]::new)), names)
                            .ok()) {
                names.text()
                        .lines()
                        .filter(name -> matches(conversation.files(), name))
                        .limit(MOST_FILES)
                        .forEach(this::fetch);
                if (names.text().isEmpty() && !isSaved(conversation)) {
                    unwritten.add(agent);
                }
            }
        });
        return unwritten;
    }

    private boolean isSaved(Conversations.Conversation conversation) {
        return saved().stream()
                .anyMatch(file -> matches(
                        conversation.files(), directory().relativize(file).toString()));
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
        Path next = run.store().directory(run.id()).resolve("transcript.next");
        try {
            try (OutputStream out = run.secrets().masking(new FileOutputStream(next.toFile()))) {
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
    public static void inherit(RunStore store, String earlier, String id) {
        FileTrees.copy(
                store.directory(earlier).resolve(FOLDER), store.directory(id).resolve(FOLDER));
    }

    /** Puts the inherited conversations into the sandbox's home. */
    void restore() {
        try {
            for (Path file : saved()) {
                String target = lease.home() + "/" + directory().relativize(file);
                if (run.plan().placement() != Placement.HOST || onlyAddsTo(Path.of(target), file)) {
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

    /** Whether the name is a plain path that one of the patterns matches. */
    public static boolean matches(List<String> patterns, String name) {
        return !("/" + name + "/").matches("(?s).*(/\\.{0,2}/|\\p{Cntrl}).*")
                && patterns.stream()
                        .map(pattern -> Pattern.quote(pattern).replace("*", "\\E[^/]*\\Q"))
                        .anyMatch(name::matches);
    }

    private Path directory() {
        return run.store().directory(run.id()).resolve(FOLDER);
    }
}
