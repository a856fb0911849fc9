package dev.outpost.tests.cloud;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.outpost.event.Phase;
import dev.outpost.io.FileTrees;
import dev.outpost.job.Brief;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Run;
import dev.outpost.support.Await;
import dev.outpost.support.Cli;
import dev.outpost.support.PhaseHooks;
import dev.outpost.support.cloud.CloudStandIn;
import dev.outpost.support.cloud.Mishap;
import dev.outpost.support.cloud.VercelStandIn;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CloudFaultsTest extends CloudFixture {
    /** A mishap that is injected at the agent's phase hits the agent's own command. */
    @RegisterExtension
    final PhaseHooks hooks = new PhaseHooks();

    @ParameterizedTest
    @EnumSource(Cloud.class)
    void cutAndStalledStreamsGoOnWithoutLossOrRepeats(Cloud chosen) {
        use(chosen);
        String big = "; head -c 3000000 /dev/urandom > big; git add big; git commit -qm Big";
        standIn.inject(cloud.download, Mishap.CUT, 2);

        Result result = run(hooks.at(
                Phase.AGENT, job("seq 20000; sleep 1; seq 20001 40000" + big, Map.of("request-seconds", 5)), () -> {
                    standIn.inject(cloud.logs, Mishap.CUT, 3);
                    standIn.inject(cloud.logs, Mishap.STALL, 1);
                }));

        assertThat(result.text()).isEqualTo(user.sh("seq 40000"));
        assertThat(user.sh("git fsck; wc -c < big")).isEqualTo("3000000");
    }

    @ParameterizedTest
    @EnumSource(Cloud.class)
    void anErrorAfterTheActionTookEffectRepeatsNothing(Cloud chosen) {
        use(chosen);
        standIn.inject(cloud.create, Mishap.ERROR_AFTER, 1);
        standIn.inject(cloud.upload, Mishap.ERROR_AFTER, 1);

        Result result = run(hooks.at(Phase.AGENT, job("cat; " + COMMIT).brief(Brief.text("once")), () -> {
            standIn.inject(cloud.start, Mishap.ERROR_AFTER, 1);
            standIn.inject(cloud.input, Mishap.ERROR_AFTER, 2);
        }));

        assertThat(requests(cloud.create)).hasSize(1);
        assertThat(result.text()).isEqualTo("once");
        assertThat(user.sh("cat new.txt")).isEqualTo("new");
    }

    @ParameterizedTest
    @EnumSource(Cloud.class)
    void rateLimitsErrorsAndSilenceAreRiddenOut(Cloud chosen) {
        use(chosen);
        standIn.inject(cloud.create, Mishap.RATE_LIMIT, 1);
        standIn.inject(cloud.create, Mishap.ERROR, 1);
        standIn.inject(cloud.start, Mishap.SILENCE, 1);
        standIn.inject(cloud.logs, Mishap.RATE_LIMIT, 1);

        assertThat(run(job(COMMIT, Map.of("request-seconds", 5))).integratedInto())
                .contains("main");

        List<CloudStandIn.Request> creates = requests(cloud.create);
        assertThat(Duration.between(creates.get(0).at(), creates.get(1).at()))
                .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    }

    @ParameterizedTest
    @EnumSource(Cloud.class)
    void aLongRateLimitAndALastingSilenceFailWithinABound(Cloud chosen) {
        use(chosen);
        standIn.inject(cloud.create, Mishap.LONG_RATE_LIMIT, 1);
        assertThat(failure(ErrorCode.PROVIDER_UNAVAILABLE, job(COMMIT)).message())
                .contains("rate limit", "3600 seconds");

        standIn.inject(cloud.create, Mishap.SILENCE, 6);
        assertThat(failure(ErrorCode.PROVIDER_UNAVAILABLE, job(COMMIT, Map.of("request-seconds", 1)))
                        .message())
                .contains("no answer");
        assertThat(user.sh("git for-each-ref --format='%(refname)'")).isEqualTo("refs/heads/main");
    }

    @ParameterizedTest
    @EnumSource(Cloud.class)
    void recoveryRemovesASandboxThatAppearsAfterItsOwnerDied(Cloud chosen) {
        use(chosen);

        Result run = recoverAfterAKillDuringCreation(Mishap.LATE);

        Instant appeared = requests(cloud.create).get(0).at().plus(CloudStandIn.LATENESS);
        assertThat(requests("DELETE .*")).anyMatch(request -> request.at().isAfter(appeared));
        assertThat(run.needsRecovery()).isFalse();
    }

    @ParameterizedTest
    @EnumSource(Cloud.class)
    void recoveryStopsWaitingForASandboxThatNeverAppears(Cloud chosen) {
        use(chosen);
        user.sh("echo 'request-seconds = 3' >> ~/.config/outpost/config.toml");

        assertThat(recoverAfterAKillDuringCreation(Mishap.SILENCE).needsRecovery())
                .isFalse();
    }

    private Result recoverAfterAKillDuringCreation(Mishap mishap) {
        standIn.inject(cloud.create, mishap, 1);
        try (Cli.Started owner = new Cli(user).start("run", "--sandbox", cloud.word(), "--command", "sleep 600")) {
            Await.until("the sandbox is asked for", () -> standIn.pendingMishaps() == 0);
            owner.signal("KILL");
            owner.await();
        }
        return user.outpost().runs().recover(user.outpost().runs().list().get(0).id());
    }

    @ParameterizedTest
    @EnumSource(Cloud.class)
    void aSandboxThatExpiresFailsTheRunAndLeavesItsCheckpoint(Cloud chosen) {
        use(chosen);
        Run run = user.outpost()
                .start(job(COMMIT + "; sleep 600")
                        .checkpointInterval(Duration.ofSeconds(1))
                        .build());
        Await.until(
                "a checkpoint has the commit",
                () -> !user.outpost().runs().get(run.id()).commits().isEmpty());

        standIn.expire("outpost-" + run.id());

        OutpostException failure = catchThrowableOfType(OutpostException.class, run::await);
        assertThat(failure.code()).as(failure.getMessage()).isEqualTo(ErrorCode.SANDBOX_LOST);
        assertThat(user.sh("git show "
                        + failure.result().orElseThrow().recoveryRef().orElseThrow() + ":new.txt"))
                .isEqualTo("new");
    }

    @Test
    void aVercelSandboxIsExtendedWhileItWorks() {
        use(Cloud.VERCEL);

        run(job("sleep 12; " + COMMIT, Map.of("renewal-seconds", 10)));

        assertThat(requests(cloud.create).get(0).body()).contains("\"timeout\":10000", "\"persistent\":false");
        assertThat(requests("POST .*/extend-timeout")).isNotEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"BAD_REQUEST", "UNAUTHORIZED"})
    void inputThatVercelRefusesEndsTheRunWithTheRefusal(Mishap refusal) {
        use(Cloud.VERCEL);

        OutpostException failure = failure(
                ErrorCode.SANDBOX_LOST,
                hooks.at(
                        Phase.AGENT,
                        job("cat").idleTimeout(Duration.ofSeconds(30)),
                        () -> standIn.inject(cloud.input, refusal, 1)));

        assertThat(failure.message()).contains("could not pass input", "HTTP 40");
    }

    @Test
    void failedLookUpsInDaytonasProxyAreRiddenOut() {
        use(Cloud.DAYTONA);

        Result result = run(hooks.at(
                Phase.AGENT,
                job("cat; " + COMMIT).brief(Brief.text("once")).idleTimeout(Duration.ofSeconds(30)),
                () -> {
                    for (String request : List.of(cloud.start, cloud.input, cloud.logs)) {
                        standIn.inject(request, Mishap.BAD_REQUEST, 1);
                        standIn.inject(request, Mishap.UNAUTHORIZED, 1);
                    }
                }));

        assertThat(result.text()).isEqualTo("once");
    }

    @Test
    void anOidcTokenThatWouldExpireDuringTheRunIsRenewedOrRefused() {
        use(Cloud.VERCEL);
        user.environment().keySet().removeIf(name -> name.startsWith("VERCEL_"));
        user.environment()
                .put("VERCEL_OIDC_TOKEN", VercelStandIn.oidcToken(Instant.now().plusSeconds(120)));
        OutpostException refusal = failure(ErrorCode.AUTHENTICATION_FAILED, job(COMMIT));
        assertThat(refusal.getMessage()).contains("before the run's time limit", "vercel env pull");
        assertThat(requests(cloud.create)).isEmpty();

        // A stand-in for Vercel's command, whose first token expires while the agent works.
        user.environment()
                .put("VERCEL_OIDC_TOKEN", VercelStandIn.oidcToken(Instant.now().minusSeconds(1)));
        FileTrees.write(user.home().resolve("bin/vercel"), """
        #!/bin/sh
        [ "$1 $2 $3" = 'project token prj_standin' ] || exit 1
        if mkdir "$0.asked" 2>/dev/null; then echo '{"token": "%s"}'; else echo '{"token": "%s"}'; fi
        """.formatted(
                        VercelStandIn.oidcToken(Instant.now().plusSeconds(5)),
                        VercelStandIn.oidcToken(Instant.now().plus(Duration.ofHours(12)))));
        user.sh("chmod +x ~/bin/vercel");
        user.environment().merge("PATH", user.home().resolve("bin").toString(), (path, first) -> first + ":" + path);

        assertThat(run(job("sleep 5; " + COMMIT)).integratedInto()).contains("main");
    }
}
