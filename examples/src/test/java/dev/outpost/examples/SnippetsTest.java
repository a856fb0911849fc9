package dev.outpost.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.support.Lab;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SnippetsTest {
    @Test
    void everyJavaSnippetOfTheManualIsPartOfACompiledExample() {
        String sources = text(Stream.of(
                        "src/main/java/dev/outpost/examples",
                        "provider/src/main/java/com/example/box",
                        "provider/src/test/java/com/example/box")
                .flatMap(folder -> FileTrees.list(Lab.root().resolve("examples").resolve(folder)).stream())
                .toList());
        String manual = text(Lab.manual());

        List<String> snippets = Pattern.compile("(?s)```java\n(.*?)```")
                .matcher(manual)
                .results()
                .map(match -> match.group(1))
                .toList();

        assertThat(snippets).isNotEmpty().allSatisfy(snippet -> {
            assertThat(snippet).isNotBlank();
            assertThat(sources.contains(snippet)).as(snippet).isTrue();
        });
    }

    /** Without indentation, which differs between a page and a method. */
    private static String text(List<Path> files) {
        return files.stream()
                .flatMap(file -> FileTrees.readIfPresent(file).lines())
                .map(String::strip)
                .collect(Collectors.joining("\n", "", "\n"));
    }
}
