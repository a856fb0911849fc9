package dev.outpost.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.outpost.io.Scripts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Removes the files that Git was writing when it was killed, so that they do not pass for the user's changes. */
final class HalfWrittenFiles {
    private static final String SCRIPT = Scripts.load(HalfWrittenFiles.class, "half-written.sh");

    private HalfWrittenFiles() {}

    /** Takes the entry that each path was to get. The paths' files must differ from their old entries. */
    static void remove(Repository checkout, Map<String, String> wanted) {
        Index index = new Index(checkout);
        Map<String, String> suspects = new HashMap<>(wanted);
        suspects.values().removeIf(entry -> !entry.startsWith("100"));
        index.matching(suspects).forEach(suspects::remove);
        // Git also calls a file absent if the way to it leads through a link.
        index.matching(suspects.entrySet().stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, file -> Index.absent(file.getValue()))))
                .forEach(suspects::remove);
        if (!suspects.isEmpty()) {
            String pairs = suspects.entrySet().stream()
                    .map(file -> file.getValue().substring(7) + "\0" + file.getKey() + "\0")
                    .collect(Collectors.joining());
            Git.checked(
                    checkout.git()
                            .other(List.of("xargs", "-0", "-n", "20", "sh", "-c", SCRIPT, "sh"))
                            .input(pairs.getBytes(ISO_8859_1))
                            .run(),
                    "cat-file");
        }
    }
}
