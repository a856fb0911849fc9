package dev.outpost.tests.cloud;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.io.FileTrees;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.support.Await;
import dev.outpost.support.Scratch;
import dev.outpost.support.cloud.CloudStandIn;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A user with an account at one stand-in, and a rule that fails any test that leaves a sandbox or leaks the token. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("engine")
abstract class CloudFixture {
    static final String COMMIT = "echo new >> new.txt; git add new.txt; git commit -qm 'Add new'";

    Scratch user;
    CloudStandIn standIn;
    Cloud cloud;

    @BeforeEach
    void makeUser(@TempDir Path directory) {
        user = new Scratch(directory);
    }

    void use(Cloud chosen) {
        cloud = chosen;
        standIn = chosen.standIn();
        user.environment().putAll(standIn.environment());
        FileTrees.write(
                user.home().resolve(".config/outpost/config.toml"),
                "[" + chosen.word() + "]\napi-url = \"" + standIn.url() + "\"\n");
    }

    @AfterEach
    void nothingIsLeft() {
        try (CloudStandIn used = standIn) {
            if (used != null) {
                Await.until("no sandbox is left", () -> used.sandboxes().isEmpty());
                assertThat(used.pendingMishaps()).isZero();
                assertThat(used.requests()).noneMatch(request -> request.body().contains(CloudStandIn.TOKEN));
                assertThat(user.sh("grep -rls " + CloudStandIn.TOKEN + " ../state || true"))
                        .isEmpty();
            }
        }
    }

    Job.Builder job(String script) {
        return job(script, Map.of());
    }

    Job.Builder job(String script, Map<String, ?> settings) {
        return Job.builder()
                .repository(user.repository())
                .sandboxProvider(cloud.provider(standIn, settings))
                .agent(ShellCommand.of("set -e\n" + script))
                .brief(Brief.none());
    }

    Result run(Job.Builder job) {
        return user.outpost().dispatch(job.build());
    }

    OutpostException failure(ErrorCode code, Job.Builder job) {
        OutpostException failure = catchThrowableOfType(OutpostException.class, () -> run(job));
        assertThat(failure).isNotNull();
        assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
        return failure;
    }

    List<CloudStandIn.Request> requests(String line) {
        return standIn.requests().stream()
                .filter(request -> request.line().replaceFirst("\\?.*", "").matches(line))
                .toList();
    }
}
