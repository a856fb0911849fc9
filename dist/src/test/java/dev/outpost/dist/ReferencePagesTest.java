package dev.outpost.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.json.ResultJson;
import dev.outpost.result.ErrorCode;
import dev.outpost.support.Lab;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReferencePagesTest {
    @Test
    void theManualHasThePagesThatTheDeclarationsGive() {
        Reference.pages().forEach((name, text) -> {
            Path page = Lab.root().resolve("docs").resolve(name);
            if (Boolean.getBoolean("update")) {
                FileTrees.write(page, text);
            }
            assertThat(page)
                    .as("Run this test with -Dupdate to write %s again", name)
                    .hasContent(text);
        });
    }

    @Test
    void troubleshootingHasEveryErrorCodeUnderItsExitStatus() {
        List<String> sections = List.of(FileTrees.readIfPresent(Lab.root().resolve("docs/troubleshooting.md"))
                .split("\n## "));

        assertThat(ErrorCode.values())
                .allSatisfy(code -> assertThat(sections)
                        .filteredOn(section -> section.contains("\n| `" + ResultJson.name(code) + "` |"))
                        .as(code.name())
                        .singleElement()
                        .asString()
                        .matches("(?s)Exit [0-9, ]*\\b" + code.exitStatus() + "\\b.*"));
    }
}
