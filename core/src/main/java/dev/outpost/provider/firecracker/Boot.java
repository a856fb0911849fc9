package dev.outpost.provider.firecracker;

import dev.outpost.io.FileTrees;
import dev.outpost.io.HostFailures;
import dev.outpost.io.Program;
import dev.outpost.io.Scripts;
import dev.outpost.io.Threads;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Starts a VM on its disk, and waits until it answers. */
final class Boot {
    private static final String SUPERVISE = Scripts.load(Boot.class, "supervise.sh");
    private static final Duration LIMIT = Duration.ofMinutes(3);

    private final Host host;
    private final VmOptions options;
    private final Vm vm;
    private final Ssh ssh;

    Boot(Host host, VmOptions options, Vm vm) {
        this.host = host;
        this.options = options;
        this.vm = vm;
        ssh = new Ssh(host, vm);
    }

    /** Gives a new VM its own copy of the base image, which shares blocks where the file system can. */
    void makeDisk(boolean cutOff) {
        FileTrees.createPrivate(vm.directory());
        if (cutOff) {
            FileTrees.write(vm.file("cut-off"), "");
        }
        Program.Exit copy = new Program(
                        host.environment(),
                        List.of(
                                "cp",
                                "--reflink=auto",
                                "--sparse=always",
                                "--no-preserve=mode",
                                "--",
                                options.file("rootfs").toString(),
                                vm.disk().toString()))
                .limit(Duration.ofMinutes(30))
                .run();
        if (!copy.ok()) {
            throw HostFailures.of("The VM's disk could not be made: " + copy.error(), null);
        }
    }

    /** The time spent waiting for a free TAP device counts against the lifetime. */
    Lease start(Duration lifetime) {
        Instant deadline = Instant.now().plus(lifetime);
        Process supervisor = vm.isCutOff()
                ? launch(ClosedNetwork.TAP, deadline)
                : TapPool.withFreeTap(host, options.taps(), deadline, tap -> launch(tap, deadline));
        try {
            return connect();
        } catch (OutpostException e) {
            vm.stop();
            supervisor
                    .onExit()
                    .completeOnTimeout(supervisor, 5, TimeUnit.SECONDS)
                    .join();
            throw e.code() != ErrorCode.SANDBOX_LOST
                    ? e
                    : new OutpostException(
                            ErrorCode.PROVIDER_UNAVAILABLE,
                            e.message() + " The end of its console:\n" + vm.console(),
                            e.advice().text());
        }
    }

    private Process launch(Tap tap, Instant deadline) {
        ssh.configure(options, tap);
        FileTrees.write(vm.file("tap"), tap.device());
        FileTrees.delete(vm.file("vmm.pid"));
        FileTrees.delete(vm.file("supervised"));
        FileTrees.write(vm.file("supervise.sh"), SUPERVISE);
        String seconds = Long.toString(
                Math.max(0, Duration.between(Instant.now(), deadline).toSeconds()) + 1);
        List<String> argv = new ArrayList<>(
                vm.isCutOff()
                        ? ClosedNetwork.creating(vm, options.get("jailer-user").map(ids -> ids.split(":", 2)[0]))
                        : List.of());
        argv.addAll(List.of("/bin/sh", "supervise.sh", seconds));
        argv.addAll(new Launch(host, options, vm).prepare(tap));
        try {
            // Firecracker would put a terminal on its input into raw mode.
            Process supervisor = new Program(host.environment(), argv)
                    .in(vm.directory())
                    .builder()
                    .redirectInput(new File("/dev/null"))
                    .redirectOutput(vm.file("supervise.log").toFile())
                    .redirectErrorStream(true)
                    .start();
            while (supervisor.isAlive() && vm.process().isEmpty()) {
                LockSupport.parkNanos(5_000_000);
            }
            if (vm.isCutOff() && Files.notExists(vm.file("supervised"))) {
                throw new OutpostException(
                        ErrorCode.PROVIDER_UNAVAILABLE,
                        "The network namespace for the VM's egress rule could not be made: "
                                + FileTrees.readIfPresent(vm.file("supervise.log"))
                                        .strip(),
                        "It needs iproute2, the use of /dev/net/tun, and a kernel that lets you make user namespaces.");
            }
            return supervisor;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits until a VM whose process exists runs a command. */
    Lease connect() {
        Instant limit = Instant.now().plus(LIMIT);
        String complaint = "";
        while (isRunning() && Instant.now().isBefore(limit)) {
            Program.Exit exit = ssh.greet();
            if (exit.ok()) {
                return new VmLease(ssh, exit.text().substring(exit.text().lastIndexOf('\n') + 1));
            }
            complaint = (ssh.complaint() + " " + exit.error()).strip();
            if (complaint.contains("Host key verification failed") || complaint.contains("Permission denied")) {
                throw new OutpostException(
                        ErrorCode.AUTHENTICATION_FAILED,
                        "SSH to the VM failed: " + complaint,
                        "Check that host-key, ssh-key and user belong to this root file system, and that only you can read the key.");
            }
            Threads.sleep(Duration.ofMillis(100));
        }
        throw new OutpostException(
                ErrorCode.SANDBOX_LOST,
                isRunning()
                        ? "The VM did not answer SSH within three minutes (" + complaint + ")."
                        : "The VM ended before it had booted.",
                "Check the kernel, the root file system and KVM with: outpost doctor");
    }

    /** A process has no command line for an instant while it turns into another program, as the jailer does. */
    private boolean isRunning() {
        if (vm.process().isEmpty()) {
            Threads.sleep(Duration.ofMillis(100));
        }
        return vm.process().isPresent();
    }
}
