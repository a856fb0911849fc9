package dev.outpost.provider.firecracker;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Program;
import dev.outpost.io.Scripts;
import dev.outpost.io.TextFiles;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The user's {@code ssh}, with none of their settings. It runs in the VM's directory, which keeps its socket's path short. */
record Ssh(Host host, Vm vm) {
    void configure(VmOptions options, Tap tap) {
        String[] key = TextFiles.read(options.file("host-key"), "host key", 1 << 20)
                .strip()
                .split("\\s+");
        if (key.length < 2 || !key[0].matches("(ssh|ecdsa)-\\S+")) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    options.file("host-key") + " is not a public SSH key.",
                    "Give the guest's, such as host_key.pub.");
        }
        FileTrees.write(vm.file("known_hosts"), "vm " + key[0] + " " + key[1] + "\n");
        FileTrees.write(
                vm.file("ssh_config"),
                "HostName " + tap.guestAddress() + "\nUser "
                        + options.get("user").orElse("outpost") + "\n" + Scripts.load(Ssh.class, "ssh_config"));
        try {
            Files.deleteIfExists(vm.file("ssh.sock"));
            Files.deleteIfExists(vm.file("key"));
            Files.createSymbolicLink(vm.file("key"), options.file("ssh-key"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Program run(String script, String... flags) {
        List<String> argv = new ArrayList<>(vm.isCutOff() ? ClosedNetwork.joining(vm) : List.of());
        argv.addAll(List.of("ssh", "-F", "ssh_config"));
        argv.addAll(List.of(flags));
        argv.addAll(List.of("vm", "exec sh -c " + Scripts.quote(script)));
        return new Program(host.environment(), argv).in(vm.directory());
    }

    /** Opens the shared connection unless it is open, makes Outpost's directory, and prints the home. */
    Program.Exit greet() {
        return run(
                        "mkdir -p outpost && chmod 700 outpost && pwd",
                        "-o",
                        "ControlMaster=auto",
                        "-o",
                        "ControlPersist=yes",
                        "-E",
                        "ssh.log")
                .limit(Duration.ofMinutes(2))
                .run();
    }

    /** The last line that SSH logged during {@link #greet}. */
    String complaint() {
        String log =
                FileTrees.readIfPresent(vm.file("ssh.log")).replace("\r", "").strip();
        FileTrees.delete(vm.file("ssh.log"));
        return log.substring(log.lastIndexOf('\n') + 1);
    }
}
