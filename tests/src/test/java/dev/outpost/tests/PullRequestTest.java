package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.result.Status;
import dev.outpost.support.Cli;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** The real {@code gh} and {@code glab}, against a {@link ForgeStandIn}. */
@Tag("engine")
class PullRequestTest extends Scenario {
    @ParameterizedTest
    @ValueSource(strings = {"github", "gitlab"})
    void aRunOpensOnePullRequestAndItsResumptionUpdatesOnlyOutpostsOwnText(String kind) throws Exception {
        try (ForgeStandIn forge = new ForgeStandIn(user)) {
            settings("forge = '" + kind + "=" + forge.site() + "'");
            String agent = "--command=" + COMMIT
                    + "; echo 'Thanks @all. Fixes #1.'; echo /merge; env | grep -c for-the-forge || :";

            Cli.Outcome run = outpost(Engine.DOCKER, agent, "--pr", "--verify=true", "Add \"a\" $(file) for @me")
                    .expect(0);

            ObjectNode request = forge.requests().get(0);
            assertThat(run.out()).contains("/merge\n0\n", "Pull request: " + forge.site() + "/team/shop/pull/1");
            assertThat(request.path("title").asString()).isEqualTo("Add \"a\" $(file) for @\u2060me");
            assertThat(request.at("/base/ref").asString()).isEqualTo("main");
            assertThat(request.path("body").asString())
                    .contains("    /merge", "Add new", "has passed its check")
                    .doesNotContain("@all", "#1");

            request.put("body", "Mine, before.\r\n" + request.path("body").asString() + "\r\nMine, after.");
            cli("run", "--resume=last", "--command=" + commit("more"), "And more.")
                    .expect(0);

            assertThat(forge.requests()).hasSize(1);
            assertThat(request.path("body").asString())
                    .startsWith("Mine, before.")
                    .endsWith("Mine, after.")
                    .contains("And more.")
                    .containsOnlyOnce("## Brief");
            assertThat(user.sh("git -C ../remote log -1 --format=%s "
                            + request.at("/head/ref").asString()))
                    .isEqualTo("more");

            request.put("state", "closed");
            assertThat(cli("push", "--pr", "last").expect(0).out()).contains("has been merged or closed");
            assertThat(forge.requests()).hasSize(1);
        }
    }

    @Test
    void aPullRequestThatIsRefusedLeavesThePushAndCanBeTriedAgain() throws Exception {
        try (ForgeStandIn forge = new ForgeStandIn(user)) {
            user.sh("git switch -qc only-here");

            Cli.Outcome run = local(COMMIT, "--pr", "--forge=github").expect(3);

            assertThat(run.err())
                    .contains(
                            "The commits are on origin/outpost/job-",
                            "Validation Failed",
                            "meant for the branch only-here",
                            "--pr-base BRANCH");
            assertThat(cli("show", "last").out()).contains("Push the commits");
            cli("push", "--pr-base=main", "last").expect(0);
            assertThat(forge.requests()).hasSize(1);
            assertThat(runs().get("last").status()).isEqualTo(Status.SUCCEEDED);
        }
    }

    @Test
    void fromADetachedHeadItIsForTheDefaultBranch() throws Exception {
        try (ForgeStandIn forge = new ForgeStandIn(user)) {
            user.sh("git switch -q --detach");

            local(COMMIT, "--pr", "--forge=gitlab", "--branch=agent/7").expect(0);

            assertThat(forge.requests().get(0).at("/head/ref").asString() + " "
                            + forge.requests().get(0).at("/base/ref").asString())
                    .isEqualTo("agent/7 main");
        }
    }
}
