package dev.outpost.cli.command;

import dev.outpost.agent.Agent;
import dev.outpost.cli.option.AgentOptions;
import dev.outpost.cli.option.BriefOptions;
import dev.outpost.cli.option.GroupFlags;
import dev.outpost.cli.option.TaskOptions;
import dev.outpost.cli.output.GroupSummary;
import dev.outpost.cli.output.Words;
import dev.outpost.cli.settings.Value;
import dev.outpost.job.Brief;
import dev.outpost.job.GroupOptions;
import dev.outpost.job.Speculation;
import dev.outpost.job.Task;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Lets several candidates try one brief. */
@Command(
        description = "Let several agents try a brief, and take the one that passes a check.",
        footer = "%nRepeat --agent, --command or --brief-file for more candidates. --verify is required.")
public final class SpeculateCommand extends Subcommand {
    @Mixin
    private BriefOptions brief;

    @Option(names = "--copies", paramLabel = "N", description = "Try each agent and brief N times. Default: 1")
    private int copies = 1;

    @Option(
            names = "--score",
            paramLabel = "SH",
            description = "Let all finish. The highest number that this prints wins.")
    private @Nullable String score;

    @Option(names = "--token-budget", paramLabel = "N", description = "The most tokens for all candidates together.")
    private @Nullable Long tokenBudget;

    @Option(names = "--time-budget", paramLabel = "TIME", description = "The most time in which to find a winner.")
    private @Nullable String timeBudget;

    @Option(names = "--integrate", description = "Merge the winner.")
    private boolean integrate;

    @Mixin
    private GroupFlags flags;

    @Mixin
    private NewRun request;

    @Mixin
    private TaskOptions reply;

    @Override
    public List<String> refusedFlags() {
        return List.of("--resume", "--branch", "--from");
    }

    @Override
    public int run(Invocation invocation) {
        if (copies < 1) {
            throw new OutpostException(ErrorCode.INVALID_INPUT, "--copies is " + copies + ".", "Give 1 or more.");
        }
        NewRun.Loaded loaded = request.load(invocation);
        AgentOptions agents = request.options().agent();
        Task.Builder task = reply.apply(request.options().task(loaded.settings()));
        Map<String, Brief> briefs = brief.briefs(!agents.isCommand());
        GroupOptions.Builder group = flags.builder(loaded.sandbox());
        List<Agent> candidates = agents.candidates(loaded.settings());
        // Copies come last, so that the first runs to start are all different.
        for (int copy = 0; copy < copies; copy++) {
            briefs.forEach((file, text) -> candidates.forEach(agent -> group.task(
                    Words.shortened(agent.identity(), 40) + (briefs.size() > 1 ? " " + file : ""),
                    task.agent(agent).brief(text).build())));
        }
        return Groups.run(
                invocation,
                group,
                options -> invocation.outpost().speculate(speculation(options)),
                GroupSummary::speculation);
    }

    private Speculation speculation(GroupOptions candidates) {
        Speculation speculation = Speculation.of(candidates);
        speculation = score == null ? speculation : speculation.withScore(score);
        speculation = tokenBudget == null ? speculation : speculation.withTokenBudget(tokenBudget);
        speculation = timeBudget == null ? speculation : speculation.withTimeBudget(Value.duration(timeBudget));
        return integrate ? speculation.integrating() : speculation;
    }
}
