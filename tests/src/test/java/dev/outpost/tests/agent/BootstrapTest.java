package dev.outpost.tests.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.outpost.agent.claude.ClaudeCode;
import dev.outpost.event.Event;
import dev.outpost.io.FileTrees;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.job.SandboxOptions;
import dev.outpost.job.Task;
import dev.outpost.provider.RepositoryMode;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.docker.DockerSandboxProvider;
import dev.outpost.provider.local.LocalSandboxProvider;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.run.Sandbox;
import dev.outpost.support.Lab;
import dev.outpost.support.NpmRegistry;
import dev.outpost.support.Scratch;
import dev.outpost.testkit.model.ScriptedModel;
import dev.outpost.testkit.model.Step;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** When a missing CLI is installed, and what is said when it is not. {@link RealAgentTest} installs each agent. */
@Timeout(180)
@Tag("engine")
class BootstrapTest {
    private final List<String> notices = new CopyOnWriteArrayList<>();
    private NpmRegistry registry;
    private ScriptedModel model;
    private Scratch user;

    static SandboxProvider isolated(String image) {
        return DockerSandboxProvider.builder()
                .image(image)
                .user("501:20")
                .repositoryMode(RepositoryMode.ISOLATED)
                .build();
    }

    @BeforeEach
    void startServers(@TempDir Path directory) {
        registry = NpmRegistry.start();
        model = ScriptedModel.start(Lab.hostAddress(), Step.run("echo \"$PATH\" > ~/path"), Step.say("Done."));
        user = new Scratch(directory);
        user.environment().put("ANTHROPIC_API_KEY", RealAgentTest.SECRET);
    }

    @AfterEach
    void stopServers() {
        if (model != null) {
            model.close();
            registry.close();
        }
    }

    @Test
    void theUsersNpmrcAppliesAndASecondTurnInstallsNothing() {
        user.sh("echo registry=" + registry.url() + "/of-the-repository > .npmrc; git add .; git commit -qm Settings");
        Path npmrc = npmrc("ignore-scripts=true\nomit=optional\n");
        try (Sandbox sandbox = open(options(isolated(Lab.nodeImage())).file(npmrc, "~/.npmrc"))) {
            sandbox.dispatch(task());
            List<String> requests = registry.requests();
            assertThat(sandbox.dispatch(task()).text()).isEqualTo("Done.");

            assertThat(registry.requests()).isNotEmpty().isEqualTo(requests);
            assertThat(notices)
                    .filteredOn(notice -> notice.contains("Installing"))
                    .singleElement()
                    .asString()
                    .contains("@anthropic-ai/claude-code@");
            assertThat(sandbox.exec("cat ~/path").stdout())
                    .contains("/outpost/agents/claude/bin:"
                            + sandbox.exec("echo \"$PATH\"").stdout());
            assertThat(sandbox.exec("git status --porcelain --ignored").stdout())
                    .isEmpty();
        }
    }

    @Tag("full")
    @Test
    void aCliWhoseNativePartIsMissingFailsAndTheNextTurnInstallsItAgain() {
        registry.withhold(path -> path.contains("-linux-"));
        try (Sandbox sandbox = open(withRegistry(isolated(Lab.nodeImage())))) {
            assertThat(missing(() -> sandbox.dispatch(task())).message())
                    .contains("The installation of", "native binary");
            registry.withhold(path -> false);
            assertThat(sandbox.dispatch(task()).text()).isEqualTo("Done.");
        }
    }

    @Test
    void npmsComplaintAboutTheRegistryOfItsGlobalSettingsIsShown() {
        registry.withhold(path -> true);
        OutpostException failure = missing(options(isolated(Lab.nodeImage()))
                .file(npmrc(""), "~/node/etc/npmrc")
                .setup("echo prefix=$HOME/node > ~/.npmrc"));
        assertThat(failure.message()).contains("exited with status 1", "E404", registry.url());
        assertThat(failure.remedy()).contains("npm_config_registry");
    }

    @Test
    void aCliOnTheJobsOwnPathIsUsedAsItIs() {
        SandboxOptions.Builder options = withRegistry(isolated(Lab.agentImage()))
                .env("PATH", "/outpost/home/bin:/usr/bin:/bin")
                .setup("mkdir ~/bin; ln -s /usr/local/bin/claude ~/bin");
        assertThat(user.outpost().dispatch(Job.of(task(), options.build())).text())
                .isEqualTo("Done.");
        assertThat(registry.requests()).isEmpty();
    }

    @Test
    void anImageWithoutNpmIsNamedAsTheFault() {
        OutpostException failure = missing(withRegistry(isolated(Lab.image())).brokerKey(false));
        assertThat(failure.message()).contains("no claude command", "no npm");
        assertThat(failure.remedy()).contains("outpost image build", "Node and npm");
    }

    @Test
    void nothingIsInstalledWhenBootstrapIsOff() {
        assertRefused(withRegistry(isolated(Lab.nodeImage())).bootstrap(false), "bootstrap(false)");
    }

    @Test
    void nothingIsInstalledInAMountedContainer() {
        assertRefused(
                withRegistry(
                        DockerSandboxProvider.builder().image(Lab.nodeImage()).build()),
                "RepositoryMode.ISOLATED");
    }

    @Test
    void nothingIsInstalledOnTheHost() {
        // A PATH with only a shell, since this machine may have the CLI.
        user.sh("mkdir ../bin; ln -s /bin/sh ../bin");
        SandboxOptions.Builder options = withRegistry(LocalSandboxProvider.create())
                .env("PATH", user.directory().resolve("bin").toString());
        assertRefused(options, "npm install -g @anthropic-ai/claude-code@");
    }

    private void assertRefused(SandboxOptions.Builder options, String remedy) {
        assertThat(missing(options).remedy()).contains(remedy);
        assertThat(registry.requests()).isEmpty();
    }

    private OutpostException missing(SandboxOptions.Builder options) {
        return missing(() -> user.outpost().dispatch(Job.of(task(), options.build())));
    }

    private OutpostException missing(Runnable turn) {
        OutpostException failure = catchThrowableOfType(OutpostException.class, turn::run);
        assertThat(failure).isNotNull();
        assertThat(failure.code()).as(failure.getMessage()).isEqualTo(ErrorCode.TOOL_MISSING);
        assertThat(model.requests()).isEmpty();
        return failure;
    }

    private Path npmrc(String more) {
        Path file = user.directory().resolve("npmrc");
        FileTrees.write(file, "registry=" + registry.url() + "\n" + more);
        return file;
    }

    private Task task() {
        return Task.of(ClaudeCode.create().withBaseUrl(model.anthropicUrl()), Brief.text("Note the PATH."));
    }

    private Sandbox open(SandboxOptions.Builder options) {
        return user.outpost().open(options.build());
    }

    private SandboxOptions.Builder withRegistry(SandboxProvider provider) {
        return options(provider).env("npm_config_registry", registry.url());
    }

    private SandboxOptions.Builder options(SandboxProvider provider) {
        return SandboxOptions.builder()
                .repository(user.repository())
                .sandboxProvider(provider)
                .listener(event -> {
                    if (event instanceof Event.Notice notice) {
                        notices.add(notice.message());
                    }
                });
    }
}
