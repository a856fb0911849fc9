package dev.outpost.dist.released;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.outpost.Outpost;
import dev.outpost.agent.Agent;
import dev.outpost.agent.Auth;
import dev.outpost.agent.acp.AcpAgent;
import dev.outpost.agent.claude.ClaudeCode;
import dev.outpost.agent.codex.Codex;
import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.daytona.DaytonaSandboxProvider;
import dev.outpost.event.Event;
import dev.outpost.job.Answer;
import dev.outpost.job.Attachment;
import dev.outpost.job.BranchMode;
import dev.outpost.job.Brief;
import dev.outpost.job.Cache;
import dev.outpost.job.Egress;
import dev.outpost.job.GroupOptions;
import dev.outpost.job.Job;
import dev.outpost.job.SandboxOptions;
import dev.outpost.job.Speculation;
import dev.outpost.job.Task;
import dev.outpost.kubernetes.KubernetesSandboxProvider;
import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Mount;
import dev.outpost.provider.RepositoryMode;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SelinuxMode;
import dev.outpost.provider.docker.DockerSandboxProvider;
import dev.outpost.provider.firecracker.FirecrackerSandboxProvider;
import dev.outpost.provider.local.LocalSandboxProvider;
import dev.outpost.provider.podman.PodmanSandboxProvider;
import dev.outpost.provider.shell.HostTerminal;
import dev.outpost.provider.shell.ShellLease;
import dev.outpost.result.Commit;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.GroupResult;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Retention;
import dev.outpost.run.Run;
import dev.outpost.run.Runs;
import dev.outpost.run.Sandbox;
import dev.outpost.support.Await;
import dev.outpost.support.Scratch;
import dev.outpost.testkit.model.Fault;
import dev.outpost.testkit.model.Gate;
import dev.outpost.testkit.model.ScriptedModel;
import dev.outpost.testkit.model.Step;
import dev.outpost.vercel.VercelSandboxProvider;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Java that the released manual shows in its prose and tables. */
class LibraryTest {
    private static final Task ADD =
            shell("echo a >a; git add a; git commit -qm 'Add a'").build();

    private Scratch scratch;
    private Outpost outpost;
    private SandboxOptions options;

    public enum Risk {
        LOW
    }

    public record Place(int line, long offset, double share) {}

    public record Review(
            boolean approved,
            Risk risk,
            List<Place> places,
            Set<String> tags,
            Map<String, String> notes,
            Optional<String> summary,
            @Nullable String author) {}

    @BeforeEach
    void makeARepository(@TempDir Path directory) {
        scratch = new Scratch(directory);
        outpost = scratch.outpost();
        options = SandboxOptions.builder()
                .repository(scratch.repository())
                .sandboxProvider(LocalSandboxProvider.create())
                .branchMode(BranchMode.integrate())
                .lifetime(Duration.ofMinutes(5))
                .build();
    }

    @Test
    void aCancelledRunIsKeptAndCanBeResumedAndRecordedRunsHaveAMethodForEachCommand() {
        List<Event> events = new CopyOnWriteArrayList<>();
        Runs runs = outpost.runs();
        Run run = outpost.start(job("echo draft >draft; echo Ready; sleep 300")
                .listener(events::add)
                .build());
        Await.until("the agent is ready", () -> events.stream().anyMatch(Event.Text.class::isInstance));

        try {
            assertThat(failure(() -> run.steer("A shell command cannot be steered."))
                            .exitStatus())
                    .isEqualTo(2);
            assertThat(failure(() -> runs.steer(run.id(), "Nor from another process."))
                            .exitStatus())
                    .isEqualTo(2);
        } finally {
            run.cancel();
        }
        assertThat(failure(run::await)).isEqualTo(ErrorCode.CANCELLED);

        ByteArrayOutputStream patch = new ByteArrayOutputStream();
        runs.diff(run.id(), patch);
        assertThat(patch.toString(StandardCharsets.UTF_8)).contains("+draft");
        events.clear();
        runs.log(run.id(), events::add);
        assertThat(events).hasAtLeastOneElementOfType(Event.Text.class);
        assertThat(runs.list())
                .extracting(Result::id)
                .containsExactly(runs.recover(run.id()).id());
        assertThat(runs.export(run.id(), scratch.directory().resolve("work.bundle")))
                .hasSize(1);
        assertThat(runs.prune(Retention.standard())).isEmpty();

        Result resumed = outpost.dispatch(job("git add .; git commit -qm Finish; cat draft")
                .resume(runs.get(run.id()).id())
                .continueConversation(false)
                .bootstrap(false)
                .egress(Egress.open())
                .brokerKey(false)
                .build());
        assertThat(resumed.text()).isEqualTo("draft");
        assertThat(resumed.commits()).extracting(Commit::oid).containsExactly(scratch.sh("git rev-parse main"));
    }

