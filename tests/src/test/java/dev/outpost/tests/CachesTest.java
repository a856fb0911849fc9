package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.event.Phase;
import dev.outpost.job.Brief;
import dev.outpost.job.Cache;
import dev.outpost.job.Job;
import dev.outpost.job.Task;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.result.ErrorCode;
import dev.outpost.run.Caches;
import dev.outpost.run.Run;
import dev.outpost.run.Sandbox;
import dev.outpost.support.Cli;
import dev.outpost.support.StandIn;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CachesTest extends Scenario {
    private static final String COUNT = "mkdir -p ~/tool; ls ~/tool | wc -l";

    @AfterEach
    void clearCaches() {
        Caches caches = user.outpost().caches();
        caches.list().forEach(caches::clear);
    }

    @ParameterizedTest
    @EnumSource(value = Where.class, names = "MOUNTED")
    void aCacheBelongsToOneRepositoryAndKeyAndIsListedAndCleared(Target where) {
        Cache cache = Cache.of("tool", "~/tool");
        run(job(where, "head -c 2000000 /dev/zero > ~/tool/a").cache(cache));
        user.sh("git clone -q . ../other");

        assertThat(run(job(where, COUNT).cache(cache)).text()).isEqualTo("1");
        assertThat(run(job(where, COUNT).cache(cache.withKey("v2"))).text()).isEqualTo("0");
        assertThat(run(job(where, COUNT)
                                .cache(cache)
                                .repository(user.directory().resolve("other")))
                        .text())
                .isEqualTo("0");
        assertThat(new Cli(user).run("cache", "list").expect(0).out()).contains("2.0 MB");

        assertThat(new Cli(user)
                        .run("cache", "clear", "tool", "--json")
                        .expect(0)
                        .json())
                .hasSize(2);
        assertThat(user.outpost().caches().list()).hasSize(1);
        assertThat(outpost(where, "--cache", "tool:~/tool", "--command", COUNT, "--json")
                        .json()
                        .path("text")
                        .asString())
                .isEqualTo("0");
    }

    @Tag("engine")
    @ParameterizedTest
    @EnumSource(names = {"DOCKER_ISOLATED", "PODMAN"})
    void anEngineKeepsOneToo(Engine engine) {
        aCacheBelongsToOneRepositoryAndKeyAndIsListedAndCleared(engine);
    }

    @Test
    void aCancelledRunSavesNothing() {
        Cache cache = Cache.of("tool", "~/tool");
        Run run = startUntilReady(
                job(Where.MOUNTED, "touch ~/tool/half; echo ready; sleep 600").cache(cache));
        run.cancel();
        failure(ErrorCode.CANCELLED, run::await);

        assertThat(run(job(Where.MOUNTED, COUNT).cache(cache)).text()).isEqualTo("0");
    }

    @Test
    void whatAFailedRunOrAFailedTurnChangedReachesNoLaterRun() {
        Cache cache = Cache.of("tool", "~/tool");
        run(job(Where.MOUNTED, "echo good > ~/tool/a").cache(cache));

        failure(
                ErrorCode.AGENT_FAILED,
                job(Where.MOUNTED, "echo failed >> ~/tool/a; false").cache(cache));
        failure(
                ErrorCode.CHECK_FAILED,
                job(Where.MOUNTED, "echo unchecked >> ~/tool/a; " + COMMIT)
                        .verify("false")
                        .cache(cache));
        try (Sandbox sandbox = user.outpost()
                .open(job(Where.MOUNTED, "true").cache(cache).build().options())) {
            failure(
                    ErrorCode.AGENT_FAILED,
                    () -> sandbox.dispatch(Task.of(ShellCommand.of("echo turn >> ~/tool/a; false"), Brief.none())));
            sandbox.dispatch(Task.of(ShellCommand.of("true"), Brief.none()));
        }

        assertThat(run(job(Where.MOUNTED, "cat ~/tool/a").cache(cache)).text()).isEqualTo("good");
    }

    /** State format 1 has one archive in a volume, which holds the whole directory. */
    @Test
    void aCacheOfStateFormat1KeepsItsDownloadsAndLosesWhatWasBuilt() {
        Cache maven = Cache.of("maven");
        run(job(Where.MOUNTED, "true").cache(maven));
        user.sh("""
        cache=$(echo "$OUTPOST_HOME"/caches/outpost-*); rm "$cache/layers.json"
        mkdir -p ../old/.m2/repository; cd ../old/.m2/repository
        mkdir -p got/1 built/1 missing/1
        touch got/1/got.jar built/1/built.jar missing/1/missing.jar.lastUpdated
        echo 'got.jar>central=' > got/1/_remote.repositories
        echo 'built.jar>=' > built/1/_remote.repositories
        tar -C ../.. -cf ../../cache.tar ./.m2/repository
        """);
        Host host = user.outpost().host();
        SandboxProvider provider = Where.MOUNTED.provider();
        String volume = user.sh("basename ../state/caches/outpost-*");
        try (Lease lease = provider.acquire(
                        host,
                        SandboxSpec.builder(provider.locate(host, volume + "-old"), Duration.ofMinutes(1))
                                .volume(volume)
                                .build());
                InputStream archive = Files.newInputStream(user.directory().resolve("old/cache.tar"))) {
            lease.upload(archive, lease.directory() + "/volumes/" + volume + "/cache.tar");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String list = "cd ~/.m2/repository && find . -name '*.jar*'";

        assertThat(resultOf(failure(
                                ErrorCode.AGENT_FAILED,
                                job(Where.MOUNTED, list + "; false").cache(maven)))
                        .text())
                .isEqualTo("./got/1/got.jar");
        for (int runs = 0; runs < 2; runs++) {
            assertThat(run(job(Where.MOUNTED, list).cache(maven)).text()).isEqualTo("./got/1/got.jar");
        }
    }

    @Test
    void runsAtOnceKeepWhatEachAddsAndReplaceNothing() {
        assertOnlyAdditionsAreKept(Where.MOUNTED, "true");
    }

    @Tag("engine")
    @ParameterizedTest
    @EnumSource(names = {"DOCKER", "PODMAN_ISOLATED"})
    void aLargeCacheIsShownCopyOnWriteAndSurvivesAPrunedVolume(Engine engine) {
        Function<String, Job.Builder> job =
                assertOnlyAdditionsAreKept(engine, "head -c 20000000 /dev/zero > ~/tool/large");
        String look = "wc -c < ~/tool/large; grep -c ' /outpost overlay ' /proc/mounts || :";
        assertThat(run(job.apply(look)).text()).isEqualTo("20000000\n1");

        user.sh(engine.client() + " volume rm $(grep -oh 'outpost-layer-[a-z0-9]*' ../state/caches/*/layers.json)");

        assertThat(run(job.apply(look)).text()).isEqualTo("20000000\n0");
        assertThat(run(job.apply(look)).text()).isEqualTo("20000000\n1");
    }

    private Function<String, Job.Builder> assertOnlyAdditionsAreKept(Target where, String fill) {
        Function<String, Job.Builder> job = script -> job(where, script).cache(Cache.of("tool", "~/tool"));
        run(job.apply("echo first > ~/tool/old; mkdir ~/tool/folder; " + fill));
        Job.Builder slow = job.apply("cd ~/tool; echo slow | tee old both > folder/slow");

        run(at(
                Phase.COLLECTING,
                slow,
                () -> run(job.apply("cd ~/tool; rm -r old folder; ln -s /etc folder; echo quick | tee both > quick"))));

        assertThat(run(job.apply("cd ~/tool; cat old both quick folder/slow")).text())
                .isEqualTo("first\nquick\nquick\nslow");
        return job;
    }

    @Test
    void theLeastUsedGoFirstAtTheLimit() {
        BiConsumer<String, String> use = (name, script) ->
                run(job(Where.MOUNTED, script).cache(Cache.of(name, "~/tool")).cacheLimit("5m"));
        String fill = "head -c 2000000 /dev/zero > ~/tool/a";
        use.accept("first", fill);
        use.accept("second", fill);
        use.accept("first", "true");

        use.accept("third", fill);

        assertThat(user.outpost().caches().list())
                .extracting(Caches.Entry::name)
                .containsExactlyInAnyOrder("first", "third");
    }

    @Test
    void aRemoteProviderKeepsAnArchiveSkipsAnIdleSaveAndSurvivesADamagedOne() {
        assertAnArchiveIsKept(StandIn.REMOTE);
    }

    @Tag("engine")
    @Test
    void aCloudKeepsAnArchiveToo() {
        try (Place.Site site = Place.CLOUD.open(user)) {
            assertAnArchiveIsKept(site.provider());
        }
    }

    private void assertAnArchiveIsKept(SandboxProvider provider) {
        Function<String, Job.Builder> remote =
                script -> job(Where.LOCAL, script).sandboxProvider(provider).cache(Cache.of("tool", "~/tool"));
        run(remote.apply("touch ~/tool/a"));
        String stamp = "stat -c '%i %y' ../state/caches/*/*.tar";
        String saved = user.sh(stamp);

        assertThat(run(remote.apply(COUNT)).text()).isEqualTo("1");
        assertThat(user.sh(stamp)).isEqualTo(saved);

        user.sh("for f in ../state/caches/*/*.tar; do seq 9999 > $f; done");
        assertThat(run(remote.apply(COUNT)).text()).isEqualTo("0");
    }

    @Test
    void whatCannotWorkIsRefusedBeforeARun() {
        assertThat(failure(ErrorCode.UNSUPPORTED, job(Where.LOCAL, "true").cache(Cache.of("npm")))
                        .result())
                .isEmpty();
        Job.Builder leaking = job(Where.MOUNTED, "true")
                .cache(Cache.of("m2", "~/.m2"))
                .file(user.repository().resolve("README.md"), "~/.m2/settings.xml");
        assertThat(failure(ErrorCode.UNSUPPORTED, leaking).message()).contains("would be saved");
    }
}
