package dev.outpost.cache;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Program;
import dev.outpost.io.Scripts;
import dev.outpost.io.Sha256;
import dev.outpost.job.Cache;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Command;
import dev.outpost.provider.Host;
import dev.outpost.provider.Locator;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.workspace.Guest;
import dev.outpost.workspace.Plan;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One cache in one run. A cache is an archive, in a volume or on the host. Each run unpacks its own copy and replaces the
 * archive whole, because Maven and Gradle corrupt a directory that two sandboxes write at once.
 */
public final class RunCache {
    private static final String SCRIPT =
            Scripts.load(RunCache.class, "downloads.sh") + Scripts.load(RunCache.class, "cache.sh");
    private static final Pattern CHECKSUM_AND_SIZE = Pattern.compile("([0-9a-f]{64})\\s+([0-9]{1,18})");

    private final Host host;
    private final Cache cache;
    private final CacheRecord record;
    private final boolean inVolume;
    private final TrustedArchives trusted;
    private volatile boolean discarded;

    private RunCache(Host host, Cache cache, CacheRecord record, boolean inVolume) {
        this.host = host;
        this.cache = cache;
        this.record = record;
        this.inVolume = inVolume;
        trusted = new TrustedArchives(host, record);
    }

    /** Refuses what cannot work, and changes nothing. */
    public static List<RunCache> of(Host host, SandboxOptions options, Plan plan) {
        SandboxProvider provider = options.sandboxProvider();
        return options.caches().stream()
                .map(cache -> {
                    check(cache, options);
                    String identity = String.join(
                            "\0",
                            plan.root().location().commonDirectory(),
                            provider.name(),
                            cache.name(),
                            cache.paths().toString(),
                            cache.key());
                    Locator locator = provider.locate(
                            host, "outpost-cache-" + Sha256.of(identity).substring(0, 20));
                    CacheRecord record = new CacheRecord(
                            1,
                            locator.name(),
                            cache.name(),
                            cache.key(),
                            plan.root().location().root(),
                            provider.name(),
                            locator.details(),
                            0,
                            "");
                    return new RunCache(
                            host, cache, record, provider.capabilities().has(Capabilities.Feature.VOLUMES));
                })
                .toList();
    }

    private static void check(Cache cache, SandboxOptions options) {
        if (options.sandboxProvider().capabilities().placement() == Placement.HOST) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "On the host the agent uses your own caches, so Outpost keeps none.",
                    "Leave out ‹--cache›.");
        }
        for (String file : options.files().keySet()) {
            if (cache.paths().stream().anyMatch(path -> file.startsWith(path + "/"))) {
                throw new OutpostException(
                        ErrorCode.UNSUPPORTED,
                        "The supplied file " + file + " would be saved in the cache " + cache.name() + ".",
                        "Cache a directory that does not hold it.");
            }
        }
    }

    /** The record comes first, so that no volume exists without one. */
    public void request(SandboxSpec.Builder spec) {
        trusted.start();
        record.save(host, OptionalLong.empty());
        if (inVolume) {
            spec.volume(record.id());
        }
    }

    /** Returns a sentence for the user if the run has to start without it. Nothing untrusted may have run yet. */
    public Optional<String> restore(Guest guest) {
        if (!inVolume && Files.exists(saved())) {
            try (InputStream in = new FileInputStream(saved().toFile())) {
                guest.lease().upload(in, ownCopy(guest));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        String checksum = run(guest, "take");
        TrustedArchives.Trust trust = trusted.of(checksum);
        if (checksum.isEmpty()) {
            return Optional.empty();
        }
        if (trust == TrustedArchives.Trust.NONE) {
            run(guest, "drop");
            return startsWithout("was changed outside a successful run");
        }
        String outcome = run(guest, trust == TrustedArchives.Trust.MIGRATE ? "migrate" : "unpack");
        return outcome.equals("damaged") ? startsWithout("could not be unpacked") : Optional.empty();
    }

    private Optional<String> startsWithout(String reason) {
        return Optional.of("The cache " + cache.name() + " " + reason
                + ", so this run starts without it. The next run that succeeds replaces it.");
    }

    /** Makes {@link #save} do nothing, as after a failed turn in a sandbox that stays open. */
    public void discardChanges() {
        discarded = true;
    }

    /** Only for a run that succeeded. Does nothing unless something has changed. Nothing may be running in the sandbox. */
    public void save(Guest guest) {
        if (discarded) {
            return;
        }
        Matcher packed = CHECKSUM_AND_SIZE.matcher(run(guest, "pack"));
        if (!packed.matches()) {
            return;
        }
        long size = Long.parseLong(packed.group(2));
        // The checksum comes first, so that no run finds the new archive without it.
        trusted.add(packed.group(1));
        if (inVolume) {
            run(guest, "publish");
        } else {
            fetch(guest, size);
        }
        record.save(host, OptionalLong.of(size));
    }

    /** The host only stores it, and never unpacks what a sandbox made. */
    private void fetch(Guest guest, long size) {
        Path next = FileTrees.createPrivate(record.directory(host)).resolve(UUID.randomUUID() + ".next");
        try {
            try (OutputStream out = new FileOutputStream(next.toFile())) {
                guest.lease().download(ownCopy(guest), out);
            }
            if (Files.size(next) != size) {
                throw new IOException("it arrived with another size");
            }
            Files.move(next, saved(), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            FileTrees.delete(next);
        }
    }

    private Path saved() {
        return record.directory(host).resolve("cache.tar");
    }

    /** The archive on its way in or out, where no other sandbox can change it. */
    private String ownCopy(Guest guest) {
        return guest.lease().directory() + "/." + record.id() + ".tar";
    }

    private String run(Guest guest, String action) {
        String base = cache.paths().get(0).startsWith("~") ? guest.lease().home() : "/";
        String shared = inVolume ? guest.lease().directory() + "/volumes/" + record.id() + "/cache.tar" : "";
        List<String> arguments = new ArrayList<>(List.of(action, ownCopy(guest), shared));
        cache.paths().forEach(path -> arguments.add(path.replaceFirst("^~?/", "./")));
        Program.Exit exit = guest.script(
                Command.shell(SCRIPT, arguments.toArray(String[]::new)).in(base));
        if (!exit.ok()) {
            throw new OutpostException(
                    ErrorCode.SETUP_FAILED,
                    "The sandbox could not " + action + " the cache " + cache.name() + ": " + exit.error(),
                    "Check that its user may write there, that the image has sha256sum, and that the disk has room.");
        }
        return exit.text();
    }
}
