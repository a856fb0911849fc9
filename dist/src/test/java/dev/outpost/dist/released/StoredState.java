package dev.outpost.dist.released;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.run.Runs;
import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import dev.outpost.support.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A state directory that {@code compatibility/make-state.sh} made with a release. That script says what each run did. Every copy has the
 * same sandbox names, so the tests of one sample must not run at the same time as each other.
 */
abstract class StoredState {
    Scratch scratch;
    Cli cli;
    Runs runs;
    List<JsonNode> shown;

    abstract String release();

    @BeforeEach
    void restore(@TempDir Path directory) throws IOException {
        scratch = new Scratch(directory);
        scratch.environment().put("FROM", Lab.root() + "/compatibility");
        scratch.sh("cd ..; rm -rf repo; sh \"$FROM/restore-state.sh\" \"$FROM/" + release() + "/state\" .");
        cli = new Cli(scratch);
        runs = scratch.outpost().runs();
        shown = printed("show");
    }

    void assertShownAndLoggedAsBefore(String id) throws IOException {
        assertKept(find(shown, "id", id), json("show", id), "show " + id);

        JsonNode before = find(printed("logs"), "id", id);
        JsonNode now = json("logs", id);
        int events = before.path("events").size();
        assertThat(now.path("status")).isEqualTo(before.path("status"));
        assertThat(now.path("events").size()).as("the events of " + id).isBetween(events, events + 1);
        for (int i = 0; i < events; i++) {
            assertKept(before.path("events").path(i), now.path("events").path(i), "event " + i + " of " + id);
        }
    }

    /** Objects may have gained fields. Everything else must be equal. */
    static void assertKept(JsonNode before, JsonNode now, String where) {
        if (before.isObject()) {
            // A cursor counts the log's bytes, and the restored log has other paths in it.
            before.propertyStream()
                    .filter(field -> !field.getKey().equals("cursor"))
                    .forEach(field ->
                            assertKept(field.getValue(), now.path(field.getKey()), where + "/" + field.getKey()));
        } else if (before.isArray() && now.isArray() && before.size() == now.size()) {
            for (int i = 0; i < before.size(); i++) {
                assertKept(before.path(i), now.path(i), where + "/" + i);
            }
        } else {
            assertThat((Object) now).as(where).isEqualTo(before);
        }
    }

    void assertRefused(ErrorCode code, String title) {
        assertThatExceptionOfType(OutpostException.class)
                .isThrownBy(() -> runs.land(id(title)))
                .extracting(OutpostException::code)
                .isEqualTo(code);
    }

    JsonNode json(String... arguments) {
        List<String> all = new ArrayList<>(List.of(arguments));
        all.add("--json");
        return cli.run(all.toArray(String[]::new)).expect(0).json();
    }

    List<String> filesOnMain() {
        return scratch.sh("git ls-tree --name-only main").lines().toList();
    }

    List<JsonNode> printed(String command) throws IOException {
        return Files.readAllLines(scratch.directory().resolve("printed/" + command + ".jsonl")).stream()
                .map(JsonMapper.shared()::readTree)
                .toList();
    }

    String id(String title) {
        return find(shown, "title", title).path("id").asString();
    }

    static JsonNode find(List<JsonNode> documents, String field, String value) {
        return documents.stream()
                .filter(document -> document.path(field).asString().equals(value))
                .findFirst()
                .orElseThrow();
    }
}
