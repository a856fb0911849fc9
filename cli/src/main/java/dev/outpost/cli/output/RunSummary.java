package dev.outpost.cli.output;

import dev.outpost.io.Dollars;
import dev.outpost.io.Scripts;
import dev.outpost.result.Commit;
import dev.outpost.result.DiffSummary;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.result.Usage;
import dev.outpost.run.Runs;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run as people read it: the agent's answer, the commits, where the work is, and what to type next. */
public final class RunSummary {
    private static final int COMMITS_SHOWN = 20;

    private static final int STOPPED_TO_PROTECT = ErrorCode.CONFLICT.exitStatus();

    private RunSummary() {}

    /** For the run's own command, which goes on to print the error. A remedy that says how to merge is not repeated. */
    public static String of(Result result, Path here) {
        boolean advised = result.error()
                .filter(error -> error.code().exitStatus() == STOPPED_TO_PROTECT
                        || error.advice().offers("outpost land")
                        || error.advice().offers("outpost push")
                        || error.advice().offers("outpost run --resume"))
                .isPresent();
        List<String> lines = new ArrayList<>(List.of(account(result, here)));
        if (!advised && !result.needsRecovery()) {
            lines.addAll(NextSteps.of(result));
        }
        return String.join("\n", lines);
    }

    private static String account(Result result, Path here) {
        List<String> lines = new ArrayList<>();
        if (!result.text().isBlank()) {
            lines.add(result.text().stripTrailing() + "\n");
        }
        lines.add("Run " + result.id() + " " + standing(result) + ": " + outcome(result) + ".");
        result.waitingFor().ifPresent(lines::add);
        List<Commit> commits = result.commits();
        commits.stream()
                .limit(COMMITS_SHOWN)
                .forEach(commit ->
                        lines.add("  " + Words.shortId(commit.oid()) + " " + Printable.line(commit.subject())));
        if (commits.size() > COMMITS_SHOWN) {
            lines.add("  and " + Words.number(commits.size() - COMMITS_SHOWN) + " more");
        }
        DiffSummary diff = result.diff();
        if (diff.files() > 0) {
            lines.add("  " + Words.count(diff.files(), "file") + " changed, +" + Words.number(diff.insertions()) + " -"
                    + Words.number(diff.deletions()));
        }
        if (result.usage().total() > 0) {
            lines.add(tokens(result.usage()));
        }
        lines.addAll(leftovers(result));
        lines.addAll(next(result, here));
        return String.join("\n", lines);
    }

    private static String standing(Result result) {
        String status = Words.status(result);
        String time = Words.time(result.duration());
        String after = result.finishedAt().isPresent() ? " after " + time : "";
        return switch (result.status()) {
            case RUNNING -> "has been running for " + time;
            case QUEUED, WAITING, DISCARDED -> "is " + status;
            case HELD -> "is " + status + after;
            case CANCELLED, ABANDONED -> "was " + status + after;
            case SUCCEEDED, FAILED -> (Words.blocked(result).isPresent() ? "was " : "") + status + after;
        };
    }

    /** The same for someone who comes to the run later: also what it was, why it failed, and how to merge its work. */
    public static String inFull(Result result, Runs runs, Path here) {
        return inFull(result, result.title(), List.of(), runs, here);
    }

    /** The same with the whole brief, and with these lines on its checks. */
    static String inFull(Result result, String brief, List<String> checks, Runs runs, Path here) {
        List<String> lines = new ArrayList<>();
        Words.labelled("Brief", brief).ifPresent(lines::add);
        result.group()
                .ifPresent(group -> lines.add("Part of " + Printable.line(group) + ", as "
                        + Printable.line(result.label().orElse("")) + "."));
        lines.add("Started " + result.startedAt().truncatedTo(ChronoUnit.SECONDS) + " in " + result.repository()
                + ", on " + result.provider()
                + result.agent().map(agent -> " with " + agent).orElse("") + ".");
        result.error()
                .ifPresent(error -> lines.add("Error: " + error.message()
                        + (NextSteps.isSettled(result)
                                ? ""
                                : "\n" + error.advice().forCommandLine())));
        lines.addAll(checks);
        lines.add("\n" + account(result, here));
        Activity.of(result, runs)
                .ifPresent(now -> lines.add("Now: " + now.phase()
                        + (now.detail().isEmpty() ? "" : " (" + Words.shortened(now.detail(), 100) + ")")));
        lines.addAll(howToGoOn(result));
        return String.join("\n", lines);
    }

