package dev.outpost.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.event.Event;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.io.Scripts;
import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import dev.outpost.support.Scratch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Opens a state directory of format 1. What is read from each file is written again, and must hold all that it held. */
class StateSampleTest {
    private Scratch scratch;
    private Path run;
    private String id;

    @BeforeEach
    void copyTheSample(@TempDir Path directory) {
        scratch = new Scratch(directory);
        scratch.sh("cp -R " + Scripts.quote(Lab.root() + "/compatibility/state-1") + " \"$OUTPOST_HOME\"");
        run = only("runs");
        id = run.getFileName().toString();
    }

    @Test
    void theRunRecordOpensWhole() {
        assertWhole(
                run.resolve("record.json"),
                new RunStore(scratch.outpost().host()).read(id).orElseThrow());
        assertThat(new Cli(scratch).run("show", id).expect(0).out()).contains(id, "Add a note");
    }

    @Test
    void theGroupOpensWhole() {
        Path group = only("groups");
        assertWhole(
                group.resolve("group.json"),
                new GroupStore(scratch.outpost().host()).read(group).orElseThrow());
    }

    @Test
    void theCacheOpensWhole() {
        assertWhole(
                only("caches").resolve("cache.json"),
                scratch.outpost().caches().list().get(0));
    }

    @Test
    void everyEventOpensWhole() {
        List<Event> events = new ArrayList<>();
        scratch.outpost().runs().log(id, events::add);

        assertThat(events.stream().map(EventFormat::write).map(StateSampleTest::timeless))
                .as("BREAK: an event log of format 1 is no longer read whole")
                .containsExactlyElementsOf(FileTrees.readIfPresent(run.resolve("events.jsonl"))
                        .lines()
                        .map(StateSampleTest::timeless)
                        .toList());
    }

    private Path only(String folder) {
        return FileTrees.list(scratch.state().resolve(folder)).get(0);
    }

    private static void assertWhole(Path file, Object opened) {
        Map<String, String> stored = values(FileTrees.readIfPresent(file));
        Map<String, String> kept = values(Json.MAPPER.writeValueAsString(opened));
        assertThat(kept)
                .as("BREAK: a %s of format 1 is no longer read whole", file.getFileName())
                .containsAllEntriesOf(stored);

        assertThat(stored.values()).as("The sample's values").doesNotContain("null", "false", "0", "[]", "{}");
    }

    private static Map<String, String> timeless(String event) {
        Map<String, String> values = values(event);
        values.remove("/at");
        return values;
    }

    /** Every value of a document, by its path. */
    private static Map<String, String> values(String json) {
        Map<String, String> values = new TreeMap<>();
        collect("", Json.MAPPER.readTree(json), values);
        return values;
    }

    private static void collect(String path, JsonNode node, Map<String, String> values) {
        if (node.isEmpty()) {
            values.put(path, node.toString());
        } else if (node.isArray()) {
            for (int i = 0; i < node.size(); i++) {
                collect(path + "/" + i, node.get(i), values);
            }
        } else {
            node.properties().forEach(field -> collect(path + "/" + field.getKey(), field.getValue(), values));
        }
    }
}
