package dev.outpost.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.support.Lab;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LinksTest {
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");

    private final Path readme = Lab.root().resolve("README.md");
    private final List<Path> pages = Lab.manual();

    @Test
    void everyLinkOfTheManualLeadsToAFileAndItsHeading() {
        Stream<String> broken = Stream.concat(
                        pages.stream(), Stream.of(Lab.root().resolve("CHANGELOG.md")))
                .flatMap(page -> LINK.matcher(FileTrees.readIfPresent(page))
                        .results()
                        .filter(link -> !leadsSomewhere(page, link))
                        .map(link -> page.getFileName() + ": " + link.group()));

        assertThat(broken).isEmpty();
    }

    @Test
    void theReadmeListsEveryPage() {
        assertThat(pages)
                .filteredOn(page -> !page.equals(readme))
                .isNotEmpty()
                .allSatisfy(page -> assertThat(readme).content().contains("(docs/" + page.getFileName() + ")"));
    }

    private static boolean leadsSomewhere(Path page, MatchResult link) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        return Files.exists(target) && (link.group(2) == null || anchors(target).contains(link.group(2)));
    }

    private static List<String> anchors(Path page) {
        return FileTrees.readIfPresent(page)
                .lines()
                .filter(line -> line.matches("#+ .*"))
                .map(line -> line.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-'))
                .toList();
    }
}
