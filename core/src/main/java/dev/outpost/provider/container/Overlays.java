package dev.outpost.provider.container;

import static java.util.Objects.requireNonNull;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Threads;
import dev.outpost.provider.Mount;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.provider.engine.Companions;
import dev.outpost.provider.engine.Engine;
import dev.outpost.provider.engine.EngineClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Shows volumes copy-on-write, through volumes of the type {@code overlay} that the engine itself mounts. The container needs no
 * privilege for that, and removing it deletes only what it wrote.
 *
 * @param arguments for {@code run}
 * @param volumes those that were made for this sandbox
 * @param coversWorkTree whether the arguments take the place of the work tree's mount
 */
record Overlays(List<String> arguments, List<String> volumes, boolean coversWorkTree) {
    static final Overlays NONE = new Overlays(List.of(), List.of(), false);

    /** What an engine says when its kernel or its disk cannot do it. */
    static final String REFUSED = "overlay|mount(ing)? (local )?volume";

    /** A layer whose volume is gone is left out. */
    static Overlays create(Companions companions, EngineFacts facts, SandboxSpec spec) {
        if (spec.layers().isEmpty()) {
            return NONE;
        }
        EngineClient client = companions.client();
        String changes = companions.sandbox() + "-changes";
        String work = companions.sandbox() + "-work";
        List<CompletableFuture<String>> made = Stream.of(changes, work)
                .map(name -> Threads.call("volume", () -> create(companions, name, List.of())))
                .toList();
        Map<String, String> places;
        try {
            places = places(
                    client,
                    spec.layers().stream().map(SandboxSpec.Layer::volume).toList());
        } finally {
            made.forEach(Threads::join);
        }
        List<SandboxSpec.Layer> layers = spec.layers().stream()
                .filter(layer -> places.containsKey(layer.volume()))
                .toList();
        List<String> volumes = new ArrayList<>(List.of(changes, work));
        if (layers.isEmpty()) {
            return new Overlays(List.of(), volumes, false);
        }
        Function<String, String> place =
                name -> requireNonNull(places.get(layers.get(0).volume()))
                        .replace(layers.get(0).volume(), name);
        List<String> arguments = new ArrayList<>();
        List<CompletableFuture<String>> mounted = new ArrayList<>();
        BiConsumer<String, String> mount = (target, options) -> {
            String name = companions.sandbox() + "-overlay" + mounted.size();
            volumes.add(name);
            arguments.addAll(List.of("--volume", name + ":" + target + ":nocopy"));
            mounted.add(Threads.call(
                    "volume",
                    () -> create(
                            companions,
                            name,
                            List.of(
                                    "type=overlay",
                                    "device=overlay",
                                    "o=" + options + (facts.rootless() ? ",userxattr" : "")))));
        };
        mount.accept(
                "/outpost",
                layers.stream()
                                .map(layer -> place.apply(layer.volume()))
                                .collect(Collectors.joining(":", "lowerdir=", ","))
                        + upperHalf(place.apply(changes), place.apply(work)));
        Optional<String> beneathTree = layers.stream()
                .filter(SandboxSpec.Layer::inWorkTree)
                .findFirst()
                .map(layer -> place.apply(layer.volume()) + "/workspace");
        Optional<Path> tree = beneathTree.flatMap(any -> workTree(facts, spec));
        if (tree.isPresent()) {
            Path scratch = kernelsFolder(tree.get());
            String upper = upperHalf(tree.get().toString(), scratch.toString());
            if (client.engine() == Engine.PODMAN) {
                // Podman gives a new volume to the container's root, and so would give away the work tree.
                arguments.addAll(List.of("--volume", beneathTree.get() + ":" + Mount.WORK_TREE + ":O," + upper));
            } else {
                mount.accept(Mount.WORK_TREE, "lowerdir=" + beneathTree.get() + "," + upper);
            }
            arguments.addAll(List.of("--volume", scratch + ":/outpost-overlay/tree"));
        }
        mounted.forEach(Threads::join);
        arguments.addAll(List.of("--volume", changes + ":/outpost/changes:ro"));
        // The engine does not know that an overlay uses these, and would let them be removed.
        Stream.concat(Stream.of(work), layers.stream().map(SandboxSpec.Layer::volume))
                .forEach(name -> arguments.addAll(List.of("--volume", name + ":/outpost/held/" + name + ":ro")));
        return new Overlays(arguments, volumes, tree.isPresent());
    }

    /** The work tree stays on the host, as the upper half. Docker Desktop shares it through a file system that cannot be one. */
    private static Optional<Path> workTree(EngineFacts facts, SandboxSpec spec) {
        return spec.mounts().stream()
                .filter(mount -> mount.target().equals(Mount.WORK_TREE) && !facts.desktop())
                .map(Mount::source)
                .filter(tree -> tree.toString().matches("[^,:\\\\\\s\"]*"))
                .findFirst();
    }

    /** The kernel leaves a folder of root's in it, which {@code main.sh} opens so that the user can delete it. */
    private static Path kernelsFolder(Path tree) {
        Path folder = FileTrees.createPrivate(tree.resolveSibling("overlay"));
        try {
            return Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The same volumes to remove, and a container that does without them. */
    Overlays unused() {
        return new Overlays(List.of(), volumes, false);
    }

    private static String upperHalf(String upper, String work) {
        return "upperdir=" + upper + ",workdir=" + work;
    }

    private static String create(Companions companions, String name, List<String> options) {
        List<String> command = new ArrayList<>(List.of("volume", "create", "--label", companions.label()));
        options.forEach(option -> command.addAll(List.of("--opt", option)));
        command.add(name);
        return companions
                .client()
                .require("make the volume " + name, companions.client().change(command));
    }

    /** Where the engine keeps each of these volumes that exists. */
    private static Map<String, String> places(EngineClient client, List<String> names) {
        return client.change(Stream.concat(
                                Stream.of("volume", "inspect", "--format", "{{.Name}} {{.Mountpoint}}"), names.stream())
                        .toList())
                .text()
                .lines()
                .map(line -> line.split(" ", 2))
                .filter(fields -> fields.length == 2)
                .collect(Collectors.toMap(fields -> fields[0], fields -> fields[1]));
    }
}
