package dev.outpost.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.Program;
import dev.outpost.io.Scripts;
import dev.outpost.job.Cache;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What each ready-made cache packs, from directories that are laid out as its tool does it. */
class DownloadsTest {
    private static final String SHA1_OF_X = "6fcf9dfbd479ed82697fee719b9f8c610a11ff2a";

    @TempDir
    Path home;

    private String sh(String script, List<String> arguments) {
        List<String> argv = new ArrayList<>(List.of("sh", "-ec", script, "sh"));
        argv.addAll(arguments);
        Program.Exit exit = new Program(Map.of("PATH", System.getenv("PATH")), argv)
                .in(home)
                .run();
        assertThat(exit.ok()).as(exit.error()).isTrue();
        return exit.text();
    }

    /** In the script, {@code put} makes files that hold "x". Returns the files in the archive. */
    private List<String> packed(String tool, String script) {
        sh("put() { for f; do mkdir -p \"$(dirname \"$f\")\"; echo x > \"$f\"; done; }\n" + script, List.of());
        sh(": > own.tar.before", List.of());
        List<String> arguments = new ArrayList<>(List.of("pack", "own.tar", ""));
        Cache.of(tool).paths().forEach(path -> arguments.add(path.replace("~", ".")));
        sh(Scripts.load(RunCache.class, "downloads.sh") + Scripts.load(RunCache.class, "cache.sh"), arguments);
        return sh("tar -tf own.tar", List.of())
                .lines()
                .filter(name -> !name.endsWith("/"))
                .map(name -> name.substring(name.lastIndexOf('/') + 1))
                .toList();
    }

    @Test
    void mavenKeepsNothingThatWasInstalledChangedOrNotFound() {
        List<String> files = packed("maven", """
                mkdir -p .m2/repository; cd .m2/repository
                from() { put "$1"; echo "${1##*/}>$2=" >> "${1%/*}/_remote.repositories"; }
                from 'a b/1/downloaded.jar' central; echo 'SUM  name' > 'a b/1/downloaded.jar.sha1'
                put 'a b/1/sources.jar.lastUpdated' 'a b/1/half.jar.part' missing/1/missing.pom.lastUpdated
                from snapshot/1-SNAPSHOT/snapshot.jar ''
                from release/1/release.jar ''
                from both/1/both.jar central; from both/1/both.jar ''
                from patched/1/patched.jar central; echo SUM > patched/1/patched.jar.sha1
                echo y > patched/1/patched.jar; touch -t 200001010000 patched/1/patched.jar
                from later/1/later.jar central; touch -t 200001010000 later/1/_remote.repositories
                put copied/1/copied.jar a/maven-metadata-local.xml a/maven-metadata-central.xml a/resolver-status.properties
                """.replace("SUM", SHA1_OF_X));

        assertThat(files)
                .containsExactlyInAnyOrder(
                        "downloaded.jar", "downloaded.jar.sha1", "_remote.repositories", "maven-metadata-central.xml");
        assertThat(home.resolve(".m2/repository/release/1/release.jar")).exists();
    }

    @Test
    void gradleKeepsDownloadsThatMatchTheirChecksumAndUntouchedDistributions() {
        assertThat(packed("gradle", """
                        mkdir .gradle; cd .gradle
                        put caches/modules-2/files-2.1/g/a/1/SUM/good.jar caches/modules-2/files-2.1/g/a/1/abc/patched.jar
                        put caches/modules-2/metadata-2.107/module-metadata.bin caches/build-cache-1/built caches/jars-9/a.jar
                        put wrapper/dists/8/h/lib/gradle.jar wrapper/dists/8/h/8.zip.ok
                        put wrapper/dists/9/h/init.d/added.gradle wrapper/dists/9/h/9.zip.ok
                        touch -t 200001010000 wrapper/dists/9/h/9.zip.ok
                        """.replace("SUM", SHA1_OF_X)))
                .containsExactlyInAnyOrder("good.jar", "gradle.jar", "8.zip.ok");
    }

    @Test
    void npmKeepsNoIndexEntryForWhatItPacked() {
        assertThat(packed("npm", """
                        mkdir -p .npm/_cacache/index-v5; cd .npm/_cacache
                        put content-v2/sha512/content tmp/clone
                        echo '{"key":"make-fetch-happen:request-cache:http://registry.test/a"}' > index-v5/fetched
                        echo '{"key":"pacote:tarball:file:/outpost/workspace"}' > index-v5/packed
                        """)).containsExactlyInAnyOrder("content", "fetched");
    }

    @Test
    void pipCargoAndGoKeepNoUnpackedSourcesAndNoBuildThatOtherSourcesCouldGet() {
        assertThat(packed("pip", "put .cache/pip/http-v2/a/fetched .cache/pip/wheels/a/built.whl"))
                .containsExactly("fetched");
        assertThat(packed("cargo", """
                        put .cargo/registry/cache/r/a.crate .cargo/registry/index/r/config.json .cargo/git/db/a/HEAD
                        put .cargo/registry/src/r/a/lib.rs .cargo/git/checkouts/a/1/lib.rs
                        """)).containsExactlyInAnyOrder("a.crate", "config.json", "HEAD");
        assertThat(packed("go", "put go/pkg/mod/cache/download/a/@v/v1.zip go/pkg/mod/a@v1/a.go .cache/go-build/ab-d"))
                .containsExactlyInAnyOrder("v1.zip", "ab-d");
    }
}
