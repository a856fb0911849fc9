package dev.outpost.run;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Which runs a listing has. Immutable. */
public final class RunFilter {
    private final Set<Status> statuses;
    private final List<Path> repositories;
    private final Span span;
    private final Predicate<Result> condition;
    private final int limit;

    private record Span(Instant since, Instant before) {}

    private RunFilter(
            Set<Status> statuses, List<Path> repositories, Span span, Predicate<Result> condition, int limit) {
        this.statuses = statuses;
        this.repositories = repositories;
        this.span = span;
        this.condition = condition;
        this.limit = limit;
    }

    public static RunFilter all() {
        return new RunFilter(
                Set.of(Status.values()), List.of(), new Span(Instant.MIN, Instant.MAX), run -> true, Integer.MAX_VALUE);
    }

    /** Only those with one of these. */
    public RunFilter withStatuses(Collection<Status> statuses) {
        return new RunFilter(Set.copyOf(statuses), repositories, span, condition, limit);
    }

    /** Only those of the checkout around this directory. */
    public RunFilter withRepository(Path directory) {
        return withRepositories(List.of(directory));
    }

    /** The same for several. With none, those of every checkout. */
    public RunFilter withRepositories(List<Path> directories) {
        return new RunFilter(statuses, List.copyOf(directories), span, condition, limit);
    }

    /** Only those that began at this time or later. */
    public RunFilter withSince(Instant since) {
        return new RunFilter(statuses, repositories, new Span(since, span.before()), condition, limit);
    }

    /** Only those that began before this time. The start of a page's last run gives the next page. */
    public RunFilter withBefore(Instant before) {
        return new RunFilter(statuses, repositories, new Span(span.since(), before), condition, limit);
    }

    /** Only those for which this holds too. Only they count towards the limit. */
    public RunFilter withCondition(Predicate<Result> further) {
        return new RunFilter(statuses, repositories, span, condition.and(further), limit);
    }

    /** Only this many, the newest. */
    public RunFilter withLimit(int limit) {
        if (limit < 1) {
            throw new OutpostException(ErrorCode.INVALID_INPUT, "The limit is " + limit + ".", "Give 1 or more.");
        }
        return new RunFilter(statuses, repositories, span, condition, limit);
    }

    public Set<Status> statuses() {
        return statuses;
    }

    public List<Path> repositories() {
        return repositories;
    }

    public Instant since() {
        return span.since();
    }

    public Instant before() {
        return span.before();
    }

    public Predicate<Result> condition() {
        return condition;
    }

    public int limit() {
        return limit;
    }
}
