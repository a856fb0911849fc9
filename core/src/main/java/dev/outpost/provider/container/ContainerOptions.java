package dev.outpost.provider.container;

import dev.outpost.io.Links;
import dev.outpost.provider.Destination;
import dev.outpost.provider.Mount;
import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.RepositoryMode;
import dev.outpost.provider.SelinuxMode;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The options of both engines' builders, each checked as it is set. A provider keeps a copy of its own. */
public final class ContainerOptions {
    /** Built by {@code outpost image build}. Never pulled: anyone could publish an image of this name. */
    public static final String DEFAULT_IMAGE = "outpost-agent:latest";

    String image = DEFAULT_IMAGE;

    @Nullable
    Double cpus;

    @Nullable
    String memory;

    int pidsLimit = 8192;
    final List<Mount> mounts = new ArrayList<>();
    final Set<String> networks = new LinkedHashSet<>();

    @Nullable
    String user;

    SelinuxMode selinux = SelinuxMode.DISABLE;
    RepositoryMode mode = RepositoryMode.MOUNTED;

    public void read(ProviderSettings settings) {
        settings.text("image").ifPresent(this::image);
        settings.number("cpus").ifPresent(this::cpus);
        settings.text("memory").ifPresent(this::memory);
        settings.integer("pids-limit").ifPresent(this::pidsLimit);
        settings.texts("mounts").forEach(text -> mount(parseMount(text)));
        settings.texts("networks").forEach(this::network);
        settings.text("user").ifPresent(this::user);
        settings.text("selinux").ifPresent(this::selinux);
        settings.flag("isolated").ifPresent(this::isolated);
    }

    public void image(String image) {
        check(image.matches("\\w[\\w.:/@\\[\\]-]*"), image, "an image's name", "Write it like node:24.");
        this.image = image;
    }

    public void cpus(double cpus) {
        check(cpus >= 0.01 && Double.isFinite(cpus), cpus, "a number of CPUs", "Give 0.01 or more.");
        this.cpus = cpus;
    }

    public void memory(String memory) {
        check(memory.matches("(?i)[1-9]\\d*(\\.\\d+)?[mg]b?"), memory, "an amount of memory", "Write 512m or 4g.");
        this.memory = memory.toLowerCase(Locale.ROOT);
    }

    public void pidsLimit(int limit) {
        check(limit >= 32, limit, "a usable process limit", "Give 32 or more. Threads count too.");
        pidsLimit = limit;
    }

    public void mount(Mount mount) {
        Links.refuseInCheckout(mount.source());
        mounts.add(mount);
    }

    public void network(String network) {
        check(network.matches("\\w\\S*"), network, "a network's name", "Name a network of the engine, or none.");
        networks.add(network);
    }

    /** For a sandbox with an egress rule. The engine can only take the whole network away. */
    void cutOff(List<Destination> allowed) {
        if (!allowed.isEmpty()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "A container's engine cannot enforce a list of destinations.",
                    "Give the list as a job's egress rule, which Outpost enforces.");
        }
        if (!Set.of("none").containsAll(networks)) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "An egress rule does not go with the networks setting, which would give the sandbox a way around it.",
                    "Remove the setting, and name what it must reach: --allow HOST[:PORT]");
        }
        networks.add("none");
    }

    public void user(String user) {
        check(user.matches("\\d{1,10}:\\d{1,10}"), user, "a user", "Give two numbers, like 1000:1000.");
        this.user = user;
    }

    public void selinux(SelinuxMode selinux) {
        this.selinux = selinux;
    }

    private void selinux(String text) {
        check(text.matches("disable|relabel"), text, "an SELinux mode", "Choose disable or relabel.");
        selinux(SelinuxMode.valueOf(text.toUpperCase(Locale.ROOT)));
    }

    public void repositoryMode(RepositoryMode mode) {
        this.mode = mode;
    }

    boolean isolated() {
        return mode == RepositoryMode.ISOLATED;
    }

    private void isolated(boolean isolated) {
        mode = isolated ? RepositoryMode.ISOLATED : RepositoryMode.MOUNTED;
    }

    /** What a provider with no settings needs to make a container that can read this one's files. */
    Map<String, String> details() {
        Map<String, String> details = new HashMap<>();
        details.put("image", image);
        details.put("selinux", selinux.name().toLowerCase(Locale.ROOT));
        details.put("isolated", Boolean.toString(isolated()));
        if (user != null) {
            details.put("user", user);
        }
        if (!networks.isEmpty()) {
            details.put("networks", String.join(" ", networks));
        }
        return details;
    }

    /** A copy, with a locator's details laid over it. */
    ContainerOptions with(Map<String, String> details) {
        ContainerOptions copy = new ContainerOptions();
        copy.cpus = cpus;
        copy.memory = memory;
        copy.pidsLimit = pidsLimit;
        copy.mounts.addAll(mounts);
        Map<String, String> all = details();
        all.putAll(details);
        all.forEach((key, value) -> {
            switch (key) {
                case "image" -> copy.image(value);
                case "selinux" -> copy.selinux(value);
                case "isolated" -> copy.isolated(Boolean.parseBoolean(value));
                case "user" -> copy.user(value);
                case "networks" -> List.of(value.split(" ")).forEach(copy::network);
                default -> {}
            }
        });
        return copy;
    }

    private static Mount parseMount(String text) {
        Matcher parts = Pattern.compile("(/.*):(/.*?)(:ro|:rw)?").matcher(text);
        check(parts.matches(), text, "a mount", "Write /host/path:/guest/path, and add :ro for read-only.");
        Path source = Path.of(parts.group(1));
        return ":ro".equals(parts.group(3))
                ? Mount.readOnly(source, parts.group(2))
                : Mount.writable(source, parts.group(2));
    }

    private static void check(boolean valid, Object value, String expected, String remedy) {
        if (!valid) {
            throw new OutpostException(ErrorCode.INVALID_INPUT, "'" + value + "' is not " + expected + ".", remedy);
        }
    }
}
