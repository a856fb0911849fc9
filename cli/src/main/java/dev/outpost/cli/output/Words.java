package dev.outpost.cli.output;

import dev.outpost.event.Phase;
import dev.outpost.io.Dollars;
import dev.outpost.io.Durations;
import dev.outpost.json.ResultJson;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.result.Usage;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Numbers and names as the command line writes them, in any locale. */
public final class Words {
    private Words() {}

    public static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    static String number(long number) {
        return Long.toString(number).replaceAll("(?<=\\d)(?=(?:\\d{3})+$)", ",");
    }

    /** As one line of at most about this many characters. */
    public static String shortened(String text, int length) {
        String line = Printable.line(text);
        return line.codePointCount(0, line.length()) <= length
                ? line
                : line.substring(0, line.offsetByCodePoints(0, length)) + "...";
    }

    /** What a run does in this phase. */
    static String phase(Phase phase) {
        return switch (phase) {
            case QUEUED -> "queued";
            case WAITING -> "waiting for the model";
            case STARTING -> "starting the sandbox";
            case PREPARING -> "preparing the environment";
            case SETUP -> "running the setup";
            case AGENT -> "agent working";
            case COLLECTING -> "fetching the work";
            case CHECKING -> "running the check";
            case LANDING -> "landing";
            case PUSHING -> "pushing";
            case CLOSING -> "cleaning up";
        };
    }

    /** What stands in the way of a run whose work is sound and could not land. */
    static Optional<String> blocked(Result run) {
        return run.error()
                .filter(error -> run.status() == Status.FAILED && error.code() == ErrorCode.CONFLICT)
                .map(error -> run.hasMergeConflict() ? "blocked by a merge conflict" : "blocked by your changes");
    }

    /** With the time until which a run is waiting. */
    public static String status(Result run) {
        return blocked(run).orElse(ResultJson.name(run.status()))
                + run.waitingUntil()
                        .map(until -> " until " + Durations.moment(until))
                        .orElse("");
    }

    /** Empty text if it is not known. */
    static String cost(Usage usage) {
        return usage.costUsd().isPresent() ? Dollars.rounded(usage.costUsd().getAsDouble()) : "";
    }

    /** In whole seconds from a minute on. */
    static String time(Duration time) {
        return Durations.measured(time.toMinutes() > 0 ? time.truncatedTo(ChronoUnit.SECONDS) : time);
    }

    /** The time, the tokens and the cost, as far as there are any. */
    static String totals(Duration time, Usage usage) {
        return Stream.of(time(time) + " of work", usage.total() == 0 ? "" : count(usage.total(), "token"), cost(usage))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(", "));
    }

    static String shortId(String oid) {
        return oid.substring(0, Math.min(oid.length(), 10));
    }

    /** A text after its label, with its further lines indented, so that none of them passes for Outpost's own. Empty for a blank text. */
    static Optional<String> labelled(String label, String text) {
        return Optional.of(text.strip())
                .filter(whole -> !whole.isEmpty())
                .map(whole -> label + ": " + whole.replace("\n", "\n  "));
    }
}
