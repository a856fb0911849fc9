package dev.outpost.store;

import dev.outpost.io.Links;
import dev.outpost.io.Spelling;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Finds the run that the user means: by its id or a start of it, its name, its branch, or as {@code last}. */
public final class RunLookup {
    public static final String LAST = "last";

    private final RunStore store;
    private final Path here;

    /** Where several runs fit, those of the checkout around this directory come first. */
    public RunLookup(RunStore store, Path here) {
        this.store = store;
        this.here = here;
    }

    /** The run's record may be damaged. */
    public String id(String text) {
        if (RunStore.isId(text) && Files.exists(store.recordFile(text))) {
            return text;
        }
        RunIndex index = new RunIndex(store);
        Optional<Path> checkout = Links.checkoutAround(Links.resolve(here).target());
        return newest(index, entry -> entry.isNamed(text), checkout, text)
                .map(id -> lastInChain(index, id))
                .or(() -> newest(index, entry -> text.equals(LAST) || entry.isOn(text), checkout, text))
                .or(() -> byStartOfId(text))
                .orElseThrow(() -> unknown(text, index, checkout));
    }

    private static OutpostException unknown(String text, RunIndex index, Optional<Path> checkout) {
        List<String> names = index.newestFirst().stream()
                .filter(entry -> checkout.filter(entry::isIn).isPresent())
                .map(RunIndex.Entry::givenName)
                .toList();
        OutpostException failure = RunStore.noSuchRun(text);
        return failure.withRemedy(
                Spelling.suggestion(text, names) + failure.advice().text());
    }

    /** This run, or the one that has carried on after it was interrupted. */
    public static String afterInterruptions(RunStore store, String id) {
        boolean interrupted =
                !store.isOwned(id) && !store.isDamaged(id) && store.find(id).wasInterrupted();
        return interrupted
                ? new RunIndex(store)
                        .successor(id)
                        .map(later -> afterInterruptions(store, later))
                        .orElse(id)
                : id;
    }

    /** A name stands for the whole piece of work, however often it was resumed. */
    private static String lastInChain(RunIndex index, String id) {
        return index.successor(id).map(later -> lastInChain(index, later)).orElse(id);
    }

    private static Optional<String> newest(
            RunIndex index, Predicate<RunIndex.Entry> fits, Optional<Path> checkout, String text) {
        List<RunIndex.Entry> fitting = index.newestFirst().stream().filter(fits).toList();
        Optional<RunIndex.Entry> own = checkout.flatMap(
                root -> fitting.stream().filter(entry -> entry.isIn(root)).findFirst());
        if (own.isEmpty()
                && !text.equals(LAST)
                && fitting.stream().map(RunIndex.Entry::root).distinct().count() > 1) {
            throw inSeveralRepositories(text);
        }
        return own.or(() -> fitting.stream().findFirst()).map(RunIndex.Entry::id);
    }

    static OutpostException inSeveralRepositories(String text) {
        return new OutpostException(
                ErrorCode.INVALID_INPUT,
                "Several repositories have runs under '" + text + "'.",
                "Go to the one that you mean.");
    }

    private Optional<String> byStartOfId(String start) {
        List<String> matching = store.ids().stream()
                .filter(id -> !start.isEmpty() && id.startsWith(start))
                .toList();
        if (matching.size() > 1) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT, "Several runs start with '" + start + "'.", "Give more of the id.");
        }
        return matching.stream().findFirst().filter(id -> Files.exists(store.recordFile(id)));
    }
}
