package dev.outpost.result;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.Outpost;
import dev.outpost.agent.claude.ClaudeCode;
import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.io.FileTrees;
import dev.outpost.job.Answer;
import dev.outpost.job.Attachment;
import dev.outpost.job.BranchMode;
import dev.outpost.job.Brief;
import dev.outpost.job.Egress;
import dev.outpost.job.GroupOptions;
import dev.outpost.job.Job;
import dev.outpost.job.Speculation;
import dev.outpost.provider.bubblewrap.BubblewrapSandboxProvider;
import dev.outpost.provider.docker.DockerSandboxProvider;
import dev.outpost.run.Groups;
import dev.outpost.run.LandOptions;
import dev.outpost.run.PushOptions;
import dev.outpost.run.Runs;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RemedyTest {
    /** The types whose methods a remedy may name. */
    private static final List<Class<?>> API = List.of(
            Outpost.class,
            Job.class,
            Job.Builder.class,
            Runs.class,
            LandOptions.class,
            PushOptions.class,
            BranchMode.class,
            Egress.class,
            Brief.class,
            Answer.class,
            Attachment.class,
            Groups.class,
            Speculation.class,
            GroupOptions.Builder.class,
            ClaudeCode.class,
            ShellCommand.class,
            BubblewrapSandboxProvider.Builder.class,
            DockerSandboxProvider.Builder.class);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --idle-timeout                             | idleTimeout(...)
            --env CI=true                              | env("CI", ...)
            --no-broker-key                            | brokerKey(false)
            --branch-mode integrate                    | BranchMode.integrate()
            outpost recover 0123456789                 | runs().recover("0123456789")
            outpost land --force 0123456789            | runs().land("0123456789", LandOptions.defaults().withForce(true))
            outpost run --resume 0123456789 BRIEF      | Job.builder().resume("0123456789").brief(...)
            """)
    void anActionIsAFlagOnTheCommandLineAndACallInJava(String action, String call) {
        OutpostException failure = new OutpostException(ErrorCode.BUSY, "It says ‹--force›.", "Use ‹" + action + "›.");

        assertThat(failure.advice().forCommandLine()).isEqualTo("Use " + action + ".");
        assertThat(failure).hasMessage("It says ‹--force›. Use " + call + ".");
    }

    @Test
    void everyActionInTheLibrarysSourcesNamesCallsThatExist() throws IOException {
        Set<String> methods = API.stream()
                .flatMap(type -> Stream.of(type.getMethods()))
                .map(Method::getName)
                .collect(Collectors.toSet());
        Path root = Path.of(System.getProperty("outpost.root"));
        List<String> actions = new ArrayList<>();
        for (String module : List.of("core/src/main", "providers")) {
            try (Stream<Path> files = Files.walk(root.resolve(module))) {
                files.filter(file -> file.toString().matches(".*/src/main/.*\\.java"))
                        .map(FileTrees::readIfPresent)
                        .flatMap(source -> Pattern.compile("‹(--[a-z]|outpost )[^›\"]*")
                                .matcher(source)
                                .results())
                        .forEach(action -> actions.add(action.group().strip() + "›"));
            }
        }

        assertThat(actions).hasSizeGreaterThan(100).allSatisfy(action -> {
            String java = new Remedy(action).forJava();
            assertThat(java).doesNotContain("--", "outpost");
            assertThat(methods)
                    .as(java)
                    .containsAll(Pattern.compile("(\\w+)\\(")
                            .matcher(java)
                            .results()
                            .map(call -> call.group(1))
                            .toList());
        });
    }
}
