package com.example.box;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.Outpost;
import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxProviderFactory;
import dev.outpost.result.Result;
import dev.outpost.testkit.SandboxProviderContract;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Needs Docker, and an image with Git: {@code outpost-agent:latest}, or the one that {@code BOX_IMAGE} names. */
class BoxTest extends SandboxProviderContract {
    private static final String IMAGE = System.getenv().getOrDefault("BOX_IMAGE", "outpost-agent:latest");

    @Override
    protected SandboxProvider provider() {
        return box(Map.of("image", IMAGE));
    }

    @Override
    protected SandboxProvider providerWithoutSettings() {
        return box(Map.of());
    }

    @Override
    protected Map<String, String> environment(Path home) {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.keySet().removeIf(name -> !name.matches("PATH|DOCKER_.*"));
        environment.put("HOME", home.toString());
        return environment;
    }

    @Test
    void aJobInABoxBringsItsCommitBack(@TempDir Path home, @TempDir Path repository) throws Exception {
        ProcessBuilder init = new ProcessBuilder("sh", "-ec", """
                git init --quiet --initial-branch=main
                git config user.name Tester
                git config user.email tester@example.com
                git commit --quiet --allow-empty --message=Start
                """);
        init.environment().clear();
        init.environment().putAll(environment(home));
        assertThat(init.directory(repository.toFile()).start().waitFor()).isZero();
        Job job = Job.builder()
                .repository(repository)
                .sandboxProvider(provider())
                .agent(ShellCommand.of("cat > note.txt && git add . && git commit -qm 'Add a note' && pwd"))
                .brief(Brief.text("Hello"))
                .build();

        Result result = Outpost.create(environment(home)).dispatch(job);

        assertThat(result.text()).startsWith("/tmp/box/work");
        assertThat(result.commits()).hasSize(1);
        assertThat(repository.resolve("note.txt")).hasContent("Hello");
    }

    private static SandboxProvider box(Map<String, ?> settings) {
        return ServiceLoader.load(SandboxProviderFactory.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(factory -> factory.name().equals("box"))
                .findFirst()
                .orElseThrow()
                .create(ProviderSettings.of("box", settings));
    }
}
