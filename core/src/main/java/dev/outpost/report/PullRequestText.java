package dev.outpost.report;

import dev.outpost.io.Dollars;
import dev.outpost.result.Commit;
import dev.outpost.result.Result;
import dev.outpost.result.Usage;
import dev.outpost.run.RunReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The title and the text of a pull request, from the runs of one piece of work. They fit into GitHub's 65,536 characters. */
record PullRequestText(List<RunReport.Step> steps) {
    private static final int LONGEST_TITLE = 150;
    private static final int LONGEST_TEXT = 4000;
    private static final int LATER_STEPS_SHOWN = 3;

    String title() {
        String first = steps.get(0).run().title();
        return InertText.line(
                first.isBlank()
                        ? commits().stream().findFirst().map(Commit::subject).orElse("Run " + last().id())
                        : first,
                LONGEST_TITLE);
    }

    String markdown() {
        List<String> parts = new ArrayList<>();
        for (int at = 0; at < steps.size(); at++) {
            RunReport.Step step = steps.get(at);
            if (at == 0 || at >= steps.size() - LATER_STEPS_SHOWN) {
                boolean sameBrief =
                        at > 0 && step.brief().equals(steps.get(at - 1).brief());
                add(parts, at == 0 ? "Brief" : "Sent back with", sameBrief ? "" : step.brief());
                add(
                        parts,
                        "What the agent says",
                        sameBrief
                                        && step.run()
                                                .text()
                                                .equals(steps.get(at - 1).run().text())
                                ? ""
                                : step.run().text());
            }
        }
        add(
                parts,
                "Commits",
                commits().stream()
                        .map(commit -> commit.oid().substring(0, 10) + " " + commit.subject())
                        .collect(Collectors.joining("\n")));
        parts.add("## Check");
        parts.add(
                switch (last().check()) {
                    case NONE -> "The work was not checked.";
                    case PASSED -> "The work has passed its check.";
                    case NOT_PASSED -> "**The work has not passed its check.**";
                });
        last().verify().ifPresent(script -> parts.add(InertText.block(script, LONGEST_TEXT)));
        parts.add("---");
        parts.add(origin());
        return String.join("\n\n", parts) + "\n";
    }

    private static void add(List<String> parts, String heading, String text) {
        if (!text.isBlank()) {
            parts.addAll(List.of("## " + heading, InertText.block(text, LONGEST_TEXT)));
        }
    }

    private Result last() {
        return steps.get(steps.size() - 1).run();
    }

    /** A run that takes work over lists the earlier commits too, as they then are. */
    private List<Commit> commits() {
        return steps.stream()
                .map(RunReport.Step::run)
                .filter(run -> run.continuedBy().isEmpty() || run.id().equals(last().id()))
                .flatMap(run -> run.commits().stream())
                .toList();
    }

    private String origin() {
        Usage usage = steps.stream().map(step -> step.run().usage()).reduce(Usage.NONE, Usage::plus);
        return "Outpost run `" + last().id() + "`"
                + last().agent()
                        .filter(agent -> agent.matches("[\\w-]+"))
                        .map(agent -> ", with `" + agent + "`")
                        .orElse("")
                + (steps.size() == 1 ? "" : ", the last of " + steps.size())
                + (usage.total() == 0 ? "" : String.format(Locale.ROOT, ": %,d tokens", usage.total()))
                + (usage.costUsd().isPresent()
                        ? ", " + Dollars.estimate(usage.costUsd().getAsDouble())
                        : "") + ".";
    }
}
