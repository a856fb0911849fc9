package dev.outpost.gate;

import dev.outpost.git.Git;
import dev.outpost.git.Names;
import dev.outpost.git.ObjectSearch;
import dev.outpost.io.Cancellation;
import dev.outpost.landing.Gate;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.state.LandingState;
import dev.outpost.state.SecretState;
import dev.outpost.store.OwnedRun;
import dev.outpost.store.RunSecrets;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Snapshot;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Keeps work that holds one of the run's secrets from landing. Each owner searches the work for the values that it
 * knows, and records what it found, by name. A later owner that lacks a value goes by that.
 */
public final class SecretGuard implements Gate {
    private final OwnedRun run;

    public SecretGuard(OwnedRun run) {
        this.run = run;
    }

    @Override
    public Optional<String> overriddenBy(LandingState.Intent landing) {
        return landing.force() ? Optional.of("with --force, past the guard for secrets") : Optional.empty();
    }

    @Override
    public boolean forbidsBranch() {
        search();
        return !deliveredLeaks().isEmpty();
    }

    /** Searches the collected work, unless that is done. Returns the secrets whose values this process does not know. */
    public List<String> search() {
        SecretState secrets = run.record().secrets();
        Snapshot root = run.record().work().root().orElse(null);
        if (root == null || root.work().equals(secrets.searched())) {
            return List.of();
        }
        Map<String, String> telltales = run.secrets().telltales();
        Set<SecretState.Leak> leaks = new LinkedHashSet<>(secrets.leaks());
        if (!telltales.isEmpty() || !secrets.copies().isEmpty()) {
            run.plan().parts().forEach(part -> search(part, telltales, leaks));
        }
        List<String> unknown = new RunSecrets(run).unknown(SecretState.Care.SEARCHED_FOR);
        run.remember(record -> record.with(
                record.secrets().found(List.copyOf(leaks), unknown.isEmpty() ? root.work() : secrets.searched())));
        return unknown;
    }

    private void search(Part part, Map<String, String> telltales, Set<SecretState.Leak> leaks) {
        Snapshot work = run.record().work().parts().get(part.path());
        if (work == null) {
            return;
        }
        ObjectSearch search = new ObjectSearch(run.open(part));
        String base = run.record().base(part);
        List<ObjectSearch.Found> objects = search.objects(work.work(), base);
        Map<String, Set<String>> hits = search.search(objects, telltales.keySet());
        Map<String, Boolean> isPublic = new HashMap<>();
        for (ObjectSearch.Found object : objects) {
            String path = part.prefix() + object.path();
            String place = object.path().isEmpty()
                    ? "a commit message or a file's name"
                    : run.secrets().quote(path);
            List<String> names = hits.getOrDefault(object.id(), Set.of()).stream()
                    .filter(text -> !isPublic.computeIfAbsent(text, hit -> search.isPublic(hit, base)))
                    .map(telltales::get)
                    .sorted()
                    .toList();
            names.forEach(name -> leaks.add(new SecretState.Leak(name, place, object.id())));
            if (names.isEmpty() && run.record().secrets().copies().contains(path)) {
                leaks.add(new SecretState.Leak("what --copy brought", place, object.id()));
            }
        }
    }

    /** The secrets that landing would deliver: in any of the commits, and in the files that go to the checkout. */
    private List<SecretState.Leak> deliveredLeaks() {
        return leaksIn((part, work) -> {
            ObjectSearch search = new ObjectSearch(run.open(part));
            return Stream.concat(
                    search.objects(work.tip(), run.record().base(part)).stream(),
                    run.plan().copiesCheckout()
                            ? search.objects(work.files() + "^{tree}", part.given() + "^{tree}").stream()
                            : Stream.empty());
        });
    }

    private List<SecretState.Leak> leaksIn(BiFunction<Part, Snapshot, Stream<ObjectSearch.Found>> objects) {
        if (run.record().secrets().leaks().isEmpty()) {
            return List.of();
        }
        Set<String> ids = new HashSet<>();
        for (Part part : run.plan().parts()) {
            Snapshot work = run.record().work().parts().get(part.path());
            if (work != null) {
                objects.apply(part, work).forEach(object -> ids.add(object.id()));
            }
        }
        return run.record().secrets().leaks().stream()
                .filter(leak -> ids.contains(leak.object()))
                .toList();
    }

    /** Fails if any of the kept work holds a secret, since a bundle is made to be handed on. */
    public void refuseExport() {
        List<SecretState.Leak> leaks = leaksIn((part, work) -> new ObjectSearch(run.open(part))
                .objects(work.work(), run.record().base(part)).stream());
        if (!leaks.isEmpty()) {
            throw new OutpostException(
                    ErrorCode.SECRET_FOUND,
                    "The work holds a secret, so no bundle was written: " + describe(leaks) + ".",
                    "If the bundle may hold it: ‹outpost export --force " + run.id() + "›");
        }
    }

    @Override
    public Optional<Objection> judgeWork(Cancellation cancellation) {
        List<String> unknown = search();
        return objectionTo(deliveredLeaks())
                .or(() -> unknown.isEmpty()
                        ? Optional.empty()
                        : Optional.of(Objection.rejection(new OutpostException(
                                ErrorCode.SECRET_FOUND,
                                "The work could not be searched for " + String.join(", ", unknown)
                                        + ", because only the run that was given a secret knows its value.",
                                "Read the commits, which are in " + run.plan().ref("work")
                                        + ", and if they hold none: ‹outpost land --force " + run.id() + "›"))));
    }

    /** Work that the user has let onto one branch meets the guard again on its way to another. */
    @Override
    public Optional<Objection> judgeMove(Move move, Cancellation cancellation) {
        return objectionTo(leaksIn(
                (part, work) -> part.path().equals(move.part().path())
                        ? new ObjectSearch(run.open(part)).objects(move.to(), move.from()).stream()
                        : Stream.empty()));
    }

    private Optional<Objection> objectionTo(List<SecretState.Leak> leaks) {
        if (leaks.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new Objection(
                new OutpostException(
                        ErrorCode.SECRET_FOUND,
                        "The work holds a secret, so it did not land: " + describe(leaks) + ".",
                        "Run the job again, or take what you need from "
                                + run.plan().ref("work") + ". If it is no secret: ‹outpost land --force " + run.id()
                                + "›"),
                "Your work holds a secret: " + describe(leaks)
                        + ". Take it out of the files and out of every commit that you have made since "
                        + run.record().base().substring(0, 12)
                        + ". A further commit that deletes it is not enough, so amend or redo those commits."));
    }

    private static String describe(List<SecretState.Leak> leaks) {
        return Names.few(leaks.stream()
                .map(leak -> Git.record(leak.secret() + " in " + leak.place()))
                .distinct()
                .toList());
    }
}
