package dev.outpost.cli.output;

import dev.outpost.json.GroupResultJson;
import dev.outpost.json.ResultJson;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Failure;
import dev.outpost.result.GroupResult;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.result.Usage;
import dev.outpost.result.Verdict;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A speculation or a batch as people read it. */
public final class GroupSummary {
    private GroupSummary() {}

    /** For someone who comes to the group later: also why it failed. */
    public static String inFull(GroupResult result, Path here) {
        return text(result, here)
                + result.error()
                        .filter(error -> error.code() != ErrorCode.BATCH_FAILED)
                        .map(error ->
                                "\n\n" + error.message() + " " + error.advice().forCommandLine())
                        .orElse("");
    }

    public static String text(GroupResult result, Path here) {
        String heading = "The " + GroupResultJson.kind(result) + " " + Printable.line(result.name()) + ": "
                + ResultJson.name(result.status()) + ". " + totals(result.members()) + ".\n\n";
        String tables = result.isSpeculation()
                ? table(result.members(), result, member -> "").toString()
                : new BatchSections(result, here).text();
        String remarks = result.members().stream()
                .filter(member -> result.winner().filter(member::equals).isEmpty())
                .flatMap(member -> Stream.concat(
                        refusal(member).stream(), member.run().stream().flatMap(run -> remarks(member, run).stream())))
                .collect(Collectors.joining("\n"));
        return heading
                + tables
                + (remarks.isEmpty() ? "" : "\n\n" + remarks)
                + result.winner()
                        .flatMap(GroupResult.Member::run)
                        .map(run -> "\n\n" + RunSummary.of(run, here))
                        .orElse("");
    }

    static String totals(List<GroupResult.Member> members) {
        return Words.totals(
                members.stream().map(GroupResult.Member::time).reduce(Duration.ZERO, Duration::plus),
                members.stream().map(GroupResult.Member::usage).reduce(Usage.NONE, Usage::plus));
    }

    /** The function gives the command to type next. */
    static Table table(
            List<GroupResult.Member> members, GroupResult result, Function<GroupResult.Member, String> next) {
        Table table = new Table(List.of("Task", "Run", "Verdict", "Diff", "Tokens", "Cost", "Time", "Score", "Next"));
        for (GroupResult.Member member : members) {
            table.add(List.of(
                    member.label(),
                    member.run().map(Result::id).orElse(""),
                    verdict(member, result),
                    member.run()
                            .map(Result::diff)
                            .filter(diff -> diff.files() > 0)
                            .map(diff -> Words.count(diff.files(), "file") + ", +" + diff.insertions() + " -"
                                    + diff.deletions())
                            .orElse(""),
                    Words.number(member.usage().total()),
                    Words.cost(member.usage()),
                    Words.time(member.time()),
                    member.score().isPresent()
                            ? Double.toString(member.score().getAsDouble()).replaceFirst("\\.0$", "")
                            : "",
                    next.apply(member)));
        }
        return table.withoutEmptyColumns();
    }

    /** No record holds the reason why a member was given no run. */
    private static Optional<String> refusal(GroupResult.Member member) {
        return member.error()
                .filter(error -> !member.run()
                        .flatMap(Result::error)
                        .map(Failure::message)
                        .equals(Optional.of(error.message())))
                .map(error -> Printable.line(member.label()) + " was refused: " + error.message() + " "
                        + error.advice().forCommandLine());
    }

    /** What the table cannot show: an answer, what an agent said in place of working, and files that it left behind. */
    private static List<String> remarks(GroupResult.Member member, Result run) {
        String label = Printable.line(member.label());
        List<String> lines = new ArrayList<>();
        if (run.answer().isPresent()) {
            lines.add(label + " answered: " + Printable.line(run.answer().get()));
        } else if (member.verdict() == Verdict.NO_CHANGES && !run.text().isBlank()) {
            lines.add(label + " said: " + Printable.line(run.text()));
        }
        if (run.keptUncommitted() && member.verdict() != Verdict.CANCELLED && member.verdict() != Verdict.DISCARDED) {
            lines.add(label + " left files uncommitted. See them: outpost diff " + run.id());
        }
        return lines;
    }

    private static String verdict(GroupResult.Member member, GroupResult result) {
        if (member.verdict() == Verdict.RUNNING) {
            return Words.status(member.run().orElseThrow());
        }
        String word = result.winner().filter(member::equals).isPresent()
                ? "winner"
                : ResultJson.name(member.verdict()).replace('_', ' ');
        if (result.isSpeculation() && member.run().flatMap(Result::deliveredTo).isPresent()) {
            return word + " (landed)";
        }
        if (result.isSpeculation()
                && member.run().filter(run -> run.status() == Status.HELD).isPresent()) {
            return word + " (held)";
        }
        if (member.verdict() == Verdict.NO_CHANGES
                && member.run().filter(Result::keptUncommitted).isPresent()) {
            return word + " (not committed)";
        }
        Optional<String> blocked = member.run().flatMap(Words::blocked);
        if (member.verdict() == Verdict.FAILED && blocked.isPresent()) {
            return blocked.get();
        }
        return word
                + member.error()
                        .filter(error -> member.verdict() == Verdict.FAILED)
                        .map(error -> " (" + ResultJson.name(error.code()).replace('_', ' ') + ")")
                        .orElse("");
    }
}