    @Test
    void anOpenSandboxTakesTurnsAndCommandsAndGivesTypedAnswers() {
        Answer<Review> review = Answer.of(Review.class).withRepairs(0);
        String reply = """
                {"approved": true, "risk": "LOW", "places": [{"line": 1, "offset": 2, "share": 0.5}],
                 "tags": ["a"], "notes": {"a": "b"}}""";

        try (Sandbox sandbox = outpost.open(options)) {
            assertThat(sandbox.start(ADD).await().commits()).hasSize(1);
            assertThat(sandbox.exec("test -f a && exit 5").status()).isEqualTo(5);
            Task array = shell("echo 1")
                    .answer(Answer.ofSchema("{\"type\": \"array\"}").withRepairs(0))
                    .build();
            assertThat(failure(() -> sandbox.dispatch(array))).isEqualTo(ErrorCode.ANSWER_INVALID);
            Result reviewed = sandbox.dispatch(
                    shell("echo '" + reply + "'").answer(review).build());
            assertThat(review.from(reviewed).places()).containsExactly(new Place(1, 2, 0.5));
            sandbox.integrate();
        }

        assertThat(scratch.sh("git show main:a")).isEqualTo("a");
    }

    @Test
    void aSpeculationRetriesAndMergesItsWinnerAndABatchLandsItsTasks() {
        Task secondTry = shell("if [ -f one ]; then touch two; else touch one; fi; git add .; git commit -qm Try")
                .verify("test -f two")
                .retries(1)
                .build();

        GroupResult result = outpost.speculate(Speculation.of(GroupOptions.builder(options)
                        .task("only", secondTry)
                        .name("race")
                        .build())
                .integrating());
        outpost.batch(GroupOptions.builder(options).task("add", ADD).build());

        assertThat(result.winner().orElseThrow().label()).isEqualTo("only");
        assertThat(scratch.sh("git ls-tree --name-only main").lines()).contains("a", "two");
        assertThat(outpost.caches().list()).isEmpty();
    }

