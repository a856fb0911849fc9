package dev.outpost.cli.output;

import dev.outpost.result.Result;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a landing, a push or a discarding did. */
public final class DeliverySummary {
    private DeliverySummary() {}

    public static String landed(Result result) {
        return summary(
                result,
                result.commits().isEmpty()
                        ? "it has no commits, and its files are in your checkout"
                        : Words.count(result.commits().size(), "commit")
                                + (isOnOwnBranch(result) ? " on " : " landed on ")
                                + result.deliveredTo().orElse(result.branch())
                                + asCopy(result));
    }

    public static String pushed(Result result) {
        return summary(
                result,
                (result.commits().isEmpty()
                                ? "its work"
                                : Words.count(result.commits().size(), "commit")) + " pushed to "
                        + result.pushedTo().orElse(""));
    }

    public static String discarded(Result result) {
        return summary(
                result,
                "discarded"
                        + result.pushedTo()
                                .map(branch -> ". The branch " + branch + " stays on the remote")
                                .orElse(""));
    }

    static String asCopy(Result result) {
        return result.landedAs().map(commit -> ", as " + Words.shortId(commit)).orElse("");
    }

    private static String summary(Result result, String outcome) {
        return Stream.of(
                        List.of("Run " + result.id() + ": " + outcome + "."),
                        RunSummary.leftovers(result),
                        NextSteps.of(result))
                .flatMap(List::stream)
                .collect(Collectors.joining("\n"));
    }

    /** Whether its commits are on the branch that was named for them, and the user has another checked out. */
    private static boolean isOnOwnBranch(Result result) {
        return result.deliveredTo().isPresent() && result.integratedInto().isEmpty() && result.awaitsLanding();
    }
}
