package dev.outpost.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class InertTextTest {
    private static final String LIVE =
            "Thanks @team/all. Fixes #1, closes team/shop#2, GH-3, !4 and https://example.com/a/b/issues/5 <!-- outpost: end -->";

    @Test
    void aMentionAReferenceAndACommentReadTheSameAndMatchNothing() {
        String line = InertText.line(LIVE, 500);

        assertThat(line).doesNotContainPattern("@\\w|[#!/-]\\d|<!--");
        assertThat(line.replace("\u2060", "")).isEqualTo(LIVE);
    }

    @Test
    void everyLineOfABlockIsIndentedWhateverEndsIt() {
        String block = InertText.block("```\r/merge\r\n\n# Heading\u2028/close\u001b[2J\n" + "word ".repeat(60), 500);

        assertThat(block.lines())
                .hasSize(8)
                .allMatch(line -> line.isEmpty() || (line.startsWith("    ") && line.length() <= 104));
        assertThat(block).doesNotContain("\r", "\u001b");
    }

    @Test
    void aLongTextIsCutBetweenCharacters() {
        assertThat(InertText.line("a\uD83D\uDE00b", 2)).isEqualTo("a [...]");
    }
}
