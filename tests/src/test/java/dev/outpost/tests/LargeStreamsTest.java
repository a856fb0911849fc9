package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.result.Result;
import dev.outpost.support.Cli;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@Tag("full")
class LargeStreamsTest extends Scenario {
    @Test
    void aGigabyteOfOutputWithAHugeLineFitsASmallHeap() {
        String flood = "head -c 50000000 /dev/zero | tr '\\0' x; echo; line=$(printf 'é%.0s' $(seq 2000)); "
                + "yes \"$line\" | head -n 250000; echo last; " + COMMIT;
        JsonNode run = new Cli(user)
                .jvm("-Xmx128m")
                .run("run", "--sandbox", "local", "--json", "--command", flood)
                .expect(0)
                .json();

        assertThat(run.path("text").asString()).endsWith("éé\nlast");
        assertThat(run.path("commits")).hasSize(1);
        assertThat(user.state()
                        .resolve("runs/" + run.path("id").asString() + "/events.jsonl")
                        .toFile()
                        .length())
                .isLessThan(40L << 20);
    }

    @Test
    void aLargeBinaryReturnsFromAMountedSandboxWithTheSameTree() {
        Result result = run(
                job(
                        Where.MOUNTED,
                        "head -c 200000000 /dev/urandom > big; git -c core.compression=0 add big; git commit -qm Big; git rev-parse HEAD^{tree}"));
        assertThat(user.sh("git rev-parse HEAD^{tree}; wc -c < big")).isEqualTo(result.text() + "\n200000000");
    }

    @Test
    void aCommitOf500MegabytesReturnsFromARemoteSandboxWithinASmallHeap() {
        String commit =
                "head -c 500000000 /dev/urandom > big; git -c core.compression=0 add big; git commit -qm Big; git rev-parse HEAD";
        JsonNode run = new Cli(user)
                .jvm("-Xmx128m")
                .run(Stream.concat(Stream.of("run", "--json", "--command", commit), Where.ISOLATED.flags().stream())
                        .toArray(String[]::new))
                .expect(0)
                .json();

        assertThat(user.sh("git rev-parse HEAD; wc -c < big"))
                .isEqualTo(run.path("text").asString() + "\n500000000");
    }
}
