package dev.outpost.cache;

import dev.outpost.io.Scripts;
import dev.outpost.io.Sizes;
import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Command;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.sandbox.Helpers;
import dev.outpost.store.OwnedRun;
import dev.outpost.store.RunStore;
import dev.outpost.workspace.Guest;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/**
 * Gives one sandbox the layers of a store. A heavy one is unpacked once into a volume, which every later sandbox gets copy-on-write.
 * Any other is sent and unpacked, and so is one that the provider turns out not to show.
 */
final class LayerView {
    private static final String SCRIPT = Scripts.load(LayerView.class, "layers.sh");

    /** The details of a locator that say nothing about who may use a volume. */
    private static final Set<String> OF_THE_SANDBOX = Set.of("image", "networks", "selinux", "runtime");

    private static final String DAMAGED = "The archive of ";

    private final LayerStore store;
    private final SandboxProvider provider;
    private final Predicate<Layer.Root> wanted;
    private final Map<String, String> engine;
    private List<LayerStore.Open> layers = List.of();

    LayerView(LayerStore store, SandboxProvider provider, Predicate<Layer.Root> wanted) {
        this.store = store;
        this.provider = provider;
        this.wanted = wanted;
        engine = new HashMap<>(store.record().details());
        engine.keySet().removeAll(OF_THE_SANDBOX);
    }

    /** Fills the volumes that are missing, and opens the layers. Hold the store's making lock. */
    void open(OwnedRun run, Helpers helpers) {
        store.removeRetired(provider);
        for (LayerStore.Open layer : store.open()) {
            try (InputStream archive = layer.archive()) {
                if (needsVolume(layer.layer())) {
                    run.events()
                            .notice("Unpacking " + Sizes.format(layer.layer().bytes()) + " of "
                                    + store.record().described() + " once, for this run and later ones.");
                    fill(helpers, layer.layer(), archive);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        layers = store.open();
    }

    private boolean needsVolume(Layer layer) {
        return provider.capabilities().has(Capabilities.Feature.LAYERS)
                && wanted.test(layer.root())
                && layer.root() != Layer.Root.SYSTEM
                && layer.isHeavy()
                && volume(layer).isEmpty();
    }

    private Optional<Layer.Volume> volume(Layer layer) {
        return layer.volumes().stream()
                .filter(volume -> volume.details().equals(engine) && wanted.test(layer.root()))
                .findFirst();
    }

    /** Until it is complete the volume counts as retired, so that a crash leaves none that nothing names. */
    private void fill(Helpers helpers, Layer layer, InputStream archive) {
        Layer.Volume volume = new Layer.Volume("outpost-layer-" + RunStore.newId() + RunStore.newId(), engine);
        store.update(index -> index.retiring(Stream.of(volume)));
        helpers.withVolumes(List.of(volume.name()), helper -> {
            Guest guest = new Guest(helper.lease(), helper.directory() + "/volumes/" + volume.name());
            String upload = guest.directory() + "/layer.tar";
            guest.lease().upload(archive, upload);
            if (!script(guest, "fill", upload, layer.root() == Layer.Root.HOME ? "home" : "workspace", marker(layer))
                    .isEmpty()) {
                throw damaged();
            }
        });
        store.update(index -> index.layers().stream().noneMatch(now -> now.id().equals(layer.id()))
                ? index
                : new LayerStore.Index(
                                index.layers(),
                                index.retired().stream()
                                        .filter(other -> !other.equals(volume))
                                        .toList())
                        .changing(
                                layer.id(),
                                now -> now.withVolumes(Stream.concat(now.volumes().stream(), Stream.of(volume)))));
    }

    void request(SandboxSpec.Builder spec) {
        layers.forEach(open -> volume(open.layer())
                .ifPresent(volume -> spec.layer(
                        new SandboxSpec.Layer(volume.name(), open.layer().root() == Layer.Root.WORKSPACE))));
    }

    /** Call this before anything untrusted has run.  Fails if an archive {@linkplain #isDamage is damaged}. */
    void restore(Guest guest) {
        try {
            for (LayerStore.Open open : layers) {
                Layer layer = open.layer();
                if (wanted.test(layer.root()) && !isShown(guest, layer)) {
                    String upload = guest.lease().directory() + "/layer.tar";
                    guest.lease().upload(open.archive(), upload);
                    if (!script(
                                    guest,
                                    layer.root() == Layer.Root.WORKSPACE ? "add" : "unpack",
                                    upload,
                                    place(guest, layer.root()))
                            .isEmpty()) {
                        throw damaged();
                    }
                }
            }
        } finally {
            close();
        }
    }

    /** A volume that the user has pruned is forgotten, so that the next run fills another. */
    private boolean isShown(Guest guest, Layer layer) {
        Optional<Layer.Volume> volume = volume(layer);
        if (volume.isEmpty()) {
            return false;
        }
        String directory = guest.lease().directory();
        String state = script(
                guest,
                "look",
                (layer.root() == Layer.Root.WORKSPACE ? ".git/" : directory + "/") + "outpost-layer-" + layer.id());
        if (!state.equals("shown")
                && !provider.hasVolume(store.host(), volume.get().locator())) {
            store.update(index -> index.retiring(volume.stream())
                    .changing(
                            layer.id(),
                            now -> now.withVolumes(
                                    now.volumes().stream().filter(other -> !other.equals(volume.get())))));
        }
        return state.equals("shown");
    }

    /** The path in a volume of the file by which a sandbox shows that it has the layer. In the workspace, Git must not see it. */
    private static String marker(Layer layer) {
        return (layer.root() == Layer.Root.WORKSPACE ? "workspace/.git/" : "") + "outpost-layer-" + layer.id();
    }

    static String place(Guest guest, Layer.Root root) {
        return switch (root) {
            case HOME -> guest.lease().home();
            case WORKSPACE -> ".";
            case SYSTEM -> "/";
        };
    }

    private OutpostException damaged() {
        store.update(LayerStore.Index::emptied);
        return new OutpostException(
                ErrorCode.TRANSFER_FAILED,
                DAMAGED + store.record().described() + " was damaged, and has been thrown away.",
                "Start the run again.");
    }

    static boolean isDamage(OutpostException failure) {
        return failure.message().startsWith(DAMAGED);
    }

    private String script(Guest guest, String... arguments) {
        return guest.require(
                Command.shell(SCRIPT, arguments),
                ErrorCode.SETUP_FAILED,
                "The sandbox could not unpack " + store.record().described() + ": ",
                "Check that its user may write there, and that the disk has room.");
    }

    void close() {
        layers.forEach(open -> IOUtils.closeQuietly(open.archive()));
        layers = List.of();
    }
}
