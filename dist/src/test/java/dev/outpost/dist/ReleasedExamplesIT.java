package dev.outpost.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.dist.released.Sources;
import dev.outpost.io.FileTrees;
import dev.outpost.support.Lab;
import dev.outpost.support.Scratch;
import dev.outpost.testkit.model.ScriptedModel;
import dev.outpost.testkit.model.Step;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** Runs the examples of release 0.1.0, unchanged, on Docker and with the real agents against the scripted model. */
@Tag("engine")
class ReleasedExamplesIT {
    private static final Step COMMIT = Step.run("echo new >new && git add new && git commit -qm 'Add new'");
    private static final String KEY = "fake-key-for-the-scripted-model";

    @TempDir
    static Path classes;

    private Scratch scratch;
    private Map<String, String> environment;

    @BeforeAll
    static void compile() throws IOException {
        assertThat(Sources.compile(classes, Sources.EXAMPLES)).isEmpty();
    }

    @BeforeEach
    void install(@TempDir Path directory) {
        scratch = Archive.unpack(directory, "tools");
        environment = scratch.environment();
        environment.put("CI", "true");
        environment.put("JAVA", System.getProperty("java.home") + "/bin/java");
        environment.put("OUTPOST_CLASSPATH", classes + ":" + Sources.EXAMPLES.resolve("provider/src/main/resources"));
        environment.put("IMAGE", Lab.agentImage());
        environment.put("BOX_IMAGE", Lab.image());
        // Two examples use the default image, which other tests of the same engine expect to be missing.
        FileTrees.write(
                directory.resolve("bin/docker"), """
                #!/bin/sh
                for word; do
                  shift
                  [ "$word" != outpost-agent:latest ] || word=%s
                  set -- "$@" "$word"
                done
                exec '%s' "$@"
                """.formatted(Lab.agentImage(), scratch.sh("command -v docker")));
        environment.merge("PATH", directory + "/bin:", (path, bin) -> bin + path);
        // They also run "mvn -q verify", which needs no download for this project.
        FileTrees.write(scratch.repository().resolve("pom.xml"), """
                <project><modelVersion>4.0.0</modelVersion>
                <groupId>a</groupId><artifactId>a</artifactId><version>1</version><packaging>pom</packaging></project>
                """);
        scratch.sh("chmod +x ../bin/docker; git add .; git commit -qm Build");
    }

    @Test
    void fixLinksPrintsTheAnswerAndTheCommit() {
        try (ScriptedModel claude = model(COMMIT, Step.say("Fixed."))) {
            environment.putAll(
                    Map.of("ANTHROPIC_BASE_URL", claude.anthropicUrl().toString(), "ANTHROPIC_API_KEY", KEY));

            assertThat(example("FixLinks . \"$IMAGE\""))
                    .isEqualTo("Fixed.\n" + scratch.sh("git log -1 --format='%H %s' main"));
            assertThat(scratch.sh("git show main:new")).isEqualTo("new");
        }
    }

    @Test
    void implementAndReviewMergesWhatTheReviewerApproves() {
        try (ScriptedModel claude = model(COMMIT, Step.say("Added."));
                ScriptedModel codex = model(Step.say("{\"approved\": true, \"findings\": []}"))) {
            environment.putAll(
                    Map.of("ANTHROPIC_BASE_URL", claude.anthropicUrl().toString(), "ANTHROPIC_API_KEY", KEY));
            environment.putAll(Map.of("OPENAI_BASE_URL", codex.openAiUrl().toString(), "OPENAI_API_KEY", KEY));

            example("ImplementAndReview");

            assertThat(scratch.sh("git show main:new")).isEqualTo("new");
        }
    }

    @Test
    void tryThreeMergesTheCandidateThatDidTheWork() {
        try (ScriptedModel idle = model(Step.say("Nothing to do."));
                ScriptedModel gemini = model(COMMIT, Step.say("Added."))) {
            environment.putAll(Map.of("ANTHROPIC_BASE_URL", idle.anthropicUrl().toString(), "ANTHROPIC_API_KEY", KEY));
            environment.putAll(Map.of("OPENAI_BASE_URL", idle.openAiUrl().toString(), "OPENAI_API_KEY", KEY));
            environment.putAll(
                    Map.of("GOOGLE_GEMINI_BASE_URL", gemini.geminiUrl().toString(), "GEMINI_API_KEY", KEY));

            assertThat(example("TryThree")).startsWith("gemini won");
            assertThat(scratch.sh("git show main:new")).isEqualTo("new");
        } finally {
            scratch.sh("\"$INSTALLED/bin/outpost\" cache clear --all");
        }
    }

    @Test
    void theBoxProviderPassesItsTestsAndWorksFromTheCommandLine() {
        environment.put("TESTS", System.getProperty("java.class.path"));

        assertThat(scratch.sh("\"$JAVA\" -cp \"$OUTPOST_CLASSPATH:$TESTS\" '" + BoxTests.class.getName() + "'"))
                .matches("[1-9]\\d+ passed");
        assertThat(scratch.sh("\"$INSTALLED/bin/outpost\" run --sandbox box --image \"$BOX_IMAGE\" --command pwd"))
                .startsWith("/tmp/box/work");
    }

    @Test
    void anAttachedCommandLandsItsWorkAndPassesOnItsStatus() {
        environment.put("ATTACH", "\"$INSTALLED/bin/outpost\" attach --branch-mode integrate --command");

        scratch.sh("script -qec \"$ATTACH 'git commit --allow-empty -qm Attached'\" /dev/null");

        assertThat(scratch.sh("git log -1 --format=%s main")).isEqualTo("Attached");
        assertThat(scratch.sh("script -qec \"$ATTACH 'exit 7'\" /dev/null >&2 || echo $?"))
                .isEqualTo("7");
    }

    /** Runs the provider's tests in a JVM that has the provider on its class path. */
    static final class BoxTests {
        private BoxTests() {}

        public static void main(String[] args) {
            SummaryGeneratingListener listener = new SummaryGeneratingListener();
            LauncherFactory.create()
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .selectors(DiscoverySelectors.selectClass("com.example.box.BoxTest"))
                                    .build(),
                            listener);
            StringWriter failures = new StringWriter();
            listener.getSummary().printFailuresTo(new PrintWriter(failures), 20);
            System.out.println(failures.toString() + listener.getSummary().getTestsSucceededCount() + " passed");
        }
    }

    private static ScriptedModel model(Step... steps) {
        return ScriptedModel.start(Lab.hostAddress(), steps);
    }

    private String example(String classAndArguments) {
        return scratch.sh(
                "\"$JAVA\" -cp \"$OUTPOST_CLASSPATH:$INSTALLED/lib/*\" dev.outpost.examples." + classAndArguments);
    }
}
