package dev.outpost.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.provider.Host;
import dev.outpost.provider.Placement;
import dev.outpost.support.Scratch;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoCommandTest {
    @Test
    void onlyADemoThatAVmMustMountLeavesTheTemporaryFolder(@TempDir Path directory) {
        Scratch user = new Scratch(directory);
        user.environment().put("TMPDIR", "/var/folders/t");
        Host host = user.outpost().host();

        assertThat(DemoCommand.parent(host, Placement.MOUNTED, "Mac OS X")).isEqualTo(user.state());
        assertThat(DemoCommand.parent(host, Placement.REMOTE, "Mac OS X")).hasToString("/var/folders/t");
        assertThat(DemoCommand.parent(host, Placement.MOUNTED, "Linux")).hasToString("/var/folders/t");
    }
}
