package dev.outpost.provider.firecracker;

import static java.util.Objects.requireNonNull;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Writes Firecracker's configuration, and the command line that starts it, in a jail if one is asked for. */
final class Launch {
    private static final String CONFIG = "vm.json";

    private final Host host;
    private final VmOptions options;
    private final Vm vm;

    Launch(Host host, VmOptions options, Vm vm) {
        this.host = host;
        this.options = options;
        this.vm = vm;
    }

    List<String> prepare(Tap tap) {
        Path binary = options.program(host, "binary");
        if (options.get("jailer").isEmpty()) {
            FileTrees.write(vm.file(CONFIG), config(tap, file -> file.toString()));
            return List.of(
                    binary.toString(),
                    "--id",
                    vm.name(),
                    "--no-api",
                    "--config-file",
                    vm.file(CONFIG).toString());
        }
        String[] owner = options.get("jailer-user").orElseThrow().split(":");
        try {
            binary = binary.toRealPath();
            Path root = vm.file("jail")
                    .resolve(binary.getFileName())
                    .resolve(vm.name())
                    .resolve("root");
            FileTrees.delete(vm.file("jail"));
            Files.createDirectories(root);
            Map<Path, String> inside = new HashMap<>();
            Files.createLink(root.resolve("disk"), vm.disk());
            inside.put(vm.disk(), "/disk");
            for (String key : List.of("kernel", "initrd")) {
                if (options.get(key).isPresent()) {
                    Files.copy(options.file(key), root.resolve(key));
                    inside.put(options.file(key), "/" + key);
                }
            }
            FileTrees.write(root.resolve(CONFIG), config(tap, file -> requireNonNull(inside.get(file))));
            for (Path file : FileTrees.list(root)) {
                Files.setAttribute(file, "unix:uid", Integer.parseInt(owner[0]));
            }
        } catch (IOException e) {
            throw new OutpostException(
                    ErrorCode.PROVIDER_UNAVAILABLE,
                    "The VM's jail could not be made (" + e.getMessage() + ").",
                    "The jailer needs root.",
                    e);
        }
        return List.of(
                options.program(host, "jailer").toString(),
                "--id",
                vm.name(),
                "--exec-file",
                binary.toString(),
                "--uid",
                owner[0],
                "--gid",
                owner[1],
                "--chroot-base-dir",
                vm.file("jail").toString(),
                "--",
                "--no-api",
                "--config-file",
                "/" + CONFIG);
    }

    private String config(Tap tap, Function<Path, String> seenAs) {
        boolean initrd = options.get("initrd").isPresent();
        ObjectNode config = Json.object();
        ObjectNode boot = config.putObject("boot-source")
                .put("kernel_image_path", seenAs.apply(options.file("kernel")))
                .put(
                        "boot_args",
                        ("console=ttyS0 reboot=k panic=1 root=/dev/vda rw ip=" + tap.guestAddress() + "::"
                                        + tap.hostAddress() + ":255.255.255.252::eth0:off "
                                        + options.get("boot-args").orElse(""))
                                .strip());
        if (initrd) {
            boot.put("initrd_path", seenAs.apply(options.file("initrd")));
        }
        config.putArray("drives")
                .addObject()
                .put("drive_id", "root")
                .put("path_on_host", seenAs.apply(vm.disk()))
                .put("is_root_device", !initrd)
                .put("is_read_only", false)
                .put("cache_type", "Writeback");
        config.putObject("machine-config")
                .put("vcpu_count", options.number("cpus", 1))
                .put("mem_size_mib", options.number("memory", 2048));
        // Every VM on a device gets the same MAC address, since the host's ARP cache still holds the previous VM's.
        String mac = Stream.of(tap.guestAddress().split("\\."))
                .map(octet -> HexFormat.of().toHexDigits((byte) Integer.parseInt(octet)))
                .collect(Collectors.joining(":", "06:00:", ""));
        config.putArray("network-interfaces")
                .addObject()
                .put("iface_id", "eth0")
                .put("host_dev_name", tap.device())
                .put("guest_mac", mac);
        config.putObject("entropy");
        return config.toString();
    }
}
