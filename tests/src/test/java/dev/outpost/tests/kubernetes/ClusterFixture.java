package dev.outpost.tests.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.io.FileTrees;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.kubernetes.KubernetesSandboxProvider;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.support.Await;
import dev.outpost.support.Lab;
import dev.outpost.support.Scratch;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A user of the lab's cluster, and a rule that fails any test whose runs leave a pod behind. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("engine")
abstract class ClusterFixture {
    static final String COMMIT = "echo new > new.txt; git add new.txt; git commit -qm 'Add new'";

    Scratch user;

    @BeforeEach
    void makeUser(@TempDir Path directory) {
        user = new Scratch(directory);
        Lab.require("OUTPOST_TEST_NAMESPACE");
    }

    @AfterEach
    void noPodIsLeft() {
        String names = String.join(" ", pods());
        Await.until(
                "these pods are gone: " + names,
                () -> names.isEmpty()
                        || user.sh("kubectl get pod --ignore-not-found -o name " + names)
                                .isEmpty());
    }

    /** The names that this test's runs gave their pods. */
    List<String> pods() {
        return FileTrees.list(user.state().resolve("runs")).stream()
                .map(run -> "outpost-" + run.getFileName())
                .toList();
    }

    static KubernetesSandboxProvider.Builder stock() {
        return KubernetesSandboxProvider.builder().image(Lab.image());
    }

    Job.Builder job(KubernetesSandboxProvider.Builder provider, String script) {
        return Job.builder()
                .repository(user.repository())
                .sandboxProvider(provider.build())
                .agent(ShellCommand.of("set -e\n" + script))
                .brief(Brief.none());
    }

    OutpostException failure(ErrorCode code, Job.Builder job) {
        OutpostException failure = catchThrowableOfType(
                OutpostException.class, () -> user.outpost().dispatch(job.build()));
        assertThat(failure).hasFieldOrPropertyWithValue("code", code);
        return failure;
    }

    void settings(String table) {
        FileTrees.write(user.home().resolve(".config/outpost/config.toml"), "[kubernetes]\n" + table);
    }

    /** Stands in for a cluster that answers otherwise. The script runs before each call, and may call the real {@code $kubectl}. */
    void beforeKubectl(String script) {
        FileTrees.write(
                user.home().resolve("bin/kubectl"),
                "#!/bin/sh\nkubectl=" + user.sh("command -v kubectl") + "\n" + script + "\nexec $kubectl \"$@\"\n");
        user.sh("chmod +x ~/bin/kubectl");
        user.environment().merge("PATH", user.home().resolve("bin").toString(), (path, first) -> first + ":" + path);
    }
}
