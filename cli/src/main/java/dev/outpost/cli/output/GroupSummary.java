package dev.outpost.cli.output;

import dev.outpost.io.Durations;
import dev.outpost.io.Json;
import dev.outpost.json.ResultJson;
import dev.outpost.result.Failure;
import dev.outpost.result.GroupResult;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.result.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A speculation or a batch as people and scripts read it. */
public final class GroupSummary {
    private GroupSummary() {}

    public static ArrayNode runs(GroupResult result) {
        return Json.MAPPER
                .createArrayNode()
                .addAll(result.members().stream()
                        .map(member -> ResultJson.whenWritten(() -> run(member)))
                        .toList());
    }

    public static ObjectNode speculation(GroupResult result, Optional<Failure> failure) {
        ObjectNode document = Json.object()
                .put("status", ResultJson.name(failure.map(Status::after).orElse(Status.SUCCEEDED)));
        result.winner().ifPresent(winner -> document.set("winner", run(winner)));
        document.set("candidates", runs(result)).set("usage", ResultJson.usage(result.usage()));
        failure.ifPresent(error -> document.set("error", ResultJson.error(error)));
        return document;
    }

    private static ObjectNode run(GroupResult.Member member) {
        ObjectNode run = member.run()
                .map(ResultJson::of)
                .orElseGet(() -> Json.object().put("status", member.error().isPresent() ? "failed" : "cancelled"));
        member.error().ifPresent(error -> run.set("error", ResultJson.error(error)));
        run.put("label", member.label())
                .put("verdict", ResultJson.name(member.verdict()))
                .set("usage", ResultJson.usage(member.usage()));
        member.score().ifPresent(score -> run.put("score", score));
        return run;
    }

    public static String text(GroupResult result, Path here) {
        boolean scored =
                result.members().stream().anyMatch(member -> member.score().isPresent());
        Table table = new Table(cells(scored, "Score", "Task", "Run", "Verdict", "Diff", "Tokens", "Time"));
        for (GroupResult.Member member : result.members()) {
            table.add(cells(
                    scored,
                    member.score().isPresent()
                            ? Double.toString(member.score().getAsDouble()).replaceFirst("\\.0$", "")
                            : "",
                    member.label(),
                    member.run().map(Result::id).orElse(""),
                    verdict(member, result),
                    member.run()
                            .map(Result::diff)
                            .map(diff -> Words.count(diff.files(), "file") + ", +" + diff.insertions() + " -"
                                    + diff.deletions())
                            .orElse(""),
                    Words.number(member.usage().total()),
                    Durations.measured(member.time())));
        }
        String remarks = result.members().stream()
                .filter(member -> result.winner().filter(member::equals).isEmpty())
                .flatMap(member -> Stream.concat(
                        refusal(member).stream(), member.run().stream().flatMap(run -> remarks(member, run).stream())))
                .collect(Collectors.joining("\n"));
        return table
                + (remarks.isEmpty() ? "" : "\n\n" + remarks)
                + result.winner()
                        .flatMap(GroupResult.Member::run)
                        .map(run -> "\n\n" + RunSummary.of(run, here))
                        .orElse("");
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
        if (run.keptUncommitted() && member.verdict() != Verdict.CANCELLED) {
            lines.add(label + " left files uncommitted. See them: outpost diff " + run.id());
        }
        return lines;
    }

    private static String verdict(GroupResult.Member member, GroupResult result) {
        String word = result.winner().filter(member::equals).isPresent()
                ? "winner"
                : ResultJson.name(member.verdict()).replace('_', ' ');
        if (member.verdict() == Verdict.NO_CHANGES
                && member.run().filter(Result::keptUncommitted).isPresent()) {
            return word + " (not committed)";
        }
        return word
                + member.error()
                        .filter(error -> member.verdict() == Verdict.FAILED)
                        .map(error -> " (" + ResultJson.name(error.code()) + ")")
                        .orElse("");
    }

    private static List<String> cells(boolean withLast, String last, String... first) {
        return Stream.concat(Stream.of(first), withLast ? Stream.of(last) : Stream.empty())
                .toList();
    }
}
