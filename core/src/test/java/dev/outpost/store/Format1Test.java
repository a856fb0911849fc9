package dev.outpost.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.cache.RecordedCaches;
import dev.outpost.catalog.Providers;
import dev.outpost.event.Event;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Status;
import dev.outpost.state.Check;
import dev.outpost.state.Format1;
import dev.outpost.state.RunRecord;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Opens the sample of format 1, in which every field and every kind of event has a value. */
class Format1Test {
    private static final String ID = "5784921a57";

    private Host host;
    private RunStore store;

    @BeforeEach
    void copyTheSample(@TempDir Path state) {
        FileTrees.copy(Path.of(System.getProperty("outpost.root"), "compatibility/state-1"), state);
        host = Host.of(Map.of(), state);
        store = new RunStore(host);
    }

    /** Every value of a document, by its path. */
    private static Map<String, String> values(String path, JsonNode node) {
        Map<String, String> values = new TreeMap<>();
        if (node.isEmpty()) {
            values.put(path, node.toString());
        }
        for (int i = 0; node.isArray() && i < node.size(); i++) {
            values.putAll(values(path + "/" + i, node.get(i)));
        }
        node.properties().forEach(field -> values.putAll(values(path + "/" + field.getKey(), field.getValue())));
        return values;
    }

    private static Map<String, String> values(Path file) {
        return values("", Json.MAPPER.readTree(FileTrees.readIfPresent(file)));
    }

    @Test
    void everyValueOfTheRecordSurvivesItsMigrationAndItsNextSave() {
        Path file = store.directory(ID).resolve("record.json");
        Map<String, String> old = values(file);
        RunRecord migrated = store.read(ID).orElseThrow();

        store.save(migrated);

        assertThat(store.read(ID)).contains(migrated);
        Map<String, String> saved = values(file);
        assertThat(saved).containsEntry("/format", "2");
        List<String> unmatched = new ArrayList<>(saved.values());
        old.forEach((path, value) -> {
            if (!value.equals("true") && !path.equals("/format")) {
                assertThat(unmatched.remove(value)).as(path).isTrue();
            }
        });
        assertThat(List.of(
                        migrated.sandbox().stage(),
                        migrated.sandbox().network(),
                        migrated.identity().role(),
                        migrated.check().demand()))
                .map(Object::toString)
                .containsExactly("ACQUIRED", "GATEWAY", "CANDIDATE", "REQUIRED");
        assertThat(List.of(
                        migrated.task().done(),
                        migrated.work().moreInSandbox(),
                        migrated.landing().intent() != null,
                        migrated.leftover().keptUncommitted(),
                        migrated.leftover().changedPendingEdits()))
                .containsOnly(true);
    }

    @ParameterizedTest
    @CsvSource({
        "SUCCEEDED, , NONE",
        "FAILED, CONFLICT, NONE",
        "FAILED, CHECK_FAILED, REQUIRED",
        "FAILED, AGENT_FAILED, UNKNOWN",
        "RUNNING, , UNKNOWN"
    })
    void whetherItHadACheckIsKnownOnlyIfItGotThatFar(Status status, ErrorCode code, Check.Demand demand) {
        Format1 old = new Format1();
        old.plan = store.read(ID).orElseThrow().plan();
        old.startedAt = "2026-01-01T00:00:00Z";
        old.status = status;
        old.error = code == null ? null : new Format1.StoredError(code, "", "");

        assertThat(old.migrated().check().demand()).isEqualTo(demand);
    }

    @Test
    void theGroupAndTheCacheOpenWhole() {
        Path group = FileTrees.list(host.stateDirectory().resolve("groups")).get(0);
        Path cache = FileTrees.list(host.stateDirectory().resolve("caches")).get(0);

        assertThat(values(
                        "",
                        Json.MAPPER.valueToTree(new GroupStore(host).read(group).orElseThrow())))
                .containsAllEntriesOf(values(group.resolve("group.json")));
        assertThat(values(
                        "",
                        Json.MAPPER.valueToTree(new RecordedCaches(host, Providers::recorded)
                                .list()
                                .get(0))))
                .containsAllEntriesOf(values(cache.resolve("cache.json")));
    }

    @Test
    void everyEventOpensWholeAndTheLastCarriesTheOutcome() {
        List<String> lines = FileTrees.readIfPresent(store.logFile(ID)).lines().toList();
        List<Event> events = new ArrayList<>();

        new LogReader(store, ID, 0, events::add).read(false);

        assertThat(events).hasSize(lines.size() + 1).last().isInstanceOf(Event.RunEnded.class);
        for (int at = 0; at < lines.size(); at++) {
            assertThat(plain(events.get(at).toJson()).replaceFirst(",\"cursor\":\\d+", ""))
                    .isEqualTo(plain(lines.get(at)));
        }
    }

    private static String plain(String json) {
        return json.replace("_", "").toLowerCase(Locale.ROOT);
    }
}
