package dev.outpost.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PathPatternTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        *.lock            | yarn.lock             | true
        *.lock            | a/b/Cargo.LOCK        | true
        *.lock            | lock                  | false
        tests             | app/tests/one.py      | true
        tests/            | tests/deep/one.py     | true
        tests             | tests2/one.py         | false
        /pom.xml          | pom.xml               | true
        ./pom.xml         | core/pom.xml          | false
        src/test          | core/src/test/A.java  | false
        **/src/test/**    | core/src/test/A.java  | true
        **/src/test/**    | src/test              | true
        .github/**        | .github/workflows/ci  | true
        src/**/*.sql      | src/init.sql          | true
        src/*.sql         | src/deep/init.sql     | false
        *.{yml,yaml}      | ci/größe.yaml         | true
        **                | any/thing             | true
        """)
    void aPatternCoversWhatItWouldInGitignore(String pattern, String path, boolean covered) {
        assertThat(PathPattern.parse(pattern).covers(path)).isEqualTo(covered);
    }

    @Test
    void aLineBreakInAFoldersNameHidesNoFile() {
        assertThat(PathPattern.parse("*.lock").covers("a\nb/yarn.lock")).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "/", "!keep", "../other", "a/./b", "src\\test", "a//b", "[a", "{a"})
    void whatCouldMatchNothingIsRefused(String pattern) {
        assertThatThrownBy(() -> PathPattern.parse(pattern)).hasMessageContaining("is not a pattern");
    }
}
