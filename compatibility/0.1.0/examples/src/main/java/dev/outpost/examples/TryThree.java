package dev.outpost.examples;

import dev.outpost.Outpost;
import dev.outpost.agent.acp.AcpAgent;
import dev.outpost.agent.claude.ClaudeCode;
import dev.outpost.agent.codex.Codex;
import dev.outpost.job.Brief;
import dev.outpost.job.Cache;
import dev.outpost.job.GroupOptions;
import dev.outpost.job.SandboxOptions;
import dev.outpost.job.Speculation;
import dev.outpost.job.Task;
import dev.outpost.result.GroupResult;

/** Three candidates try one brief, and the first whose tests pass is merged. */
public final class TryThree {
    private TryThree() {}

    public static void main(String[] args) {
        Task.Builder task = Task.builder()
                .brief(Brief.text("Make the importer accept empty files, and commit."))
                .verify("mvn -q verify")
                .retries(1);
        GroupOptions candidates = GroupOptions.builder(
                        SandboxOptions.builder().cache(Cache.of("maven")).build())
                .task("claude", task.agent(ClaudeCode.create()).build())
                .task("codex", task.agent(Codex.create()).build())
                .task("gemini", task.agent(AcpAgent.gemini()).build())
                .name("empty-files")
                .build();

        GroupResult result =
                Outpost.create().speculate(Speculation.of(candidates).integrating());
        System.out.println(result.winner().orElseThrow().label() + " won, for " + result.usage());
    }
}
