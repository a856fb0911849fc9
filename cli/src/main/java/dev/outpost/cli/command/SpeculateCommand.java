package dev.outpost.cli.command;

import dev.outpost.Outpost;
import dev.outpost.cli.option.GroupFlags;
import dev.outpost.cli.option.JobFlags;
import dev.outpost.cli.output.Words;
import dev.outpost.io.Durations;
import dev.outpost.job.Brief;
import dev.outpost.job.GroupOptions;
import dev.outpost.job.Job;
import dev.outpost.job.Speculation;
import dev.outpost.json.GroupResultJson;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Lets several candidates try one brief. */
@Command(
        description = {
            "Let several agents try one brief, and take the work that passes a check.",
            "Repeat --agent, --command or --brief-file for more candidates. --verify is required."
        },
        footer = {
            "# Merge the work of whichever agent passes the tests first",
            "outpost speculate \"Fix the importer\" --agent claude --agent codex --verify 'npm test' --integrate"
        })
public final class SpeculateCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "BRIEF", description = "What the agent should do.")
    private @Nullable String brief;

    @Option(names = "--copies", paramLabel = "N", description = "Try each agent and brief N times. Default: 1")
    private int copies = 1;

    @Option(
            names = "--score",
            paramLabel = "SH",
            description = "A command that rates each candidate. All finish, and the highest number wins.")
    private @Nullable String score;

    @Option(
            names = "--label",
            paramLabel = "TEXT",
            description = "What to call each --agent, and then each --command. Repeatable.")
    private List<String> labels = new ArrayList<>();

    @Option(names = "--time-budget", paramLabel = "TIME", description = "Stop all candidates after this long.")
    private @Nullable String timeBudget;

    @Option(names = "--integrate", description = "Merge the winner.")
    private boolean integrate;

    @Mixin
    private GroupFlags flags;

    private final JobFlags options = GroupFlags.ofEachRun().without("no-verify");

    @Override
    public void addOptions(CommandSpec command) {
        options.addTo(command);
    }

    @Override
    public List<String> refusedFlags() {
        return List.of("--resume", "--branch", "--from");
    }

    @Override
    public int run(Invocation invocation) {
        if (copies < 1) {
            throw new OutpostException(ErrorCode.INVALID_INPUT, "--copies is " + copies + ".", "Give 1 or more.");
        }
        Map<String, Brief> briefs = options.briefs(invocation.source(), brief);
        List<Job> candidates = options.eachAgent(invocation.source()).stream()
                .map(invocation::resolve)
                .toList();
        if (!labels.isEmpty() && labels.size() != candidates.size()) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "There are " + Words.count(labels.size(), "label") + " for "
                            + Words.count(candidates.size(), "agent") + ".",
                    "Give one --label for each --agent and each --command.");
        }
        GroupOptions.Builder group =
                GroupOptions.builder(invocation.announce(candidates.get(0)).options());
        // Copies come last, so that the first runs to start are all different.
        for (int copy = 0; copy < copies; copy++) {
            briefs.forEach((file, text) -> candidates.forEach(job -> group.task(
                    label(job, candidates.indexOf(job)) + (briefs.size() > 1 ? " " + file : ""),
                    job.task().toBuilder().brief(text).build())));
        }
        Outpost outpost = invocation.outpost();
        return new GroupCalls(
                        "speculation",
                        options -> outpost.speculate(speculation(options)),
                        options -> outpost.detach(speculation(options)),
                        GroupResultJson::of)
                .run(invocation, flags, group);
    }

    private String label(Job candidate, int number) {
        return labels.isEmpty() ? Words.shortened(candidate.task().agent().identity(), 40) : labels.get(number);
    }

    private Speculation speculation(GroupOptions candidates) {
        Speculation speculation = Speculation.of(candidates);
        speculation = score == null ? speculation : speculation.withScore(score);

        speculation = timeBudget == null ? speculation : speculation.withTimeBudget(Durations.parse(timeBudget));
        return integrate ? speculation.integrating() : speculation;
    }
}
