package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.Outpost;
import dev.outpost.cli.Main;
import dev.outpost.job.Attachment;
import dev.outpost.job.BranchMode;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.local.LocalSandboxProvider;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Run;
import dev.outpost.run.Sandbox;
import dev.outpost.support.Await;
import dev.outpost.support.Cli;
import dev.outpost.testkit.terminal.PseudoTerminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code outpost attach}, as a user at a real pseudo-terminal sees it. */
class AttachTest extends Scenario {
    private PseudoTerminal outpost(String... arguments) throws IOException {
        return start(Main.class, List.of(arguments));
    }

    private PseudoTerminal start(Class<?> main, List<String> arguments) throws IOException {
        user.environment().put("SHELL", "/bin/bash");
        return new PseudoTerminal(user.directory(), user.repository(), user.environment(), main, arguments);
    }

    private PseudoTerminal shell(Target where, String... flags) throws Exception {
        List<String> arguments = new ArrayList<>(List.of("attach", "--shell", "--branch-mode", "integrate"));
        arguments.addAll(where.flags());
        arguments.addAll(List.of(flags));
        return start(Main.class, arguments);
    }

    /** The sum shows that the shell ran the line, which the terminal also echoes. */
    private static void enter(PseudoTerminal terminal, String line, int number) throws Exception {
        terminal.type(line + "; echo step$((" + number + " + 0)).\r");
        terminal.awaitText("step" + number + ".");
    }

