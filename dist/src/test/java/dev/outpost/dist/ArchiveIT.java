package dev.outpost.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.support.Lab;
import dev.outpost.support.Scratch;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveIT {
    private static final String VERSION_LINE = "outpost " + Archive.VERSION;

    /** The lab has no network. The read-only mount is in a user namespace, so it needs no root. */
    @Test
    @Tag("engine")
    void itDispatchesOnDockerWithOnlyARuntimeFromAReadOnlyPathWithSpacesThroughLinks(@TempDir Path directory) {
        String image = Lab.image();
        Scratch scratch = Archive.unpack(directory, "my tools");
        scratch.environment().put("JDK", System.getProperty("java.home"));
        scratch.environment().put("MODULES", documentedModules());
        scratch.sh("""
                cd ..
                "$JDK/bin/jlink" --add-modules "$MODULES" --output 'a runtime'
                mkdir bin links
                (IFS=:; for folder in $PATH; do ln -s "$folder"/* bin 2>/dev/null || :; done)
                for tool in "$JDK"/bin/* mvn; do rm -f "bin/${tool##*/}"; done
                ln -s '../a runtime/bin/java' bin/java
                ln -s "$INSTALLED/bin/outpost" links/first
                ln -s ../links/first bin/outpost
                """);
        scratch.environment().remove("JAVA_HOME");
        scratch.environment().put("PATH", scratch.directory() + "/bin");
        scratch.environment().put("IMAGE", image);
        scratch.environment().remove("CI");
        assertThat(scratch.sh("command -v mvn || command -v javac || ls '../a runtime/bin'")
                        .lines())
                .containsExactly("java", "keytool");

        // The maker of the class-data archive inherits the further descriptor, so this waits for it.
        String output = scratch.sh("""
                unshare --map-current-user --keep-caps --mount sh -ec '
                    mount --bind -o ro "$INSTALLED" "$INSTALLED"
                    if touch "$INSTALLED/lib/new"; then exit 1; fi
                    outpost run --image "$IMAGE" --branch-mode integrate --json 9>&1 \
                        --command "test -e /.dockerenv && echo new > new.txt && git add . && git commit -qm packed" | cat'
                """);

        assertThat(Json.MAPPER.readTree(output).path("integratedInto").asString())
                .isEqualTo("main");
        assertThat(scratch.sh("git log -1 --format=%s main && cat new.txt")).isEqualTo("packed\nnew");
        assertThat(scratch.sh("outpost providers")).contains("daytona", "kubernetes", "vercel");
        assertThat(scratch.sh("ls ~/.cache/outpost/classes/*/classes.jsa")).hasLineCount(1);
        // JUnit would warn of each link that it deletes.
        scratch.sh("rm -r ../bin");
    }

    @Test
    void itKeepsTextWholeInAnyLocaleAndRunsWhereNoCacheCanBeMade(@TempDir Path directory) {
        Scratch scratch = Archive.unpack(directory, "tools");
        scratch.environment().remove("CI");
        scratch.environment().put("XDG_CACHE_HOME", scratch.repository() + "/README.md");
        scratch.environment().put("LC_ALL", "C");
        String run =
                "\"$INSTALLED/bin/outpost\" run --sandbox local --command 'cat; echo \" in ${LC_ALL-none}\"' 'café 日本'";

        assertThat(scratch.sh(run)).startsWith("café 日本 in C\n");
        assertThat(scratch.sh("unset LC_ALL; " + run)).startsWith("café 日本 in none\n");
        assertThat(scratch.sh("unset HOME XDG_CACHE_HOME; cd \"$INSTALLED/bin\"; sh outpost --version 2>&1"))
                .isEqualTo(VERSION_LINE);
    }

    /** With only the modules that docs/install.md names. Not every JDK can link a runtime of them. */
    @Test
    void itServesThePageAndTheApi(@TempDir Path directory) throws Exception {
        Scratch scratch = Archive.unpack(directory, "my tools");
        scratch.environment().put("OUTPOST_JAVA_OPTS", "--limit-modules=" + documentedModules());
        ProcessBuilder serve = new ProcessBuilder(
                        scratch.environment().get("INSTALLED") + "/bin/outpost",
                        "serve",
                        "--port=0",
                        "--sandbox=local",
                        "--command=cat")
                .directory(scratch.repository().toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        serve.environment().clear();
        serve.environment().putAll(scratch.environment());
        Process server = serve.start();
        try {
            URI link = URI.create(server.inputReader().readLine());
            HttpClient client = HttpClient.newHttpClient();
            HttpRequest submit = HttpRequest.newBuilder(link.resolve("/api/runs"))
                    .header("Authorization", link.getFragment().replace("token=", "Bearer "))
                    .POST(HttpRequest.BodyPublishers.ofString("{\"brief\": \"Echo this\", \"name\": \"served\"}"))
                    .build();

            assertThat(client.send(HttpRequest.newBuilder(link).build(), HttpResponse.BodyHandlers.ofString())
                            .body())
                    .contains("<title>Outpost");
            assertThat(client.send(submit, HttpResponse.BodyHandlers.ofString()).body())
                    .contains("\"name\":\"served\"");
            assertThat(scratch.sh("\"$INSTALLED/bin/outpost\" wait served")).contains("succeeded");
        } finally {
            server.destroy();
        }
        assertThat(server.waitFor()).isZero();
    }

    @Test
    void noClassArchiveIsMadeInCi(@TempDir Path directory) {
        Scratch scratch = Archive.unpack(directory, "tools");

        assertThat(scratch.sh("CI=true \"$INSTALLED/bin/outpost\" --version 2>&1"))
                .isEqualTo(VERSION_LINE);
        assertThat(scratch.home().resolve(".cache")).doesNotExist();
    }

    @Test
    void aMissingJavaOrACopiedScriptIsOneClearError(@TempDir Path directory) {
        Scratch scratch = Archive.unpack(directory, "tools");

        List<String> lines = scratch.sh("JAVA_HOME=$PWD \"$INSTALLED/bin/outpost\" runs --json || echo $?")
                .lines()
                .toList();
        assertThat(Json.MAPPER.readTree(lines.get(0)).at("/error/remedy").asString())
                .contains("Install Java 17");
        assertThat(lines.get(1)).isEqualTo("3");
        assertThat(scratch.sh("cp \"$INSTALLED/bin/outpost\" .; ./outpost runs 2>&1 || echo $?"))
                .contains("instead of copying it")
                .endsWith("\n3");
    }

    @Test
    void everyFileThatTheManualLinksToIsInTheArchive(@TempDir Path directory) {
        Path top = Path.of(Archive.unpack(directory, "tools").environment().get("INSTALLED"));

        assertThat(Stream.concat(Stream.of(top.resolve("README.md")), FileTrees.list(top.resolve("docs")).stream())
                        .filter(file -> file.toString().endsWith(".md"))
                        .flatMap(page -> Pattern.compile("]\\(([^):#]+)[#)]")
                                .matcher(FileTrees.readIfPresent(page))
                                .results()
                                .map(link -> page.resolveSibling(link.group(1)))))
                .isNotEmpty()
                .allSatisfy(file -> assertThat(file).exists());
    }

    private static String documentedModules() {
        return Pattern.compile("--add-modules ([a-z.,]+)")
                .matcher(FileTrees.readIfPresent(Lab.root().resolve("docs/install.md")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
