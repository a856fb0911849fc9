package dev.outpost.provider.firecracker;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The network of a VM under an egress rule. The VM runs in a namespace of its own on the host, with a TAP device that leads nowhere.
 * Only the host's SSH client joins it, so even the guest's root finds no way out. It ends with the VM.
 */
final class ClosedNetwork {
    static final Tap TAP = new Tap("closed", "172.29.255.1", "172.29.255.2");

    /** With forwarding, a connection to any other address fails at once instead of waiting. */
    private static final String SET_UP =
            "PATH=$PATH:/usr/sbin:/sbin; ip tuntap add dev $1 mode tap $3 && ip address add $2/30 dev $1 && ip link set $1 up && echo 1 >/proc/sys/net/ipv4/ip_forward && shift 3 && exec \"$@\"";

    private ClosedNetwork() {}

    /** What comes before the command that runs the VM. The user is the jailer's, who must be able to open the device. */
    static List<String> creating(Vm vm, Optional<String> user) {
        List<String> words = new ArrayList<>(List.of("unshare", "--net"));
        if (!isRoots(vm)) {
            words.add("--map-root-user");
        }
        words.addAll(List.of(
                "/bin/sh",
                "-c",
                SET_UP,
                "outpost",
                TAP.device(),
                TAP.hostAddress(),
                user.map(id -> "user " + id).orElse("")));
        return words;
    }

    /** What comes before a command that must reach the VM. It fails if the VM has ended. */
    static List<String> joining(Vm vm) {
        List<String> words = new ArrayList<>(List.of(
                "nsenter",
                "--net",
                "--target",
                vm.process().map(process -> Long.toString(process.pid())).orElse("none")));
        if (!isRoots(vm)) {
            words.addAll(List.of("--user", "--preserve-credentials"));
        }
        return words;
    }

    private static boolean isRoots(Vm vm) {
        try {
            return Files.getAttribute(vm.directory(), "unix:uid").equals(0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
