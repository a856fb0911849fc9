package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Lock;
import dev.outpost.job.Job;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.support.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Fills the lab's small disk, a real file system. */
@Execution(ExecutionMode.SAME_THREAD)
@Tag("engine")
class FullDiskTest extends Scenario {
    private static final String BIG = "head -c 5000000 /dev/urandom > big; git add big; git commit -qm Big";

    private Path disk;
    private Lock turn;

    @BeforeEach
    void leaveThreeMegabytesFree() throws IOException {
        Path shared = Path.of(Lab.require("OUTPOST_TEST_SMALL_DISK"));
        // Other builds may use the lab at the same time.
        turn = Lock.acquire(shared.resolve("lock"));
        disk = shared.resolve("test");
        FileTrees.delete(disk);
        Files.createSymbolicLink(user.directory().resolve("disk"), Files.createDirectory(disk));
        long ballast = Files.getFileStore(disk).getUsableSpace() - (3 << 20);
        user.sh("head -c " + ballast + " /dev/zero > ../disk/ballast; git clone -q . ../disk/repo");
    }

    @AfterEach
    void giveTheDiskUp() {
        // The check for what is left comes next, and must not read the state of the disk's next user.
        user.environment().put("OUTPOST_HOME", user.state().toString());
        if (turn != null) {
            turn.close();
        }
    }

    private String failsClearly(Job.Builder job) {
        OutpostException failure = failure(ErrorCode.HOST_FAILED, job);
        assertThat(failure.remedy()).startsWith("The disk is full");
        user.sh("rm ../disk/ballast");
        return resultOf(failure).id();
    }

    @ParameterizedTest
    @EnumSource(names = {"DOCKER", "DOCKER_ISOLATED"})
    void workThatDoesNotFitTheRepositoryWaitsForRecovery(Engine where) {
        String id = failsClearly(job(where, BIG).repository(disk.resolve("repo")));
        assertThat(user.sh("cd ../disk/repo; git fsck; git status --porcelain; git count-objects -v | grep ^garbage"))
                .isEqualTo("garbage: 0");

        user.outpost().runs().recover(id);
        user.outpost().runs().land(id);
        assertThat(disk.resolve("repo/big")).hasSize(5_000_000);
    }

    @Test
    void aFullStateDirectoryLosesNothing() {
        user.environment().put("OUTPOST_HOME", disk.resolve("state").toString());
        String id =
                failsClearly(meanwhile(job(Engine.DOCKER_ISOLATED, COMMIT), "cat /dev/zero > ../disk/filler || true"));
        assertThat(kept(user.outpost().runs().recover(id), "new.txt")).isEqualTo("new");
        assertThat(user.sh("docker ps -aq --filter name=outpost-" + id)).isEmpty();
    }

    @Test
    void aCheckoutWithoutRoomIsLeftAsItWas() {
        String id = failsClearly(job(
                        Engine.DOCKER_ISOLATED,
                        "echo a > a; head -c 5000000 /dev/zero > big; git add .; git commit -qm Zeros")
                .repository(disk.resolve("repo")));
        assertThat(user.sh("cd ../disk/repo; ls; git status --porcelain")).isEqualTo("README.md");

        user.outpost().runs().land(id);
        assertThat(disk.resolve("repo/big")).hasSize(5_000_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "rm big"})
    void anAgentThatFailsOnTheHostsFullDiskIsNotBlamed(String cleanUp) {
        user.environment().put("OUTPOST_HOME", disk.resolve("state").toString());

        String id = failsClearly(job(Engine.DOCKER, COMMIT + "; cat /dev/zero > big || { " + cleanUp + "\n exit 1; }"));

        assertThat(kept(user.outpost().runs().recover(id), "new.txt")).isEqualTo("new");
    }
}
