package dev.outpost.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outpost.event.Event;
import dev.outpost.event.Phase;
import dev.outpost.io.FileTrees;
import dev.outpost.provider.Host;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EventLogTest {
    private RunStore store;

    @BeforeEach
    void makeARunsFolder(@TempDir Path state) {
        store = new RunStore(Host.of(Map.of(), state));
        FileTrees.createPrivate(store.directory("run"));
    }

    private EventLog log(Consumer<Event> listener) {
        return new EventLog(store.logFile("run"), new Secrets(), listener);
    }

    private List<Event> readFrom(long cursor) {
        List<Event> events = new ArrayList<>();
        new LogReader(store, "run", cursor, events::add).read(false);
        return events;
    }

    @Test
    void aReaderGoesOnFromAnyCursorThatTheListenerSaw() {
        List<Event> heard = new CopyOnWriteArrayList<>();
        try (EventLog log = log(heard::add)) {
            IntStream.range(0, 40).forEach(number -> log.emit(new Event.Text(number + " é\n".repeat(number * 100))));
            log.drain();
        }

        assertThat(readFrom(0))
                .map(Event::toJson)
                .isEqualTo(heard.stream().map(Event::toJson).toList());
        for (int seen = 0; seen < heard.size(); seen++) {
            assertThat(readFrom(heard.get(seen).cursor()))
                    .map(Event::at)
                    .isEqualTo(heard.stream().skip(seen + 1).map(Event::at).toList());
        }
        for (long wrong : List.of(-1L, 3L, 1L << 40)) {
            assertThatThrownBy(() -> readFrom(wrong)).hasMessageContaining("is not a cursor");
        }
    }

    @Test
    void aLineThatACrashCutShortSpoilsNoLaterEvent() {
        FileTrees.write(store.logFile("run"), "{\"type\":\"text\",\"te");
        assertThat(readFrom(0)).isEmpty();

        try (EventLog log = log(event -> {})) {
            log.notice("Recovered.");
        }

        assertThat(readFrom(0))
                .singleElement()
                .extracting(event -> ((Event.Notice) event).message())
                .isEqualTo("Recovered.");
    }

    @Test
    void aStuckListenerHoldsNothingUpAndIsToldWhatItMissed() {
        CompletableFuture<Void> released = new CompletableFuture<>();
        List<Event> heard = new CopyOnWriteArrayList<>();
        String line = "x".repeat(1 << 20);
        try (EventLog log = log(event -> {
            released.join();
            heard.add(event);
        })) {
            IntStream.range(0, 30).forEach(number -> log.emit(new Event.Output(line)));
            log.phase(Phase.CLOSING);
            assertThat(readFrom(0)).hasSize(31);

            released.complete(null);
            log.drain();
        }

        assertThat(heard).last().isInstanceOf(Event.PhaseStarted.class);
        assertThat(((Event.Notice) heard.get(heard.size() - 2)).message())
                .contains("missed " + (32 - heard.size()) + " lines");
    }
}
