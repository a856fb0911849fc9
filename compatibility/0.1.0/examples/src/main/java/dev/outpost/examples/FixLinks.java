package dev.outpost.examples;

import dev.outpost.Outpost;
import dev.outpost.agent.claude.ClaudeCode;
import dev.outpost.job.BranchMode;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.provider.docker.DockerSandboxProvider;
import dev.outpost.result.Result;
import java.nio.file.Path;

/** Has Claude Code mend a README. The arguments are the repository and the image, such as outpost-agent:latest. */
public final class FixLinks {
    private FixLinks() {}

    public static void main(String[] args) {
        Job job = Job.builder()
                .repository(Path.of(args[0]))
                .sandboxProvider(DockerSandboxProvider.builder().image(args[1]).build())
                .branchMode(BranchMode.integrate())
                .agent(ClaudeCode.create())
                .brief(Brief.text("Fix the broken links in the README and commit the change."))
                .build();

        Result result = Outpost.create().dispatch(job); // Throws OutpostException unless the run succeeds.
        System.out.println(result.text());
        result.commits().forEach(commit -> System.out.println(commit.oid() + " " + commit.subject()));
    }
}