    @Test
    void everyAgentAndProviderIsBuiltWithItsOptions() {
        URI url = URI.create("https://models.example.com/v1");
        List<Agent> agents = List.of(
                ClaudeCode.create()
                        .withModel("opus")
                        .withBaseUrl(URI.create("https://models.example.com"))
                        .withAuth(Auth.ACCOUNT),
                Codex.create().withModel("m").withBaseUrl(url).withAuth(Auth.KEY),
                AcpAgent.copilot().withModel("m").withBaseUrl(url).withAuth(Auth.KEY),
                AcpAgent.gemini(),
                AcpAgent.kimi(),
                AcpAgent.openCode(),
                AcpAgent.of("mine", List.of("my-agent", "--acp")));
        Path file = scratch.repository().resolve("README.md");
        List<SandboxProvider> providers = List.of(
                DockerSandboxProvider.builder()
                        .image("i")
                        .cpus(0.5)
                        .memory("4g")
                        .pidsLimit(99)
                        .mount(Mount.readOnly(file, "/a"))
                        .network("none")
                        .user("1000:1000")
                        .selinux(SelinuxMode.RELABEL)
                        .repositoryMode(RepositoryMode.MOUNTED)
                        .build(),
                PodmanSandboxProvider.builder()
                        .image("i")
                        .cpus(0.5)
                        .memory("4g")
                        .pidsLimit(99)
                        .mount(Mount.writable(file, "/a"))
                        .network("none")
                        .user("1000:1000")
                        .selinux(SelinuxMode.DISABLE)
                        .repositoryMode(RepositoryMode.MOUNTED)
                        .build(),
                KubernetesSandboxProvider.builder()
                        .context("c")
                        .namespace("n")
                        .image("i")
                        .cpus(2)
                        .memory("4g")
                        .cpuRequest(1)
                        .memoryRequest("512Mi")
                        .disk("4g")
                        .runtimeClass("gvisor")
                        .nodeSelector("a", "b")
                        .pullSecret("s")
                        .user("1000:1000")
                        .podTemplate(file)
                        .startTimeout(Duration.ofMinutes(1))
                        .build(),
                FirecrackerSandboxProvider.builder()
                        .binary(file)
                        .kernel(file)
                        .initrd(file)
                        .rootfs(file)
                        .tap("tap0", "172.29.0.1", "172.29.0.2")
                        .sshKey(file)
                        .user("outpost")
                        .hostKey(file)
                        .cpus(1)
                        .memory("2g")
                        .bootArgs("quiet")
                        .jailer(file, 1000, 1000)
                        .build(),
                VercelSandboxProvider.builder().build(),
                DaytonaSandboxProvider.builder().build());

        assertThat(agents)
                .extracting(Agent::name)
                .containsExactly("claude", "codex", "copilot", "gemini", "kimi", "opencode", "mine");
        assertThat(providers)
                .extracting(SandboxProvider::name)
                .containsExactly("docker", "podman", "kubernetes", "firecracker", "vercel", "daytona");
    }

    private Job.Builder job(String script) {
        return Job.of(shell(script).build(), options).toBuilder();
    }

    private static Task.Builder shell(String script) {
        return Task.builder().agent(ShellCommand.of(script)).brief(Brief.text("Go."));
    }

    private static ErrorCode failure(ThrowingCallable call) {
        return assertThatExceptionOfType(OutpostException.class)
                .isThrownBy(call)
                .actual()
                .code();
    }

    /** Calls that need a terminal, an engine or a real agent. They only have to compile; their own tests run them. */
    abstract static class OnlyCompiled extends ShellLease {
        OnlyCompiled() {
            super("name", "/home", "/work");
        }

        @Override
        protected boolean reusesConnections() {
            return true;
        }

        @Override
        protected void connectTerminal(String script) throws IOException, InterruptedException {
            HostTerminal.lendTo(new ProcessBuilder("ssh", "-t", script));
            HostTerminal.raw().close();
        }

        static List<Object> attaching(
                Outpost outpost, SandboxOptions options, Sandbox sandbox, Agent agent, OutpostException failure) {
            Result inANewSandbox = outpost.attach(options, Attachment.shell());
            Result soFar = sandbox.attach(Attachment.of(agent));
            int status = outpost.runs().attach("3f9a");
            return List.of(
                    inANewSandbox,
                    soFar,
                    status,
                    Attachment.of(agent, Brief.text("Explain")),
                    failure.attachedStatus(),
                    Capabilities.Feature.TERMINAL,
                    outpost.runs().cancel("3f9a"));
        }

        static List<Object> network(Job.Builder job) {
            return List.of(
                    job.cache(Cache.of("maven")),
                    Egress.denyAll(),
                    Egress.modelOnly(),
                    Egress.allow("*.example.com", "10.0.0.0/8"),
                    Event.EgressRefused.class);
        }

        static List<Object> scriptedModel(Gate gate) {
            try (ScriptedModel local = ScriptedModel.start(
                            Step.run("make"), Step.say("Done.").heldBy(gate));
                    ScriptedModel shared = ScriptedModel.start("172.17.0.1", Step.fail(Fault.RATE_LIMITED))) {
                gate.open();
                return List.of(
                        local.anthropicUrl(),
                        local.openAiUrl(),
                        local.geminiUrl(),
                        shared.requests(),
                        ScriptedModel.USAGE_PER_RESPONSE,
                        Fault.UNAUTHORIZED,
                        Fault.USAGE_LIMIT,
                        Fault.SERVER_ERROR,
                        Fault.OVERLOADED,
                        Fault.CUT_STREAM);
            }
        }
    }
}
