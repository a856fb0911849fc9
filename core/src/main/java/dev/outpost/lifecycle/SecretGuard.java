package dev.outpost.lifecycle;

import dev.outpost.git.Git;
import dev.outpost.git.Names;
import dev.outpost.git.ObjectSearch;
import dev.outpost.io.FileTrees;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Placement;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.store.RunRecord;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Snapshot;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Keeps work that holds one of the run's secrets from landing. Only the run's first owner knows the values, so it searches
 * whatever work it keeps and records what it found, by name. A later process goes by that.
 */
final class SecretGuard {
    private static final int MOST_FILES_IN_A_FOLDER = 100;

    private final Ledger ledger;
    private final RunRecord record;

    SecretGuard(Ledger ledger) {
        this.ledger = ledger;
        record = ledger.record();
    }

    /** Adds the secrets among the variables and files that the sandbox is given. */
    void watch(SandboxOptions options, List<String> copies) {
        record.copies = Stream.concat(record.copies.stream(), copies.stream())
                .distinct()
                .toList();
        options.environment().forEach(ledger.secrets()::addVariable);
        options.files().values().forEach(file -> ledger.secrets().addFile(file, String.valueOf(file.getFileName())));
        addCopies();
        recordNames(Set.of());
        if (record.plan.placement() == Placement.HOST) {
            ledger.secrets().addLikely(ledger.host().environment());
        }
    }

    /** A brokered credential never enters the sandbox, so work can land without a search for it. */
    void watchCredentials(Collection<String> credentials, boolean brokered) {
        Set<String> earlier = new HashSet<>(ledger.secrets().telltales().values());
        credentials.forEach(
                value -> ledger.secrets().addCredential(value, ledger.host().environment()));
        if (!brokered) {
            recordNames(earlier);
        }
    }

    private void recordNames(Set<String> except) {
        Map<String, Boolean> names = new TreeMap<>(record.secretNames);
        ledger.secrets().telltales().forEach((text, name) -> {
            if (!except.contains(name)) {
                names.put(
                        name,
                        ledger.host()
                                .variable(name)
                                .filter(value -> (name + "=" + value).contains(text))
                                .isPresent());
            }
        });
        record.secretNames = names;
    }

    private void addCopies() {
        Path root = Path.of(record.plan.root().location().root());
        for (String copy : record.copies) {
            List<Path> files = Files.isDirectory(root.resolve(copy))
                    ? FileTrees.list(root.resolve(copy))
                    : List.of(root.resolve(copy));
            if (files.size() <= MOST_FILES_IN_A_FOLDER) {
                files.forEach(file ->
                        ledger.secrets().addFile(file, root.relativize(file).toString()));
            }
        }
    }

    /** Searches the collected work, unless that is done. Returns the secrets whose values this process could not learn. */
    List<String> search() {
        Snapshot root = record.collected.get("");
        if (root == null || root.work().equals(record.searched)) {
            return List.of();
        }
        if (!ledger.isFirstOwner()) {
            addCopies();
            ledger.secrets().addLikely(ledger.host().environment());
        }
        record.secretNames.forEach((name, fromHost) -> {
            if (fromHost) {
                ledger.host().variable(name).ifPresent(value -> ledger.secrets().addVariable(name, value));
            }
        });
        Map<String, String> telltales = ledger.secrets().telltales();
        if (!telltales.isEmpty() || !record.copies.isEmpty()) {
            Set<RunRecord.Leak> leaks = new LinkedHashSet<>(record.leaks);
            record.plan.parts().forEach(part -> search(part, telltales, leaks));
            record.leaks = List.copyOf(leaks);
        }
        List<String> unknown = record.secretNames.keySet().stream()
                .filter(name -> !telltales.containsValue(name))
                .toList();
        if (unknown.isEmpty()) {
            record.searched = root.work();
        }
        return unknown;
    }

