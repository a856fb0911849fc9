package dev.outpost.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.event.Event;
import dev.outpost.event.Phase;
import dev.outpost.io.FileTrees;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Failure;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.run.LandOptions;
import dev.outpost.run.Retention;
import dev.outpost.run.Run;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KeptWorkTest extends Scenario {
    private static final Retention ANY_AGE = Retention.olderThan(Duration.ZERO);

    private String diff(String id) {
        ByteArrayOutputStream patch = new ByteArrayOutputStream();
        runs().diff(id, patch);
        return patch.toString(UTF_8);
    }

    private Result failed(String script) {
        return resultOf(failure(ErrorCode.AGENT_FAILED, job(Where.LOCAL, script + "; exit 1")));
    }

    @Test
    void aCollisionLandsLaterOnceTheUserHasMadeWay() {
        String id = resultOf(failure(ErrorCode.CONFLICT, meanwhile(job(Where.ISOLATED, COMMIT), "echo mine > new.txt")))
                .id();
        failure(ErrorCode.CONFLICT, () -> runs().land(id));
        user.sh("mv new.txt mine.txt; git add .; git commit -qm Mine");

        Result landed = runs().land(id.substring(0, 5));
        assertThat(landed.status()).isEqualTo(Status.SUCCEEDED);
        assertThat(landed.integratedInto()).contains("main");
        assertThat(landed.recoveryRef()).isEmpty();
        assertThat(user.sh("cat mine.txt new.txt; git for-each-ref --format='%(refname)'"))
                .isEqualTo("mine\nnew\nrefs/heads/main");
        assertThat(runs().land(id).commits()).hasSize(1);
        assertThat(user.sh("git rev-list --count HEAD")).isEqualTo("4");
    }

    @Test
    void aLandingThatWroteOnlySomeFilesIsFinished() {
        String id = failed("echo a > a; echo b > b; echo more >> README.md; git add .; git commit -qm Three")
                .id();
        user.sh("echo a > a; echo more >> README.md");
        runs().land(id);
        assertThat(user.sh("git status --porcelain; cat b")).isEqualTo("b");
    }

    @Test
    void uncommittedFilesLandOnlyOnRequest() {
        String id = failed("echo half > half.txt").id();
        assertThat(failure(ErrorCode.INVALID_INPUT, () -> runs().land(id))
                        .advice()
                        .forCommandLine())
                .contains("--auto-commit");
        Result landed = runs().land(id, LandOptions.defaults().withAutoCommit(true));
        assertThat(user.sh("git show HEAD:half.txt")).isEqualTo("half");
        assertThat(landed.notes()).isEmpty();
    }

    @Test
    void workFromADetachedHeadLandsOnTheBranchThatIsCheckedOutLater() {
        user.sh("git checkout -q --detach");
        String id = run(job(Where.LOCAL, COMMIT)).id();
        user.sh("git switch -q main");
        assertThat(runs().land(id).integratedInto()).contains("main");
        assertThat(user.sh("cat new.txt; git branch --format='%(refname:short)'"))
                .isEqualTo("new\nmain");
    }

    @ParameterizedTest
    @MethodSource(Where.SANDBOXES)
    void diffShowsALiveRunAndOneThatHasEnded(Where where) {
        Run run = startUntilReady(job(where, COMMIT + "; echo half > half.txt; echo ready; sleep 600"));
        assertThat(diff(run.id())).contains("+new", "+half");
        failure(ErrorCode.BUSY, () -> runs().recover(run.id()));
        run.cancel();
        failure(ErrorCode.CANCELLED, run::await);
        assertThat(diff(run.id())).contains("+new", "+half");
    }

    @Test
    void diffShowsWorkThatLanded() {
        assertThat(diff(run(job(Where.LOCAL, COMMIT)).id())).contains("+++ b/new.txt");
    }

    @Test
    void aBundleStandsAloneWhereTheRepositoryHasNoRemote() {
        Result result = failed(COMMIT + "; echo half > half.txt");
        Path bundle = user.directory().resolve("work.bundle");
        assertThat(runs().export(result.id(), bundle)).containsExactly(bundle);
        assertThat(user.sh("git clone -q --mirror ../work.bundle ../elsewhere; cd ../elsewhere; git log --format=%s "
                        + result.branch() + "; git show " + result.recoveryRef().orElseThrow() + ":half.txt"))
                .isEqualTo("Add new\nfirst\nhalf");
        failure(ErrorCode.INVALID_INPUT, () -> runs().export(result.id(), bundle));
    }

    @Test
    void aBundleFromAShallowCiCheckoutAppliesToTheOrigin() {
        user.sh(
                "git commit -q --allow-empty -m second; git clone -q --depth 1 file://$PWD ../ci; git -C ../ci checkout -q --detach");
        Result result = run(job(Where.LOCAL, COMMIT).repository(user.directory().resolve("ci")));
        runs().export(result.id(), user.directory().resolve("work.bundle"));
        assertThat(user.sh("rm -rf ../ci; git pull -q ../work.bundle; cat new.txt"))
                .isEqualTo("new");
    }

    @Test
    void pruningKeepsWorkThatNeverLandedUnlessTold() {
        String landed = run(job(Where.LOCAL, COMMIT)).id();
        Result merged = failed("git commit -q --allow-empty -m ByHand");
        user.sh("git merge -q " + merged.branch());
        String unlanded = failed("git commit -q --allow-empty -m Never").id();

        assertThat(runs().prune(Retention.standard())).isEmpty();
        assertThat(runs().prunable(ANY_AGE)).extracting(Result::id).containsExactly(merged.id(), landed);
        assertThat(runs().list()).hasSize(3);
        runs().prune(ANY_AGE);
        assertThat(runs().list()).extracting(Result::id).containsExactly(unlanded);
        assertThat(user.sh("git for-each-ref --format='%(refname)' | grep -v " + unlanded))
                .isEqualTo("refs/heads/main");

        runs().prune(ANY_AGE.includingUnlanded());
        assertThat(runs().list()).isEmpty();
        assertThat(user.sh("git for-each-ref --format='%(refname)'")).isEqualTo("refs/heads/main");
    }

    @Test
    void aDamagedRecordHidesNoOtherAndIsNamedWhenAskedFor() {
        String good = run(job(Where.LOCAL, "true")).id();
        FileTrees.write(user.state().resolve("runs/zzz/record.json"), "{\"format\": 1, \"pl");
        assertThat(runs().list()).extracting(Result::id).containsExactly(good, "zzz");
        assertThat(runs().get("zzz").error()).map(Failure::code).contains(ErrorCode.RECORD_DAMAGED);
        failure(ErrorCode.INVALID_INPUT, () -> runs().get("../runs"));
    }

    @Test
    void followingALogEndsWithTheRun() {
        Run run = startUntilReady(job(Where.LOCAL, "echo ready; sleep 600"));
        List<Event> events = new ArrayList<>();
        runs().follow(run.id(), event -> {
            events.add(event);
            if (event instanceof Event.Text) {
                run.cancel();
            }
        });
        assertThat(events)
                .filteredOn(event -> !(event instanceof Event.RunEnded))
                .last()
                .isInstanceOfSatisfying(
                        Event.PhaseStarted.class,
                        last -> assertThat(last.phase()).isEqualTo(Phase.CLOSING));
        assertThat(runs().get(run.id()).status()).isEqualTo(Status.CANCELLED);
    }
}
