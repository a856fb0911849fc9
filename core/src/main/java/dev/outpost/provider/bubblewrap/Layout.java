package dev.outpost.provider.bubblewrap;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Lock;
import dev.outpost.provider.Host;
import dev.outpost.provider.Mount;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Writes a new sandbox's folder: its disk, and the arguments from which the {@link Supervisor} starts it, now and after a stop. */
record Layout(Host host, Path folder, SandboxSpec spec, HostFiles hostFiles, boolean sharesNetwork) {
    static final String DIRECTORY = "/outpost";
    static final String HOME = DIRECTORY + "/home";
    private static final String WORK_TREE = DIRECTORY + "/workspace";

    void write(boolean withLayers) {
        FileTrees.createPrivate(folder.resolve("disk/home"));
        FileTrees.write(
                folder.resolve("lifetime"),
                Long.toString(spec.lifetime().plusMillis(999).toSeconds()));
        try {
            Files.write(folder.resolve("filter"), SystemCalls.filter());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Volumes volumes = new Volumes(host);
        Lock using = spec.layers().isEmpty() ? null : volumes.lock();
        try (using) {
            List<SandboxSpec.Layer> layers = spec.layers().stream()
                    .filter(layer -> withLayers && Files.isDirectory(volumes.folder(layer.volume())))
                    .toList();
            List<String> words = new ArrayList<>(List.of(
                    "--unshare-user",
                    "--unshare-pid",
                    "--unshare-ipc",
                    "--unshare-uts",
                    "--unshare-cgroup-try",
                    "--hostname",
                    "outpost",
                    "--cap-drop",
                    "ALL",
                    "--new-session",
                    "--as-pid-1",
                    "--die-with-parent",
                    "--chdir",
                    "/",
                    "--setenv",
                    "LANG",
                    "C.UTF-8",
                    "--proc",
                    "/proc",
                    "--dev",
                    "/dev"));
            words.addAll(List.of(
                    "--bind",
                    FileTrees.createPrivate(folder.resolve("tmp")).toString(),
                    "/tmp",
                    "--symlink",
                    "/tmp",
                    "/var/tmp"));
            words.addAll(hostFiles.arguments(folder));
            words.addAll(names());
            words.addAll(disk(volumes, layers));
            spec.mounts().forEach(mount -> words.addAll(mount(mount, volumes, layers)));
            spec.volumes()
                    .forEach(name -> words.addAll(List.of(
                            "--bind",
                            FileTrees.createPrivate(volumes.folder(name)).toString(),
                            DIRECTORY + "/volumes/" + name)));
            words.addAll(List.of("--remount-ro", "/"));
            FileTrees.write(folder.resolve("arguments"), String.join("\0", words) + "\0");
        }
    }

    /** The accounts, and the network's names. Java takes the home from the first. */
    private List<String> names() {
        Map<String, Object> owner;
        try {
            owner = Files.readAttributes(folder, "unix:uid,gid");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<String> words = new ArrayList<>(
                sharesNetwork
                        ? List.of("--ro-bind-try", "/etc/resolv.conf", "/etc/resolv.conf")
                        : List.of("--unshare-net"));
        Map.of(
                        "passwd",
                        "outpost:x:" + owner.get("uid") + ":" + owner.get("gid") + "::" + HOME + ":/bin/sh\n",
                        "group",
                        "outpost:x:" + owner.get("gid") + ":\n",
                        "hosts",
                        "127.0.0.1 localhost outpost\n::1 localhost\n"
                                + (sharesNetwork ? FileTrees.readIfPresent(Path.of("/etc/hosts")) : ""))
                .forEach((name, content) -> {
                    FileTrees.write(folder.resolve(name), content);
                    words.addAll(List.of("--ro-bind", folder.resolve(name).toString(), "/etc/" + name));
                });
        return words;
    }

    private List<String> disk(Volumes volumes, List<SandboxSpec.Layer> layers) {
        Path disk = folder.resolve("disk");
        if (layers.isEmpty()) {
            return List.of("--bind", disk.toString(), DIRECTORY);
        }
        List<String> words = overlay(
                layers.stream().map(layer -> volumes.folder(layer.volume())).toList(), disk, DIRECTORY);
        words.addAll(List.of("--ro-bind", disk.toString(), DIRECTORY + "/changes"));
        return words;
    }

    private static List<String> mount(Mount mount, Volumes volumes, List<SandboxSpec.Layer> layers) {
        if (Files.notExists(mount.source())) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "Cannot mount " + mount.source() + ": it does not exist.",
                    "Check the path.");
        }
        List<Path> beneath = layers.stream()
                .filter(layer -> layer.inWorkTree() && mount.target().equals(WORK_TREE))
                .map(layer -> volumes.folder(layer.volume()).resolve("workspace"))
                .toList();
        return beneath.isEmpty()
                ? List.of(
                        mount.isReadOnly() ? "--ro-bind" : "--bind",
                        mount.source().toString(),
                        mount.target())
                : overlay(beneath, mount.source(), WORK_TREE);
    }

    /** Bubblewrap takes the lowest first. */
    private static List<String> overlay(List<Path> topmostFirst, Path upper, String target) {
        List<String> words = new ArrayList<>(List.of(
                "--overlay",
                upper.toString(),
                FileTrees.createPrivate(upper.resolveSibling("overlay")).toString(),
                target));
        topmostFirst.forEach(lower -> words.addAll(0, List.of("--overlay-src", lower.toString())));
        return words;
    }

    /** Before a restart. Bubblewrap makes the folders that lead to a mount, and would follow a link that the sandbox left for one. */
    static void removeLinksBeforeMounts(Path folder) {
        for (String word : FileTrees.readIfPresent(folder.resolve("arguments")).split("\0", -1)) {
            Map.of(DIRECTORY + "/", "disk", "/tmp/", "tmp").forEach((start, own) -> {
                if (word.startsWith(start)) {
                    Path place = folder.resolve(own);
                    for (Path name : Path.of(word.substring(start.length()))) {
                        place = place.resolve(name);
                        if (Files.isSymbolicLink(place)) {
                            FileTrees.delete(place);
                        }
                    }
                }
            });
        }
    }
}