    private void search(Part part, Map<String, String> telltales, Set<RunRecord.Leak> leaks) {
        Snapshot work = record.collected.get(part.path());
        if (work == null) {
            return;
        }
        ObjectSearch search = new ObjectSearch(part.open(ledger.host().environment()));
        String base = record.base(part);
        List<ObjectSearch.Found> objects = search.objects(work.work(), base);
        Map<String, Set<String>> hits = search.search(objects, telltales.keySet());
        Map<String, Boolean> isPublic = new HashMap<>();
        for (ObjectSearch.Found object : objects) {
            String path = part.prefix() + object.path();
            String place = object.path().isEmpty() ? "a commit message or a file's name" : path;
            List<String> names = hits.getOrDefault(object.id(), Set.of()).stream()
                    .filter(text -> !isPublic.computeIfAbsent(text, hit -> search.isPublic(hit, base)))
                    .map(telltales::get)
                    .sorted()
                    .toList();
            names.forEach(name -> leaks.add(new RunRecord.Leak(name, place, object.id())));
            if (names.isEmpty() && record.copies.contains(path)) {
                leaks.add(new RunRecord.Leak("what --copy brought", place, object.id()));
            }
        }
    }

    /** The secrets that landing would deliver: in any of the commits, and in the files that go to the checkout. */
    List<RunRecord.Leak> deliveredLeaks() {
        return leaksIn((part, work) -> {
            ObjectSearch search = new ObjectSearch(part.open(ledger.host().environment()));
            return Stream.concat(
                    search.objects(work.tip(), record.base(part)).stream(),
                    record.plan.copiesCheckout()
                            ? search.objects(work.files() + "^{tree}", part.given() + "^{tree}").stream()
                            : Stream.empty());
        });
    }

    private List<RunRecord.Leak> leaksIn(BiFunction<Part, Snapshot, Stream<ObjectSearch.Found>> objects) {
        if (record.leaks.isEmpty()) {
            return List.of();
        }
        Set<String> ids = new HashSet<>();
        for (Part part : record.plan.parts()) {
            Snapshot work = record.collected.get(part.path());
            if (work != null) {
                objects.apply(part, work).forEach(object -> ids.add(object.id()));
            }
        }
        return record.leaks.stream().filter(leak -> ids.contains(leak.object())).toList();
    }

    /** Fails if any of the kept work holds a secret, since a bundle is made to be handed on. */
    void refuseExport() {
        List<RunRecord.Leak> leaks =
                leaksIn((part, work) -> new ObjectSearch(part.open(ledger.host().environment()))
                        .objects(work.work(), record.base(part)).stream());
        if (!leaks.isEmpty()) {
            throw new OutpostException(
                    ErrorCode.SECRET_FOUND,
                    "The work holds a secret, so no bundle was written: " + describe(leaks) + ".",
                    "If the bundle may hold it: outpost export --force " + record.id());
        }
    }

    /** The reason why the work may not land, if there is one. */
    Optional<OutpostException> objection() {
        List<String> unknown = search();
        List<RunRecord.Leak> leaks = deliveredLeaks();
        String id = record.id();
        if (!leaks.isEmpty()) {
            return Optional.of(new OutpostException(
                    ErrorCode.SECRET_FOUND,
                    "The work holds a secret, so it did not land: " + describe(leaks) + ".",
                    "Run the job again, or take what you need from " + record.plan.ref("work")
                            + ". If it is no secret: outpost land --force " + id));
        }
        if (!unknown.isEmpty()) {
            return Optional.of(new OutpostException(
                    ErrorCode.SECRET_FOUND,
                    "The work could not be searched for " + String.join(", ", unknown)
                            + ", because only the run that was given a secret knows its value.",
                    "Read the commits, which are in " + record.plan.ref("work")
                            + ", and then land them: outpost land --force " + id));
        }
        return Optional.empty();
    }

    private static String describe(List<RunRecord.Leak> leaks) {
        return Names.few(leaks.stream()
                .map(leak -> Git.record(leak.secret() + " in " + leak.place()))
                .distinct()
                .toList());
    }
}
