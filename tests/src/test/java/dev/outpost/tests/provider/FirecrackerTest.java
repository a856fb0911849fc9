package dev.outpost.tests.provider;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Threads;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Diagnosis;
import dev.outpost.result.Commit;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Run;
import dev.outpost.run.Sandbox;
import dev.outpost.support.Await;
import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import dev.outpost.support.Scratch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Only root may open the lab's TUN device, or run the jailer. */
@org.junit.jupiter.api.parallel.ResourceLock(Vms.DEVICES)
@Tag("engine")
@Tag("root")
class FirecrackerTest {
    private Scratch user;
    private Map<String, Object> settings;

    @BeforeEach
    void makeUser(@TempDir Path directory) {
        settings = Vms.settings();
        user = new Scratch(directory);
        FileTrees.copy(
                Vms.settingsFile(),
                FileTrees.createPrivate(user.home().resolve(".config/outpost")).resolve("config.toml"));
    }

    @AfterEach
    void noVmIsLeft() {
        if (user != null) {
            assertThat(FileTrees.list(user.state().resolve("providers/firecracker/vms")))
                    .isEmpty();
            List<String> names = user.outpost().runs().list().stream()
                    .map(run -> "outpost-" + run.id())
                    .toList();
            Await.until(
                    "no process names a VM",
                    () -> ProcessHandle.allProcesses()
                            .noneMatch(process -> names.stream()
                                    .anyMatch(process.info().commandLine().orElse("")::contains)));
        }
    }

    private Job.Builder job(String script) {
        return Job.builder()
                .repository(user.repository())
                .sandboxProvider(LabContract.create("firecracker", settings))
                .agent(ShellCommand.of(script))
                .brief(Brief.none());
    }

    private OutpostException failure(Job.Builder job) {
        return catchThrowableOfType(OutpostException.class, () -> user.outpost().dispatch(job.build()));
    }

    @Test
    void twoVmsRunAtOnceOnPrivateDisksAndAThirdWaitsForADevice() {
        settings.put("taps", ((List<?>) settings.get("taps")).subList(0, 2));
        String stamp = "stat -c '%s %y' " + settings.get("rootfs");
        String base = user.sh(stamp);
        SandboxOptions options = job("true").build().options();
        CompletableFuture<Sandbox> opening =
                Threads.call("open", () -> user.outpost().open(options));
        Run third;
        try (Sandbox one = user.outpost().open(options);
                Sandbox two = opening.join()) {
            assertThat(one.exec("touch ~/mine").status()).isZero();
            assertThat(two.exec("test -e ~/mine").status()).isOne();
            assertThat(failure(job("true").timeout(Duration.ofSeconds(3))).code())
                    .isEqualTo(ErrorCode.TIMED_OUT);
            third = user.outpost()
                    .start(job("uname -r > kernel; git add kernel; git commit -qm Kernel")
                            .build());
        }

        assertThat(third.await().integratedInto()).contains("main");
        assertThat(user.sh("cat kernel")).isNotEqualTo(user.sh("uname -r"));
        assertThat(user.sh(stamp)).isEqualTo(base);
    }

    @Test
    void aVmWhoseOwnerWasKilledIsFoundRecoveredAndStopped() {
        try (Cli.Started owner = new Cli(user)
                .start(
                        "run",
                        "--sandbox=firecracker",
                        "--command=git commit -q --allow-empty -m Kept; echo ready$((1+1)); sleep 600")) {
            owner.awaitErr("ready2");
            owner.signal("KILL");
            owner.await();
        }

        Result run = user.outpost()
                .runs()
                .recover(user.outpost().runs().needingRecovery().get(0).id());

        assertThat(run.commits()).extracting(Commit::subject).containsExactly("Kept");
    }

    @Test
    void aFailedBootShowsTheEndOfTheConsole() {
        FileTrees.write(user.directory().resolve("empty.ext4"), "\0".repeat(1 << 20));
        settings.put("rootfs", user.directory().resolve("empty.ext4").toString());

        OutpostException failure = failure(job("true"));

        assertThat(failure.code()).isEqualTo(ErrorCode.PROVIDER_UNAVAILABLE);
        assertThat(failure.message()).contains("The end of its console", "Kernel panic");
    }

    @Test
    void aJailedGuestBootsAndIsRefusedIfItsHostKeyIsAnother() {
        user.sh("ssh-keygen -q -t ed25519 -N '' -f ../other");
        settings.put("host-key", user.directory().resolve("other.pub").toString());
        settings.put("jailer", Lab.require("OUTPOST_TEST_JAILER"));
        String owner = Lab.require("OUTPOST_TEST_USER");
        settings.put("jailer-user", user.sh("echo $(id -u " + owner + "):$(id -g " + owner + ")"));

        assertThat(failure(job("true")).message()).contains("Host key verification failed");
    }

    @Test
    void doctorNamesEachThingThatIsMissing() {
        assertThat(problems()).isEmpty();

        settings.put("kernel", "/no/vmlinux");
        settings.put("ssh-key", settings.get("host-key"));
        settings.put("taps", List.of("absent0:10.9.9.1:10.9.9.2"));

        assertThat(problems()).hasSize(3).asString().contains("/no/vmlinux", "cannot use the key", "absent0");
    }

    /** Whether this machine has KVM is not the test's to decide. */
    private List<String> problems() {
        return LabContract.create("firecracker", settings)
                .diagnose(user.outpost().host())
                .stream()
                .filter(finding -> finding.level() == Diagnosis.Level.FAILED)
                .map(Diagnosis::message)
                .filter(message -> !message.contains("/dev/kvm"))
                .toList();
    }
}
