package dev.outpost.dist.released;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.support.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportsTest {
    /** Each Java snippet of the released manual is part of one of these examples. */
    @Test
    void theReleasedExamplesAndTheseTestsCompileAgainstTheExportedPackagesAlone(@TempDir Path directory)
            throws IOException {
        Path tests = Lab.root().resolve("dist/src/test/java/dev/outpost/dist/released");

        assertThat(Sources.compile(directory, Sources.EXAMPLES, tests)).isEmpty();
        assertThat(directory.resolve("com/example/box/BoxTest.class")).exists();
    }

    @Test
    void anInternalPackageDoesNotCompile(@TempDir Path directory) throws IOException {
        Files.writeString(directory.resolve("Intruder.java"), "import dev.outpost.store.*; class Intruder {}");

        assertThat(Sources.compile(directory, directory))
                .extracting(error -> error.getCode())
                .containsExactly("compiler.err.package.not.visible");
    }
}
