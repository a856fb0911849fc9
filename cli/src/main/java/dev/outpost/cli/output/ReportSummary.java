package dev.outpost.cli.output;

import dev.outpost.json.ResultJson;
import dev.outpost.result.Failure;
import dev.outpost.result.Result;
import dev.outpost.run.RunReport;
import dev.outpost.run.Runs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A run as its reviewer reads it: with its whole brief, its checks, and the runs that it resumes. */
public final class ReportSummary {
    private static final int OUTPUT_LINES_SHOWN = 20;

    private ReportSummary() {}

    /** The run's own document, with three more keys. */
    public static ObjectNode json(RunReport report) {
        List<RunReport.Step> steps = report.steps();
        ObjectNode document = json(steps.get(steps.size() - 1));
        steps.subList(0, steps.size() - 1).stream().map(ReportSummary::json).forEach(document.putArray("earlier")::add);
        return document;
    }

    private static ObjectNode json(RunReport.Step step) {
        ObjectNode run = ResultJson.of(step.run()).put("brief", step.brief());
        ArrayNode checks = run.putArray("checks");
        for (RunReport.Check check : step.checks()) {
            ObjectNode item = checks.addObject()
                    .put("command", check.command())
                    .put("commit", check.commit())
                    .put("passed", check.passed());
            check.exitStatus().ifPresent(status -> item.put("exitStatus", status));
            item.put("startedAt", check.startedAt().toString())
                    .put("durationMillis", check.duration().toMillis())
                    .put("output", check.output());
        }
        return run;
    }

    public static String text(RunReport report, Runs runs, Path here) {
        List<RunReport.Step> steps = report.steps();
        List<String> parts = new ArrayList<>();
        steps.subList(0, steps.size() - 1).forEach(step -> parts.add(earlier(step)));
        if (steps.size() > 1) {
            parts.add("Run " + report.run().id() + " resumes that. All " + steps.size() + " runs: "
                    + Words.totals(
                            steps.stream().map(step -> step.run().duration()).reduce(Duration.ZERO, Duration::plus),
                            report.usage())
                    + ".");
        }
        RunReport.Step last = steps.get(steps.size() - 1);
        parts.add(RunSummary.inFull(last.run(), last.brief(), checks(last), runs, here));
        return String.join("\n\n", parts);
    }

    private static String earlier(RunReport.Step step) {
        Result run = step.run();
        List<String> lines = new ArrayList<>(List.of(
                "Earlier run " + run.id() + ": " + Words.count(run.commits().size(), "commit") + ", "
                        + Words.totals(run.duration(), run.usage()) + "."));
        Stream.of(
                        Words.labelled("Brief", step.brief()),
                        Words.labelled("The agent said", run.text()),
                        Words.labelled(
                                "Error", run.error().map(Failure::message).orElse("")))
                .flatMap(Optional::stream)
                .forEach(lines::add);
        step.checks().stream().map(ReportSummary::verdict).forEach(lines::add);
        return String.join("\n", lines).replace("\n", "\n  ");
    }

    private static List<String> checks(RunReport.Step step) {
        List<String> lines = new ArrayList<>();
        for (RunReport.Check check : step.checks()) {
            lines.add(verdict(check));
            List<String> output = check.output().lines().toList();
            int skipped = Math.max(0, output.size() - OUTPUT_LINES_SHOWN);
            if (skipped > 0) {
                lines.add("  (" + Words.count(skipped, "earlier line") + " in: outpost show --json "
                        + step.run().id() + ")");
            }
            output.subList(skipped, output.size()).forEach(line -> lines.add("  | " + Printable.line(line)));
        }
        return lines;
    }

    private static String verdict(RunReport.Check check) {
        String verdict = check.passed()
                ? "passed"
                : check.exitStatus().isEmpty()
                        ? "was stopped"
                        : "failed with status " + check.exitStatus().getAsInt();
        return "Check `" + Printable.line(check.command()) + "` on " + Words.shortId(check.commit()) + " " + verdict
                + " after " + Words.time(check.duration()) + ".";
    }
}
