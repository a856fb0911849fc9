package dev.outpost.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.support.Lab;
import dev.outpost.support.Scratch;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The class-data archive of the installed command line. Making one takes seconds. */
@Tag("engine")
class ClassArchiveIT {
    /** The start script leaves the making to a process that inherits this pipe, so the reader waits for it. */
    private static final String START = "{ \"$INSTALLED/bin/outpost\" --version 2>&1 9>&1 | cat; }";

    private static final String VERSION_LINE = "outpost " + Archive.VERSION;

    private Scratch scratch;

    @BeforeEach
    void install(@TempDir Path directory) {
        scratch = Archive.unpack(directory, "tools");
        scratch.environment().remove("CI");
        scratch.environment().put("CACHE", scratch.home() + "/.cache/outpost/classes");
    }

    @Test
    void severalFirstStartsMakeOneArchiveWhichIsUsedUntilAJarChanges() {
        assertThat(scratch.sh("for i in 1 2 3; do " + START + " 2>&1 & done; wait")
                        .lines())
                .containsExactly(VERSION_LINE, VERSION_LINE, VERSION_LINE);
        String first = folders();
        assertThat(first).hasLineCount(1);
        assertThat(usesAnArchive()).isTrue();
        assertThat(folders()).isEqualTo(first);

        // This is what a killed first start leaves.
        scratch.sh("mkdir -p \"$CACHE/new.1/scratch\"");
        scratch.sh("touch \"$INSTALLED\"/lib/outpost-hosted-*.jar");
        assertThat(usesAnArchive()).isTrue();
        assertThat(folders()).hasLineCount(1).isNotEqualTo(first);

        // The script watches only the newest jar. The JVM itself refuses the archive when another goes back in time.
        scratch.sh("touch -t 200001010000 \"$INSTALLED\"/lib/picocli-*.jar");
        assertThat(usesAnArchive()).isFalse();
        assertThat(scratch.sh(START + " 2>&1")).isEqualTo(VERSION_LINE);
    }

    @Test
    void theFirstStartDoesNotWaitForIt() {
        FileTrees.write(scratch.directory().resolve("jdk/bin/java"), """
   #!/bin/sh
   case $* in *ArchiveCache*) until [ -e '%1$s/go' ]; do sleep 0.05; done; exec rm '%1$s/go' ;; esac
   exec '%2$s/bin/java' "$@"
   """.formatted(
                        scratch.directory(), System.getProperty("java.home")));
        scratch.environment().put("JAVA_HOME", scratch.directory() + "/jdk");
        assertThat(scratch.sh("chmod +x ../jdk/bin/java; \"$INSTALLED/bin/outpost\" --version"))
                .isEqualTo(VERSION_LINE);
        scratch.sh("touch ../go; while [ -e ../go ]; do sleep 0.05; done");
    }

    @Tag("root")
    @Test
    void anotherUsersArchiveIsNeverUsed() {
        scratch.environment().put("OTHER", Lab.require("OUTPOST_TEST_USER"));
        assertThat(usesAnArchive()).isTrue();
        String first = folders();

        scratch.sh("chown -hR \"$OTHER\" \"$CACHE\"");

        assertThat(usesAnArchive()).isFalse();
        assertThat(folders()).isEqualTo(first);
    }

    @Test
    void aFailureIsRememberedForADayAndAnInterruptionIsNot() {
        // This JVM fails every rehearsal, with the status in a file, and counts them.
        FileTrees.write(scratch.directory().resolve("jdk/bin/java"), """
                #!/bin/sh
                case $* in *DumpLoadedClassList*) echo try >>'%1$s/tries'; exit "$(cat '%1$s/status')" ;; esac
                exec '%2$s/bin/java' "$@"
                """.formatted(
                        scratch.directory(), System.getProperty("java.home")));
        scratch.environment().put("JAVA_HOME", scratch.directory() + "/jdk");
        scratch.sh("chmod +x ../jdk/bin/java");

        scratch.sh("echo 130 >../status");
        assertThat(triesAfterAStart()).isEqualTo(1);
        scratch.sh("echo 1 >../status");
        assertThat(triesAfterAStart()).isEqualTo(2);
        assertThat(triesAfterAStart()).isEqualTo(2);
        scratch.sh("touch -t 200001010000 \"$CACHE\"/entry.*");
        assertThat(triesAfterAStart()).isEqualTo(3);
        assertThat(folders()).hasLineCount(1);
    }

    private long triesAfterAStart() {
        assertThat(scratch.sh(START + " 2>&1")).isEqualTo(VERSION_LINE);
        return scratch.sh("cat ../tries").lines().count();
    }

    private String folders() {
        return scratch.sh("ls -d \"$CACHE\"/*/");
    }

    private boolean usesAnArchive() {
        return scratch.sh(START + "; export OUTPOST_JAVA_OPTS=-Xlog:class+load; " + START + " | grep 'cli.Main source'")
                .contains("shared objects file");
    }
}
