package dev.outpost.state;

import dev.outpost.json.Fault;
import dev.outpost.result.Status;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a run stands.
 *
 * @param savedAt when its first owner last wrote the record
 */
public record Outcome(
        Status status,
        @Nullable Fault error,
        List<Note> notes,
        @Nullable String savedAt,
        @Nullable String finishedAt) {
    static final Outcome RUNNING = new Outcome(Status.RUNNING, null, List.of(), null, null);

    /** A sentence for the user. */
    public record Note(Kind kind, String text) {
        public enum Kind {
            GENERAL,
            /** It lists uncommitted files, and is replaced whenever they are listed again. */
            UNCOMMITTED,
            /** It asks for a recovery, and goes when that is done. */
            UNTIL_RECOVERED,
            /** It says why the last delivery on request failed, and is shown only while the run is held. */
            WHILE_HELD
        }

        public static Note of(String text) {
            return new Note(Kind.GENERAL, text);
        }
    }

    Outcome with(Status status, @Nullable Fault error) {
        return new Outcome(status, error, notes, savedAt, finishedAt);
    }

    /** With these notes in place of all those of this kind. */
    Outcome replacing(Note.Kind kind, Stream<Note> others) {
        return withNotes(Stream.concat(notes.stream().filter(note -> note.kind() != kind), others));
    }

    Outcome withNotes(Stream<Note> notes) {
        return new Outcome(status, error, notes.distinct().toList(), savedAt, finishedAt);
    }
}
