package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.result.ErrorCode;
import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What engines do on other people's machines. Except for Podman, a wrapper around the lab's Docker stands in for them. */
@Tag("engine")
class OtherEnginesTest extends Scenario {
    @Test
    void dockerDesktopGetsNoRunInPlaceSinceItLosesNestedMounts() {
        Tripwire.before(
                user, "docker", "info*", "echo '[name=seccomp] Docker Desktop 6.6.0-microsoft-standard-WSL2'; exit");

        assertThat(failure(ErrorCode.UNSUPPORTED, inPlace(Engine.DOCKER, COMMIT))
                        .message())
                .contains("Docker Desktop");
        assertThat(run(current(Engine.DOCKER, COMMIT)).commits()).hasSize(1);
    }

    @Test
    void noAgentStartsWhereTheMountOverTheRealGitDirectoryIsMissing() {
        Tripwire.before(user, "docker", "run*", """
        for word; do
          shift
          case $word in *'workspace/.git"') word='type=tmpfs,target=/unused' ;; esac
          set -- "$@" "$word"
        done""");

        assertThat(failure(ErrorCode.UNSUPPORTED, inPlace(Engine.DOCKER, "touch .git/hooks/planted"))
                        .message())
                .contains("lost the mount");
        assertThat(user.repository().resolve(".git/hooks/planted")).doesNotExist();
    }

    @Test
    void gitWorksWhenTheMountSeemsToChangeItsOwner() {
        assertThat(run(job(Engine.DOCKER, "export GIT_TEST_ASSUME_DIFFERENT_OWNER=1; " + COMMIT))
                        .commits())
                .hasSize(1);
    }

    @Test
    void theSnapThatStartsNoContainerIsNamed() {
        Tripwire.before(user, "docker", "exec*|logs*", """
        [ "$1" = exec ] || { echo 'exec /sbin/docker-init: operation not permitted' >&2; exit; }
        docker kill "$5" >/dev/null 2>&1; exit 1""");

        assertThat(failure(ErrorCode.PROVIDER_UNAVAILABLE, job(Engine.DOCKER, COMMIT))
                        .message())
                .contains("snap", "no-new-privileges");
    }

    @Test
    void aDockerThatIsPodmanIsNamed() {
        Tripwire.before(user, "docker", "*", "exec podman \"$@\"");

        assertThat(failure(ErrorCode.PROVIDER_UNAVAILABLE, job(Engine.DOCKER, COMMIT))
                        .advice()
                        .forCommandLine())
                .contains("--sandbox podman");
    }

    @Test
    void aLimitThatTheEngineWouldIgnoreIsRefused() {
        Tripwire.before(
                user,
                "docker",
                "run*",
                "echo 'Resource limits are not supported and ignored on cgroups V1 rootless systems' >&2");

        assertThat(outpost(Engine.DOCKER, "--memory=256m", "--command=true")
                        .expect(2)
                        .err())
                .contains("would ignore your limit on memory");
        outpost(Engine.DOCKER, "--command=true").expect(0);
    }

    @ParameterizedTest
    @EnumSource(names = {"DOCKER", "PODMAN"})
    void sharedMemoryHasRoomForABrowser(Engine engine) {
        assertThat(run(job(engine, "head -c 80000000 /dev/zero >/dev/shm/big; echo fits"))
                        .text())
                .isEqualTo("fits");
    }

    @Test
    void doctorNamesTheBuildOfTheRepositorysImageAndStartsAContainerBeforeItSaysReady() {
        Cli cli = new Cli(user);
        // The image is named after the folder, and other tests have one for "repo".
        user.sh("git clone -q . ../unbuilt");
        cli.run("init", "--repo=../unbuilt").expect(0);
        assertThat(cli.run("doctor", "--repo=../unbuilt", "--command=true")
                        .expect(3)
                        .out())
                .contains("outpost image build")
                .doesNotContain("docker pull");
        assertThat(cli.run("doctor", "--command=true", "--image", Lab.image())
                        .expect(0)
                        .out())
                .contains("Ready to run.");

        Tripwire.before(user, "docker", "run*", "echo 'OCI runtime create failed' >&2; exit 125");

        assertThat(cli.run("doctor", "--command=true", "--image", Lab.image())
                        .expect(3)
                        .out())
                .contains("OCI runtime create failed");
    }
}
