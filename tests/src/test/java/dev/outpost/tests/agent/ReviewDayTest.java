package dev.outpost.tests.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.support.Await;
import dev.outpost.support.Cli;
import dev.outpost.support.Gitea;
import dev.outpost.support.Lab;
import dev.outpost.testkit.model.ScriptedModel;
import dev.outpost.testkit.model.Step;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A day's work with the real Claude Code on Docker, and a real Gitea. */
class ReviewDayTest extends AgentScenario {
    private final List<ScriptedModel> models = new ArrayList<>();

    @AfterEach
    void stopModels() {
        models.forEach(ScriptedModel::close);
    }

    private Cli.Outcome outpost(String... arguments) {
        return new Cli(user).run(arguments).expect(0);
    }

    /** Detaches a run whose model commits this file, and then says this. */
    private void handOver(String file, String reply, String... arguments) {
        ScriptedModel own = ScriptedModel.start(
                Lab.hostAddress(),
                Step.run("echo %1$s > %1$s; git add %1$s; git commit -qm 'Add %1$s'".formatted(file)),
                Step.say(reply));
        models.add(own);
        outpost(Stream.concat(Stream.of("run", "--detach", "--base-url=" + own.anthropicUrl()), Stream.of(arguments))
                .toArray(String[]::new));
    }

    @Test
    void threeHeldRunsAreLandedDiscardedAndProposed() throws IOException {
        try (Gitea gitea = new Gitea(user)) {
            gitea.connect();
            gitea.api("owner", "repos/owner/shop/issues", Json.object().put("title", "An open issue"));
            user.environment().put("ANTHROPIC_API_KEY", RealAgentTest.SECRET);
            FileTrees.write(
                    user.home().resolve(".config/outpost/config.toml"), """
                review = true
                verify = "ls *.txt"
                forge = "gitea=%s"
                [docker]
                image = "%s"
                """.formatted(gitea.site(), Lab.agentImage()));

            handOver("importer.txt", "Done.", "--name=importer", "Write the importer.");
            handOver("rewrite.txt", "Done.", "--name=rewrite", "Rewrite it all.");
            handOver(
                    "export.txt",
                    "Thanks, @reader. This closes #1.",
                    "--name=export",
                    "Write the export for @reader, fixes #1");
            assertThat(outpost("wait", "--json", "importer", "rewrite", "export")
                            .json()
                            .valueStream()
                            .map(run -> run.path("status").asString()))
                    .containsExactly("held", "held", "held");
            assertThat(user.sh("git log --format=%s main")).isEqualTo("first");

            handOver("tests.txt", "Now with tests.", "--resume=importer", "It needs tests.");
            assertThat(outpost("wait", "importer").out()).contains("is held", "2 commits to review");
            assertThat(models.get(3).requests().get(0).body())
                    .containsSubsequence("Write the importer.", "It needs tests.");
            user.sh("git commit -q --allow-empty -m Meanwhile");
            outpost("land", "importer");
            assertThat(outpost("show", "importer").out())
                    .containsSubsequence(
                            "Write the importer.",
                            "It needs tests.",
                            "passed",
                            "passed",
                            "| tests.txt",
                            "merged into main",
                            "at list prices");

            outpost("discard", "rewrite");

            assertThat(outpost("push", "export", "--pr").out())
                    .contains("Pull request: " + gitea.site() + "/owner/shop/pulls/2");
            handOver("formats.txt", "Added the formats.", "--resume=export", "Add more formats.");
            assertThat(outpost("wait", "export").out()).contains("is held", "Update the pull request");
            assertThat(gitea.api("owner", "repos/owner/shop/pulls/2/commits", null))
                    .hasSize(1);
            outpost("push", "export");

            JsonNode pulls = gitea.api("owner", "repos/owner/shop/pulls", null);
            assertThat(pulls).hasSize(1);
            assertThat(pulls.at("/0/body").asString())
                    .containsSubsequence(
                            "Write the export", "Thanks,", "Add more formats.", "Add export.txt", "Add formats.txt");
            Await.until(
                    "the pull request has both commits",
                    () -> gitea.api("owner", "repos/owner/shop/pulls/2/commits", null)
                                    .size()
                            == 2);
            assertThat(user.sh("git ls-tree --name-only main").lines())
                    .containsExactly("README.md", "importer.txt", "tests.txt");
            assertThat(outpost("runs").out())
                    .containsPattern("discarded.*rewrite")
                    .doesNotContain("held");

            // Gitea notes a reference on the issue as it stores the text, and queues the notifications in order.
            assertThat(gitea.api("owner", "repos/owner/shop/issues/1/timeline", null))
                    .isEmpty();
            gitea.api(
                    "owner",
                    "repos/owner/shop/issues",
                    Json.object().put("title", "A real mention").put("body", "@reader, see #1"));
            Await.until(
                    "the real mention arrives",
                    () -> !gitea.api("reader", "notifications", null).isEmpty());
            assertThat(gitea.api("reader", "notifications", null)
                            .valueStream()
                            .map(note -> note.at("/subject/title").asString()))
                    .containsExactly("A real mention");
            assertThat(gitea.api("owner", "repos/owner/shop/issues/1/timeline", null))
                    .hasSize(1);
        }
    }
}
