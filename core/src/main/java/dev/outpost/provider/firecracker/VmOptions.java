package dev.outpost.provider.firecracker;

import dev.outpost.io.Program;
import dev.outpost.provider.Host;
import dev.outpost.provider.ProviderTable;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The settings of a VM, by their keys. They are also its locator's details, so that recovery can boot its disk again. */
record VmOptions(Map<String, String> values) {
    static final List<String> FILES = List.of("kernel", "initrd", "rootfs", "ssh-key", "host-key");
    private static final List<String> PATHS =
            Stream.concat(FILES.stream(), Stream.of("binary", "jailer")).toList();

    VmOptions {
        values = Map.copyOf(values);
    }

    Optional<String> get(String key) {
        return Optional.ofNullable(values.get(key));
    }

    /** Leaves what only a {@link Host} can resolve: a path that starts with {@code ~/}, and a program's bare name. */
    static ProviderTable withAbsolutePaths(ProviderTable table) {
        ProviderTable absolute = table;
        for (String key : PATHS) {
            Optional<String> path = table.text(key)
                    .filter(text -> !text.startsWith("~/") && (FILES.contains(key) || text.contains("/")));
            if (path.isPresent()) {
                absolute =
                        absolute.with(key, Path.of(path.get()).toAbsolutePath().toString());
            }
        }
        return absolute;
    }

    /** The table as a locator keeps it: with the home filled in, the devices in one text and the memory in MiB. */
    static VmOptions of(Host host, ProviderTable table) {
        Map<String, String> values = new HashMap<>();
        table.values().forEach((key, value) -> values.put(key, value.toString()));
        String home = host.variable("HOME").orElse("");
        for (String key : PATHS) {
            values.computeIfPresent(key, (name, path) -> path.startsWith("~/") ? home + path.substring(1) : path);
        }
        values.computeIfPresent(
                "taps",
                (name, list) -> String.join(
                        " ", table.texts(name).stream().map(String::strip).toList()));
        values.computeIfPresent("memory", (name, size) -> Integer.toString(mebibytes(size)));
        return new VmOptions(values);
    }

    private static int mebibytes(String size) {
        return Integer.parseInt(size.replaceAll("[^0-9]", ""))
                * (size.toLowerCase(Locale.ROOT).contains("g") ? 1024 : 1);
    }

    Path file(String key) {
        Path file = Path.of(get(key).orElseThrow(() -> missing(key)));
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw new OutpostException(
                    key.endsWith("key") ? ErrorCode.CREDENTIAL_MISSING : ErrorCode.IMAGE_MISSING,
                    "The Firecracker " + key + " " + file + " is not a file that can be read.",
                    "Check the path, or make one: scripts/firecracker-guest.sh image DIR");
        }
        return file;
    }

    Path program(Host host, String key) {
        String name = get(key).orElse("firecracker");
        return Program.find(host.environment(), name)
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.PROVIDER_UNAVAILABLE,
                        "There is no program " + name + ".",
                        "Install Firecracker, or set '" + key + "' in the [firecracker] table of your config.toml."));
    }

    List<Tap> taps() {
        return Stream.of(get("taps").orElseThrow(() -> missing("taps")).split(" "))
                .map(Tap::parse)
                .toList();
    }

    int number(String key, int otherwise) {
        return get(key).map(Integer::parseInt).orElse(otherwise);
    }

    private static OutpostException missing(String key) {
        return new OutpostException(
                ErrorCode.PROVIDER_UNAVAILABLE,
                "The Firecracker provider has no '" + key + "'.",
                "Set it in the [firecracker] table of your config.toml. scripts/firecracker-guest.sh makes what it needs.");
    }
}
