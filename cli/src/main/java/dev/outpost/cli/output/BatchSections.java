package dev.outpost.cli.output;

import dev.outpost.io.Scripts;
import dev.outpost.result.GroupResult;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.result.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A batch's members, sorted by what the user has to do about them, each with the command for that. */
record BatchSections(GroupResult batch, Path here) {
    private static final Pattern COMMAND = Pattern.compile("‹(outpost [^‹›]*+)›");

    private enum Section {
        LANDED("Landed"),
        PUSHED("Pushed"),
        DISCARDED("Discarded"),
        NO_CHANGE("No change"),
        UNDER_WAY("Under way"),
        HELD("Held for review"),
        NEEDS_YOU("Needs you");

        final String heading;

        Section(String heading) {
            this.heading = heading;
        }
    }

    String text() {
        Map<Section, List<GroupResult.Member>> sections = batch.members().stream()
                .collect(Collectors.groupingBy(this::section, TreeMap::new, Collectors.toList()));
        List<String> parts = new ArrayList<>();
        sections.forEach((section, members) ->
                parts.add(section.heading + ": " + members.size() + " (" + GroupSummary.totals(members) + ")\n"
                        + GroupSummary.table(members, batch, member -> next(section, member))));
        if (sections.containsKey(Section.HELD)) {
            parts.add("Land all that are held: outpost land " + Scripts.quote(batch.name()));
        }
        if (sections.containsKey(Section.NEEDS_YOU) && batch.status().hasEnded()) {
            parts.add("Retry those that need you, adding any options to change: " + again() + " --retry-failed");
        }
        return String.join("\n\n", parts);
    }

    private Section section(GroupResult.Member member) {
        return switch (member.verdict()) {
            case PASSED -> member.run().map(BatchSections::ofPassed).orElse(Section.LANDED);
            case DISCARDED -> Section.DISCARDED;
            case NO_CHANGES ->
                member.run().filter(Result::keptUncommitted).isPresent() ? Section.NEEDS_YOU : Section.NO_CHANGE;
            case RUNNING -> Section.UNDER_WAY;
            case NOT_STARTED -> batch.status().hasEnded() ? Section.NEEDS_YOU : Section.UNDER_WAY;
            case FAILED, CANCELLED -> Section.NEEDS_YOU;
        };
    }

    private static Section ofPassed(Result run) {
        return run.status() == Status.HELD
                ? Section.HELD
                : run.pushedTo().isPresent() && run.integratedInto().isEmpty() ? Section.PUSHED : Section.LANDED;
    }

    private String next(Section section, GroupResult.Member member) {
        Result run = member.run().orElse(null);
        if (run == null || member.verdict() == Verdict.NOT_STARTED) {
            return section == Section.NEEDS_YOU ? again() : "";
        }
        return switch (section) {
            case PUSHED -> run.pullRequest().orElse("outpost show " + run.id());
            case LANDED, HELD, DISCARDED -> (run.diff().files() > 0 ? "outpost diff " : "outpost show ") + run.id();
            case NO_CHANGE -> "outpost show " + run.id();
            case UNDER_WAY -> "outpost logs -f " + run.id();
            case NEEDS_YOU -> remedy(member, run);
        };
    }

    private static String remedy(GroupResult.Member member, Result run) {
        if (run.needsRecovery()) {
            return "outpost recover " + run.id();
        }
        if (member.verdict() == Verdict.NO_CHANGES) {
            return "outpost land --auto-commit " + run.id();
        }
        if (member.verdict() == Verdict.CANCELLED) {
            return "outpost run --resume " + run.id();
        }
        // Getting past a guard or a check is for someone who has read why it stopped the work.
        return member.error()
                .flatMap(error ->
                        COMMAND.matcher(error.advice().text()).results().findFirst())
                .map(command -> command.group(1))
                .filter(command ->
                        command.contains(run.id()) && !command.matches(".* (--force|--no-verify|[A-Z]+)\\b.*"))
                .orElse("outpost show " + run.id());
    }

    private String again() {
        return "outpost batch --name " + Scripts.quote(batch.name())
                + (here.startsWith(batch.repository())
                        ? ""
                        : " --repo " + Scripts.quote(batch.repository().toString()));
    }
}
