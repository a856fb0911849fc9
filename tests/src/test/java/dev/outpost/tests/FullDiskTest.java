package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.job.Job;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.support.Lab;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Uses a real file system of a few megabytes, which needs the lab's privileges. */
@Tag("engine")
class FullDiskTest extends Scenario {
    private static final String BIG = "head -c 5000000 /dev/urandom > big; git add big; git commit -qm Big";

    private Path disk;

    @BeforeEach
    void mountSmallDisk() {
        Lab.image();
        disk = user.directory().resolve("disk");
        user.sh("mkdir ../disk; mount -t tmpfs -o size=3m tmpfs ../disk; git clone -q . ../disk/repo");
    }

    @AfterEach
    void unmount() {
        if (disk != null) {
            user.sh("umount -l ../disk");
        }
    }

    private String failsClearly(Job.Builder job) {
        OutpostException failure = failure(ErrorCode.HOST_FAILED, job);
        assertThat(failure.remedy()).startsWith("The disk is full");
        user.sh("mount -o remount,size=64m ../disk");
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
}