    private Result onlyRun() {
        return user.outpost().runs().list().get(0);
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource(value = Where.class, names = "LOCAL")
    void aShellGetsKeysSizesAndCtrlCAndItsCommitsLandOnExitZero(Target where) throws Exception {
        try (PseudoTerminal terminal = shell(where, "--auto-commit")) {
            enter(terminal, COMMIT + "; echo café > rest.txt", 1);
            terminal.resize(123, 30);
            enter(terminal, "until [ \"$(stty size)\" = '30 123' ]; do sleep 0.1; done", 2);
            terminal.type("sh -c 'echo sleep$((1 + 2)); exec sleep 600'\r");
            terminal.awaitText("sleep3");
            terminal.type("\003");
            terminal.awaitText("^C");
            enter(terminal, "echo status=$?", 4);
            terminal.type("exit 0\r");
            assertThat(terminal.awaitExit()).as(terminal.screen()).isZero();
            assertThat(terminal.screen()).contains("status=130").doesNotContain("Cancelling");
        }
        assertThat(user.sh("git show main:new.txt main:rest.txt")).isEqualTo("new\ncafé");
    }

    @Tag("engine")
    @ParameterizedTest
    @EnumSource(names = {"DOCKER", "DOCKER_ISOLATED", "PODMAN"})
    void aShellInAContainerGetsKeysSizesAndCtrlC(Engine engine) throws Exception {
        aShellGetsKeysSizesAndCtrlCAndItsCommitsLandOnExitZero(engine);
    }

    @ParameterizedTest
    @EnumSource(value = Where.class, names = "LOCAL")
    void anyOtherStatusIsOutpostsOwnAndTheWorkIsKept(Target where) throws Exception {
        try (PseudoTerminal terminal = shell(where)) {
            terminal.type(COMMIT + "; exit 42\r");
            assertThat(terminal.awaitExit()).as(terminal.screen()).isEqualTo(42);
            assertThat(terminal.screen())
                    .containsSubsequence(
                            "To leave and land the work: exit 0.",
                            "keep the work for later: exit 1.",
                            "The shell exited with status 42.");
        }
        assertKept();
    }

    @Tag("engine")
    @ParameterizedTest
    @EnumSource(names = {"DOCKER", "PODMAN"})
    void theStatusOfAShellInAContainerIsOutpostsOwn(Engine engine) throws Exception {
        anyOtherStatusIsOutpostsOwnAndTheWorkIsKept(engine);
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource(value = Where.class, names = "LOCAL")
    void sigtermEndsTheShellAndKeepsTheWork(Target where) throws Exception {
        try (PseudoTerminal terminal = shell(where)) {
            enter(terminal, COMMIT, 1);
            terminal.process().destroy();
            assertThat(terminal.awaitExit()).as(terminal.screen()).isEqualTo(143);
        }
        assertKept();
    }

    @Tag("engine")
    @ParameterizedTest
    @EnumSource(names = {"DOCKER"})
    void sigtermToOutpostEndsAShellInAContainer(Engine engine) throws Exception {
        sigtermEndsTheShellAndKeepsTheWork(engine);
    }

    @Test
    void steeringAnAttachedRunPointsToItsTerminal() throws Exception {
        try (PseudoTerminal terminal = shell(Where.LOCAL)) {
            enter(terminal, "true", 1);
            assertThat(failure(
                            ErrorCode.UNSUPPORTED,
                            () -> user.outpost().runs().steer(onlyRun().id(), "Stop")))
                    .hasMessageContaining("attached to a terminal");
            terminal.type("exit 0\r");
            assertThat(terminal.awaitExit()).as(terminal.screen()).isZero();
        }
    }

    @Tag("engine")
    @Test
    void aClientThatIsKilledIsNoExitStatusAndTheWorkIsKept() throws Exception {
        try (PseudoTerminal terminal = shell(Engine.DOCKER)) {
            enter(terminal, COMMIT, 1);
            terminal.process()
                    .children()
                    .filter(child -> child.info().commandLine().orElse("").contains("--tty"))
                    .findFirst()
                    .orElseThrow()
                    .destroyForcibly();
            assertThat(terminal.awaitExit()).as(terminal.screen()).isEqualTo(ErrorCode.SANDBOX_LOST.exitStatus());
        }
        assertKept();
    }

    /** It is in the engine tier with the local provider's contract. */
    @Tag("engine")
    @Test
    void ctrlZAndCtrlCReachACommandOnTheHostAndNotOutpost() throws Exception {
        try (PseudoTerminal terminal = outpost(
                "attach",
                "--sandbox",
                "local",
                "--command",
                "trap 'echo continued' CONT; echo ready; while :; do sleep 0.1; done")) {
            terminal.awaitText("ready");
            terminal.type("\032");
            terminal.awaitText("continued");
            terminal.type("\003");
            assertThat(terminal.awaitExit()).isEqualTo(130);
            assertThat(terminal.screen()).contains("was killed by SIGINT").doesNotContain("Cancelling");
        }
    }

    @ParameterizedTest
    @EnumSource(value = Where.class, names = "ISOLATED")
    void aShellInALiveRunSeesItsWorkspaceAndLeavesItRunning(Target where) throws Exception {
        Run run = startUntilReady(job(
                where, "echo agent > seen; echo ready; until [ -e go ]; do sleep 0.1; done; rm go seen; " + COMMIT));
        try (PseudoTerminal first = outpost("attach", run.id())) {
            first.type("echo by-$(cat seen); exit 7\r");
            assertThat(first.awaitExit()).as(first.screen()).isEqualTo(7);
            assertThat(first.screen()).containsSubsequence("the run goes on", "by-agent");
            try (PseudoTerminal second = outpost("attach", run.id())) {
                second.type("touch go\r");
                assertThat(run.await().commits()).hasSize(1);
                assertThat(second.awaitExit()).as(second.screen()).isEqualTo(ErrorCode.SANDBOX_LOST.exitStatus());
            }
        } finally {
            run.cancel();
        }
        assertThat(new Cli(user).run("attach", run.id()).expect(2).err()).contains("is not running");
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource(names = {"LOCAL", "MOUNTED"})
    void aShellJoinsALiveRunOnTheOtherPlacements(Where where) throws Exception {
        aShellInALiveRunSeesItsWorkspaceAndLeavesItRunning(where);
    }

    @Tag("engine")
    @ParameterizedTest
    @EnumSource(names = {"DOCKER"})
    void aShellJoinsALiveRunInAContainer(Engine engine) throws Exception {
        aShellInALiveRunSeesItsWorkspaceAndLeavesItRunning(engine);
    }

    /** Attaches twice in one open sandbox. */
    static final class Twice {
        public static void main(String[] args) {
            SandboxOptions options = SandboxOptions.builder()
                    .repository(Path.of(""))
                    .sandboxProvider(LocalSandboxProvider.create())
                    .branchMode(BranchMode.integrate())
                    .build();
            try (Sandbox sandbox = Outpost.create().open(options)) {
                try {
                    sandbox.attach(Attachment.shell());
                } catch (OutpostException e) {
                    System.out.println("First: " + e.attachedStatus().orElseThrow());
                }
                System.out.println("Second: "
                        + sandbox.attach(Attachment.shell()).commits().size());
                sandbox.integrate();
            }
        }
    }

    @Test
    void anOpenSandboxStaysUsableAfterAShellFails() throws Exception {
        try (PseudoTerminal terminal = start(Twice.class, List.of())) {
            terminal.type("touch left; exit 5\r");
            terminal.awaitText("First: 5");
            terminal.type("rm left && { " + COMMIT + "; }; exit\r");
            terminal.awaitText("Second: 1");
            assertThat(terminal.awaitExit()).isZero();
        }
        assertThat(subjects("main")).isEqualTo("Add new,first");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --shell                   | needs a terminal
            --shell --json            | prints no JSON
            --shell --brief hello     | --brief does not go with --shell
            --command cat --brief x   | --brief does not go with --command
            --idle-timeout 1m         | --idle-timeout does not go with attach
            some-run --sandbox local  | --sandbox does not go with RUN
            """)
    void whatCannotWorkIsRefusedBeforeThereIsARun(String arguments, String message) {
        assertThat(new Cli(user)
                        .run(("attach " + arguments).split(" "))
                        .expect(2)
                        .err())
                .contains(message);
        assertThat(user.outpost().runs().list()).isEmpty();
    }

    @Test
    void aProviderWithoutATerminalIsAskedForNothingElse() {
        SandboxProvider provider = (SandboxProvider) java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {SandboxProvider.class},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "name" -> "plain";
                    case "settings" -> Optional.empty();
                    case "capabilities" -> Capabilities.of(Placement.REMOTE, "none");
                    default -> throw new AssertionError(method);
                });
        SandboxOptions options = SandboxOptions.builder()
                .repository(user.repository())
                .sandboxProvider(provider)
                .build();
        assertThat(failure(ErrorCode.UNSUPPORTED, () -> user.outpost().attach(options, Attachment.shell())))
                .hasMessageContaining("plain provider has no terminal");
    }

    private void assertKept() {
        assertThat(subjects("main")).isEqualTo("first");
        user.outpost().runs().land(onlyRun().id());
        assertThat(subjects("main")).isEqualTo("Add new,first");
    }

    @Test
    void workFromAShellLandsOnlyIfItPassesTheRepositorysCheck() throws Exception {
        user.sh("echo 'verify = \"test ! -e new.txt\"' > outpost.toml; git add .; git commit -qm settings");

        try (PseudoTerminal terminal = shell(Where.LOCAL)) {
            terminal.type(COMMIT + "; exit 0\r");
            assertThat(terminal.awaitExit()).as(terminal.screen()).isEqualTo(1);
        }

        assertThat(onlyRun().error().orElseThrow().code()).isEqualTo(ErrorCode.CHECK_FAILED);
        assertThat(subjects("main")).isEqualTo("settings,first");
    }

    /** With files of the agent's set aside for the check, what the shell does cannot join the commits, and is kept beside them. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatAShellDoesWhileTheCheckRunsIsKept(boolean filesSetAside) throws Exception {
        Path checking = user.directory().resolve("checking");
        Path go = user.directory().resolve("go");
        Run run = user.outpost()
                .start(job(Where.LOCAL, COMMIT + (filesSetAside ? "; touch agents" : ""))
                        .verify("git log -1 --format=%s >> " + checking + "; until [ -e " + go
                                + " ]; do sleep 0.05; done")
                        .build());
        Await.until("the check runs", () -> Files.exists(checking));

        try (PseudoTerminal terminal = outpost("attach", run.id())) {
            terminal.type("git commit -q --allow-empty -m Visitor; echo draft > draft; exit 0\r");
            assertThat(terminal.awaitExit()).as(terminal.screen()).isZero();
        } finally {
            Files.createFile(go);
        }

        String ref = run.await().recoveryRef().orElseThrow();
        assertThat(user.sh("git log --format=%s " + ref + "; git rev-list --objects " + ref))
                .contains("Visitor", "draft");
        assertThat(subjects("main")).isEqualTo(filesSetAside ? "Add new,first" : "Visitor,Add new,first");
        assertThat(Files.readString(checking)).endsWith(user.sh("git log -1 --format=%s main") + "\n");
    }
}