    /** What a recovery saved, and how to go on. The error that made it necessary is history by now. */
    public static String recovered(Result result, Path here) {
        return Stream.concat(Stream.of(account(result, here)), howToGoOn(result).stream())
                .collect(Collectors.joining("\n"));
    }

    static List<String> leftovers(Result result) {
        List<String> lines = new ArrayList<>();
        result.pullRequest().ifPresent(url -> lines.add("Pull request: " + Printable.line(url)));
        result.notes().forEach(note -> lines.add("Note: " + note));
        result.continuedBy()
                .ifPresentOrElse(
                        later -> lines.add("Run " + later + " took its work over: outpost show " + later),
                        () -> keptRef(result).ifPresent(ref -> lines.add("Work that did not land is kept in " + ref)));
        return lines;
    }

    /** The ref is worth naming unless all of the work is where the user wants it: held, pushed or discarded. */
    private static Optional<String> keptRef(Result result) {
        boolean asWanted = result.status() == Status.DISCARDED
                || (!result.keptUncommitted()
                        && (result.status() == Status.HELD || result.pushedTo().isPresent()));
        return result.recoveryRef().filter(ref -> !asWanted);
    }

    private static List<String> howToGoOn(Result result) {
        if (!result.status().hasEnded()) {
            return List.of("Follow it: outpost logs -f " + result.id());
        }
        if (result.needsRecovery()) {
            return List.of("Save its work and remove its sandbox: outpost recover " + result.id());
        }
        return NextSteps.of(result);
    }

    private static String outcome(Result result) {
        if (result.commits().isEmpty()) {
            return !result.status().hasEnded() || result.needsRecovery() ? "no commits fetched so far" : "no commits";
        }
        String commits = Words.count(result.commits().size(), "commit");
        if (result.integratedInto().isPresent()) {
            return commits + " merged into " + result.integratedInto().get() + DeliverySummary.asCopy(result);
        }
        if (result.pushedTo().isPresent()) {
            return commits + " pushed to " + result.pushedTo().get();
        }
        if (result.status() == Status.HELD) {
            return commits + " to review";
        }
        return commits
                + (result.status() == Status.SUCCEEDED || result.deliveredTo().isPresent()
                        ? " on " + result.branch() + DeliverySummary.asCopy(result)
                        : result.awaitsLanding() && result.status().hasEnded() ? ", not merged" : "");
    }

    private static String tokens(Usage usage) {
        String cost = usage.costUsd().isPresent()
                ? " (" + Dollars.estimate(usage.costUsd().getAsDouble()) + " at list prices)"
                : "";
        return "Tokens: " + Words.number(usage.input()) + " in, " + Words.number(usage.cached()) + " cached, "
                + Words.number(usage.output()) + " out" + cost;
    }

    private static List<String> next(Result result, Path here) {
        String git = here.equals(result.repository())
                ? "git "
                : "git -C " + Scripts.quote(result.repository().toString()) + " ";
        String start = Words.shortId(result.startCommit());
        List<String> lines = new ArrayList<>();
        String tip = result.commits().isEmpty()
                ? start
                : Words.shortId(
                        result.commits().get(result.commits().size() - 1).oid());
        if (!result.commits().isEmpty() && result.status() != Status.HELD) {
            lines.add("Review the commits: " + git + "log -p " + start + ".." + tip);
        }
        String landed = result.integratedInto().isPresent()
                        || result.status() == Status.HELD
                        || result.pushedTo().isPresent()
                ? tip
                : start;
        keptRef(result).ifPresent(ref -> lines.add("See the kept work:  " + git + "diff " + landed + " " + ref));
        return lines;
    }
}
