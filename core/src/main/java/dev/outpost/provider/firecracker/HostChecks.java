package dev.outpost.provider.firecracker;

import dev.outpost.io.Program;
import dev.outpost.provider.Diagnosis;
import dev.outpost.provider.Host;
import dev.outpost.result.OutpostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** What {@code doctor} asks of a Firecracker host. */
record HostChecks(Host host, VmOptions options) {
    List<Diagnosis> all() {
        List<Supplier<Diagnosis>> checks = new ArrayList<>(List.of(HostChecks::kvm, this::binary));
        VmOptions.FILES.stream()
                .filter(key -> !key.equals("initrd") || options.get(key).isPresent())
                .forEach(key -> checks.add(() ->
                        key.equals("ssh-key") ? key() : Diagnosis.ok("The " + key + " is " + options.file(key) + ".")));
        checks.add(this::taps);
        return checks.stream().map(HostChecks::attempt).toList();
    }

    private static Diagnosis attempt(Supplier<Diagnosis> check) {
        try {
            return check.get();
        } catch (OutpostException e) {
            return Diagnosis.failed(e);
        }
    }

    private static Diagnosis kvm() {
        Path device = Path.of("/dev/kvm");
        return Files.isReadable(device) && Files.isWritable(device)
                ? Diagnosis.ok("You may use /dev/kvm.")
                : Diagnosis.failed(
                        Files.exists(device) ? "You may not use /dev/kvm." : "This machine has no /dev/kvm.",
                        "Firecracker needs Linux with hardware virtualisation, and a user in the group kvm.");
    }

    private Diagnosis binary() {
        options.get("jailer").ifPresent(name -> options.program(host, "jailer"));
        Program.Exit exit = ask(options.program(host, "binary").toString(), "--version");
        return exit.ok()
                ? Diagnosis.ok(exit.text().lines().findFirst().orElse("Firecracker runs."))
                : Diagnosis.failed("Firecracker does not run: " + exit.error(), "Check the 'binary' setting.");
    }

    private Diagnosis key() {
        Path key = options.file("ssh-key");
        Program.Exit exit = ask("ssh-keygen", "-y", "-P", "", "-f", key.toString());
        return exit.ok()
                ? Diagnosis.ok("SSH can use the key " + key + ".")
                : Diagnosis.failed(
                        "SSH cannot use the key " + key + ".",
                        "Give a private key without a passphrase, that only you can read.");
    }

    private Diagnosis taps() {
        List<Tap> missing =
                options.taps().stream().filter(tap -> !tap.isReady()).toList();
        return missing.isEmpty()
                ? Diagnosis.ok("TAP devices in the pool: " + options.taps().size() + ".")
                : Diagnosis.failed(
                        "These TAP devices are missing, or lack their address: " + missing + ".",
                        "Make them, as root: scripts/firecracker-guest.sh taps "
                                + options.taps().size());
    }

    private Program.Exit ask(String... argv) {
        return new Program(host.environment(), List.of(argv))
                .limit(Duration.ofSeconds(30))
                .run();
    }
}
