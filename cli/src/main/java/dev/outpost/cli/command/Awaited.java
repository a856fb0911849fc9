package dev.outpost.cli.command;

import dev.outpost.cli.output.GroupSummary;
import dev.outpost.cli.output.RunSummary;
import dev.outpost.io.Durations;
import dev.outpost.io.Json;
import dev.outpost.json.GroupResultJson;
import dev.outpost.json.ResultJson;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.GroupResult;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Groups;
import dev.outpost.run.Run;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Runs and groups that other processes own, for a command that waits until they have ended. */
final class Awaited {
    private final Invocation invocation;
    private final List<Item> items = new ArrayList<>();

    /** How one of them stands. The exit status is empty until it has ended. */
    private record Standing(Supplier<JsonNode> json, String text, OptionalInt exitStatus) {}

    private record Item(String name, Function<Duration, Standing> await) {}

    Awaited(Invocation invocation) {
        this.invocation = invocation;
    }

    void add(Run run) {
        items.add(new Item(run.id(), limit -> {
            try {
                return run.await(limit)
                        .map(result -> standing(result, OptionalInt.of(0)))
                        .orElseGet(() -> standing(invocation.runs().get(run.id()), OptionalInt.empty()));
            } catch (OutpostException e) {
                return standing(
                        e.result().orElseThrow(() -> e), OptionalInt.of(e.code().exitStatus()));
            }
        }));
    }

    private Standing standing(Result run, OptionalInt exitStatus) {
        return new Standing(
                () -> ResultJson.of(run),
                RunSummary.inFull(run, invocation.runs(), invocation.directory()),
                exitStatus);
    }

    void add(GroupResult started) {
        Groups groups = invocation.groups().in(started.repository());
        items.add(new Item(started.name(), limit -> {
            GroupResult group = groups.await(started.name(), limit).orElseGet(() -> groups.get(started.name()));
            return new Standing(
                    () -> GroupResultJson.of(group),
                    GroupSummary.inFull(group, invocation.directory()),
                    group.status().hasEnded()
                            ? OptionalInt.of(group.error()
                                    .map(error -> error.code().exitStatus())
                                    .orElse(0))
                            : OptionalInt.empty());
        }));
    }

    /**
     * Waits, and prints each as it then stands, in the document that the function makes of their array.
     *
     * @return 124 if the time ran out, else the exit status of the first that has not succeeded
     */
    int await(Optional<Duration> limit, UnaryOperator<JsonNode> document) {
        invocation.signals().onlyWaits();
        Instant start = Instant.now();
        List<Standing> standings = new ArrayList<>();
        List<String> unfinished = new ArrayList<>();
        for (Item item : items) {
            Duration left = limit.map(time -> time.minus(Duration.between(start, Instant.now())))
                    .orElse(ChronoUnit.FOREVER.getDuration());
            Standing standing = item.await().apply(left);
            standings.add(standing);
            if (standing.exitStatus().isEmpty()) {
                unfinished.add(item.name());
            }
        }
        invocation
                .terminal()
                .result(
                        () -> document.apply(Json.MAPPER
                                .createArrayNode()
                                .addAll(standings.stream()
                                        .map(standing -> ResultJson.whenWritten(standing.json()))
                                        .toList())),
                        () -> standings.stream().map(Standing::text).collect(Collectors.joining("\n\n")));
        if (!unfinished.isEmpty()) {
            throw new OutpostException(
                    ErrorCode.TIMED_OUT,
                    "Not ended after " + Durations.format(limit.orElse(Duration.ZERO)) + ": "
                            + String.join(", ", unfinished) + ".",
                    "Nothing was cancelled.");
        }
        return standings.stream()
                .mapToInt(standing -> standing.exitStatus().orElseThrow())
                .filter(status -> status != 0)
                .findFirst()
                .orElse(0);
    }
}
