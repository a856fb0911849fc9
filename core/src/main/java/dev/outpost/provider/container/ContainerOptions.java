package dev.outpost.provider.container;

import dev.outpost.io.Links;
import dev.outpost.provider.Mount;
import dev.outpost.provider.ProviderTable;
import dev.outpost.provider.SelinuxMode;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A container's settings with their defaults. Mounts are kept outside the table, since not every path can be written there. */
record ContainerOptions(ProviderTable table, List<Mount> mounts) {
    /** Built by {@code outpost image build}. Never pulled: anyone could publish an image of this name. */
    static final String DEFAULT_IMAGE = "outpost-agent:latest";

    static final int DEFAULT_PIDS_LIMIT = 8192;
    static final String MOUNT = "(/.*):(/.*?)(:ro|:rw)?";

    static ContainerOptions of(ProviderTable table) {
        ContainerOptions options = new ContainerOptions(table.without("mounts"), List.of());
        for (String mount : table.texts("mounts")) {
            options = options.withMount(parseMount(mount).orElseThrow());
        }
        return options;
    }

    String image() {
        return table.text("image").orElse(DEFAULT_IMAGE);
    }

    Optional<Double> cpus() {
        return table.number("cpus");
    }

    Optional<String> memory() {
        return table.text("memory").map(memory -> memory.toLowerCase(Locale.ROOT));
    }

    int pidsLimit() {
        return table.integer("pids-limit").orElse(DEFAULT_PIDS_LIMIT);
    }

    List<String> networks() {
        return table.texts("networks").stream().distinct().toList();
    }

    Optional<String> runtime() {
        return table.text("runtime");
    }

    Optional<String> user() {
        return table.text("user");
    }

    SelinuxMode selinux() {
        return SelinuxMode.valueOf(table.text("selinux").orElse("disable").toUpperCase(Locale.ROOT));
    }

    boolean isolated() {
        return table.flag("isolated").orElse(false);
    }

    ContainerOptions with(String key, Object value) {
        return new ContainerOptions(table.with(key, value), mounts);
    }

    ContainerOptions withMount(Mount mount) {
        Links.refuseInCheckout(mount.source());
        return new ContainerOptions(
                table, Stream.concat(mounts.stream(), Stream.of(mount)).toList());
    }

    ContainerOptions withNetwork(String network) {
        return new ContainerOptions(table.adding("networks", network), mounts);
    }

    /** For a sandbox with an egress rule. The engine can only take the whole network away. */
    ContainerOptions withoutNetwork() {
        if (!Set.of("none").containsAll(networks())) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "An egress rule does not go with the networks setting, which would give the sandbox a way around it.",
                    "Remove the setting, and name what it must reach: ‹--allow HOST[:PORT]›");
        }
        return withNetwork("none");
    }

    /** With this network first, and in place of "none". */
    ContainerOptions onOwnNetwork(String name) {
        if (networks().contains("host")) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "A sandbox on the host's network cannot have services.",
                    "Remove the networks setting.");
        }
        return with(
                "networks",
                Stream.concat(Stream.of(name), networks().stream().filter(network -> !network.equals("none")))
                        .toList());
    }

    /** The locator's details. With them, a provider that has no settings can make a container for the same files. */
    Map<String, String> details() {
        Map<String, String> details = new HashMap<>();
        details.put("image", image());
        details.put("selinux", selinux().name().toLowerCase(Locale.ROOT));
        details.put("isolated", Boolean.toString(isolated()));
        user().ifPresent(user -> details.put("user", user));
        runtime().ifPresent(runtime -> details.put("runtime", runtime));
        if (!networks().isEmpty()) {
            details.put("networks", String.join(" ", networks()));
        }
        return details;
    }

    /** These options, overridden by a locator's {@link #details}. */
    ContainerOptions withDetails(Map<String, String> details) {
        ContainerOptions options = this;
        for (Map.Entry<String, String> detail : details.entrySet()) {
            String key = detail.getKey();
            String value = detail.getValue();
            options = switch (key) {
                case "image", "selinux", "user", "runtime" -> options.with(key, value);
                case "isolated" -> options.with(key, Boolean.parseBoolean(value));
                case "networks" -> options.with(key, List.of(value.split(" ")));
                default -> options;
            };
        }
        return options;
    }

    /** Empty if a mount's text would be read back as another mount. */
    Optional<Map<String, Object>> settings() {
        ProviderTable all = table;
        for (Mount mount : mounts) {
            String mode = mount.isReadOnly() ? ":ro" : mount.target().matches(".*:r[ow]") ? ":rw" : "";
            String text = mount.source() + ":" + mount.target() + mode;
            if (!parseMount(text).map(Mount::target).equals(Optional.of(mount.target()))) {
                return Optional.empty();
            }
            all = all.adding("mounts", text);
        }
        return Optional.of(all.values());
    }

    private static Optional<Mount> parseMount(String text) {
        Matcher parts = Pattern.compile(MOUNT).matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        Path source = Path.of(parts.group(1));
        return Optional.of(
                ":ro".equals(parts.group(3))
                        ? Mount.readOnly(source, parts.group(2))
                        : Mount.writable(source, parts.group(2)));
    }
}
