package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.job.Job;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Result;
import dev.outpost.run.Caches;
import dev.outpost.run.Run;
import dev.outpost.support.Cli;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PreparedTest extends Scenario {
    /** Each preparation leaves another number. */
    private static final String PREPARE =
            "mkdir -p deps ~/tools; od -An -N8 -tx8 /dev/urandom | tr -d ' ' | tee ~/tools/made > deps/made; cat lock >> deps/made";

    private static final String LOOK = "cat ~/tools/made deps/made";

    @BeforeEach
    void ignoreDependencies() {
        user.sh("echo deps > .gitignore; echo one > lock; git add .; git commit -qm project");
    }

    @AfterEach
    void clearCaches() {
        Caches caches = user.outpost().caches();
        caches.list().forEach(caches::clear);
    }

    private Job.Builder prepared(Target where, String script) {
        return job(where, script).prepare(PREPARE).prepareKey("lock");
    }

    @ParameterizedTest
    @EnumSource(names = {"MOUNTED", "ISOLATED"})
    void itIsMadeOnceAndAgainWhenItsStepsOrItsFilesChange(Where where) {
        String first = run(prepared(where, LOOK + "; echo agent | tee -a deps/made >> ~/tools/made; " + COMMIT))
                .text();
        assertThat(first).matches("(\\w{16})\n\\1\none");
        assertThat(run(prepared(where, LOOK)).text()).isEqualTo(first);

        assertThat(run(prepared(where, LOOK).prepare("true")).text()).isNotEqualTo(first);
        user.sh("echo two > lock; git commit -qam lock");
        assertThat(run(prepared(where, LOOK)).text()).endsWith("two");
        user.sh("git revert --no-edit HEAD");
        assertThat(run(prepared(where, LOOK)).text()).isEqualTo(first);
        assertThat(user.sh("git status --porcelain --ignored")).isEmpty();
    }

    @Test
    void sixteenRunsThatStartTogetherPrepareOnce() {
        List<Run> started = IntStream.range(0, 16)
                .mapToObj(number ->
                        user.outpost().start(prepared(Where.MOUNTED, LOOK).build()))
                .toList();

        assertThat(started.stream().map(run -> run.await().text()).distinct()).hasSize(1);
    }

    @Test
    void itHasNoCredentialAndKeepsNoSuppliedFileOrVariable() {
        FileTrees.write(user.home().resolve("npmrc"), "registry settings\n");
        Job.Builder job = job(Where.MOUNTED, "cat ~/saw; ls -A ~ deps | tr '\\n' ' '")
                .prepare(
                        "mkdir deps; echo \"key=$ANTHROPIC_API_KEY\" > ~/saw; cp ~/.npmrc ~/copy; echo \"_auth=$NPM_TOKEN\" > deps/login; touch deps/kept");
        Result first = run(job.build().toBuilder()
                .file(user.home().resolve("npmrc"), "~/.npmrc")
                .env("NPM_TOKEN", "fake-4f1d0c7b92")
                .env("ANTHROPIC_API_KEY", "fake-key-77aa1c0b"));

        assertThat(first.notes())
                .anyMatch(note -> note.contains("~/copy"))
                .anyMatch(note -> note.contains("deps/login (it holds NPM_TOKEN)"));
        assertThat(run(job).text()).startsWith("key=\n").contains("kept").doesNotContain("npmrc", "copy", "login");
        assertThat(user.sh("grep -rlE 'fake-4f1d0c7b92|registry settings' ../state || :"))
                .isEmpty();
    }

    @Test
    void anAgentsUnlandedWorkReachesItOnlyThroughTheKeyFiles() {
        Function<String, Job.Builder> job = script -> job(Where.MOUNTED, script)
                .prepare("mkdir deps; cat lock README.md > deps/made")
                .prepareKey("lock");
        Result failed = resultOf(failure(
                ErrorCode.AGENT_FAILED, job.apply("echo agent | tee lock > README.md; git commit -qam work; false")));

        assertThat(run(job.apply("cat deps/made; false || :")
                                .resume(failed.id())
                                .review(true))
                        .text())
                .isEqualTo("agent\none\ntwo\nthree");
        assertThat(run(job.apply("cat deps/made")).text()).startsWith("one\n");
    }

    @Test
    void aStepThatFailsOrIsKilledSavesNothing() {
        Path flag = user.directory().resolve("flag");
        String step = "mkdir deps; touch deps/half; cat ~/flag | grep -q go; touch deps/whole";
        Function<String, Job.Builder> job = word -> {
            FileTrees.write(flag, word);
            return job(Where.MOUNTED, "ls deps").prepare("set -e; " + step).file(flag, "~/flag");
        };
        assertThat(failure(ErrorCode.SETUP_FAILED, job.apply("stop")).message()).contains("The prepare step");

        List<String> slow = new ArrayList<>(List.of("run", "--command=true", "--prepare=echo at work; sleep 600"));
        slow.addAll(Where.MOUNTED.flags());
        try (Cli.Started started = new Cli(user).start(slow.toArray(String[]::new))) {
            started.awaitErr("at work");
            started.signal("KILL");
        }
        assertThat(sandboxes()).hasSize(1);
        cli("recover", "--all").expect(0);

        assertThat(user.outpost().caches().list()).isEmpty();
        assertThat(run(job.apply("go")).text()).isEqualTo("half\nwhole");
    }

    @Test
    void theHostRefusesIt() {
        assertThat(failure(ErrorCode.UNSUPPORTED, prepared(Where.LOCAL, "true")).result())
                .isEmpty();
    }

    /** Heavy enough to be shown copy-on-write. */
    @Tag("engine")
    @ParameterizedTest
    @EnumSource(names = {"DOCKER", "DOCKER_ISOLATED", "PODMAN"})
    void aLargeOneIsSharedAndNoRunChangesIt(Engine engine) {
        Function<String, Job.Builder> job = script ->
                prepared(engine, script).prepare("head -c 20000000 /dev/zero | tee deps/large > ~/tools/large");
        String change = LOOK
                + "; echo agent | tee -a deps/made >> ~/tools/made; rm deps/large; mv ~/tools ~/moved; grep -c ' /outpost.* overlay ' /proc/mounts; ";

        String first = run(job.apply(change + commit("a"))).text();

        assertThat(first).endsWith("one\n" + (engine == Engine.DOCKER_ISOLATED ? 1 : 2));
        assertThat(run(job.apply(change + commit("b")).verify("test ! -e deps/large"))
                        .text())
                .isEqualTo(first);
        assertThat(subjects("main")).startsWith("b,a,");
    }

    @Tag("engine")
    @Test
    void aCloudHasItToo() {
        try (Place.Site site = Place.CLOUD.open(user)) {
            Job.Builder job = prepared(Where.LOCAL, LOOK).sandboxProvider(site.provider());

            assertThat(run(job).text()).endsWith("one").isEqualTo(run(job).text());
        }
    }
}
