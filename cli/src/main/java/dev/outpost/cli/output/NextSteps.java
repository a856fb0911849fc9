package dev.outpost.cli.output;

import dev.outpost.result.CheckState;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Failure;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The commands with which the user goes on from a run that has ended. */
final class NextSteps {

    private NextSteps() {}

    /** A guard's remedy says how to get past it, and work that failed its check would only fail it again. */
    static List<String> of(Result result) {
        String id = result.id();
        Optional<ErrorCode> code = result.error().map(Failure::code);
        if (result.status() == Status.DISCARDED) {
            return result.recoveryRef().isEmpty()
                    ? List.of()
                    : List.of("Until it is pruned, you can still see it (outpost diff " + id
                            + "), export it, or land it.");
        }
        if (result.continuedBy().isPresent()
                || code.filter(ErrorCode::isFromGuard).isPresent()) {
            return List.of();
        }
        if (result.status() == Status.HELD) {
            return ofHeld(result);
        }
        List<String> lines = new ArrayList<>();
        boolean failedCheck = code.equals(Optional.of(ErrorCode.CHECK_FAILED)) && !isSettled(result);
        String merge = result.check() == CheckState.NOT_PASSED ? "Check and merge" : "Merge";
        if (result.awaitsPush() && !failedCheck) {
            lines.add("Push the commits:   outpost push " + id);
        } else if (result.awaitsLanding() && !failedCheck && result.pushedTo().isEmpty()) {
            lines.add(
                    result.pullRequest().isPresent()
                            ? "Update the pull request: outpost push " + id
                            : merge + " the commits:  outpost land " + id);
        }
        if (result.keptUncommitted() && !failedCheck && result.pushedTo().isEmpty()) {
            lines.add(merge + " the work with its uncommitted files: outpost land --auto-commit " + id);
        }
        if (result.status() != Status.SUCCEEDED && !isSettled(result) && !failedCheck) {
            boolean began = result.recoveryRef().isPresent()
                    || !result.text().isEmpty()
                    || result.usage().total() > 0;
            lines.add((began ? "Let the agent carry on" : "Try it again") + ": outpost run --resume " + id);
        }
        return lines;
    }

    private static List<String> ofHeld(Result result) {
        String id = result.id();
        return List.of(
                "Read it:       outpost diff " + id,
                "Land it:       outpost land " + id,
                result.pullRequest().isPresent()
                        ? "Update the pull request: outpost push " + id
                        : result.awaitsPush()
                                ? "Push it:       outpost push " + id
                                : "Open a PR:     outpost push " + id + " --pr",
                "Send it back:  outpost run --resume " + id + " 'What to change'",
                "Throw it away: outpost discard " + id);
    }

    /** Whether its work has reached a branch or a later run, or is unwanted, so that the remedy for its error is out of date. */
    static boolean isSettled(Result result) {
        return result.continuedBy().isPresent()
                || result.status() == Status.DISCARDED
                || (!result.awaitsPush()
                        && (result.deliveredTo().isPresent()
                                || result.pushedTo().isPresent()));
    }
}
