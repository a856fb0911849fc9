package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.Outpost;
import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.io.Threads;
import dev.outpost.job.BranchMode;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.result.Status;
import dev.outpost.run.Run;
import dev.outpost.support.Cli;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ConcurrencyTest extends Scenario {
    /** One of several owners: dispatches some jobs at once, half of them isolated. */
    public static void main(String[] arguments) {
        Outpost outpost = Outpost.create();
        IntStream.range(0, Integer.parseInt(arguments[1]))
                .mapToObj(n -> outpost.start(Job.builder()
                        .sandboxProvider((n % 2 == 0 ? Where.MOUNTED : Where.ISOLATED).provider())
                        .branchMode(BranchMode.integrate())
                        .env("NAME", arguments[0] + n)
                        .agent(ShellCommand.of("touch $NAME && git add $NAME && git commit -qm $NAME"))
                        .brief(Brief.none())
                        .build()))
                .toList()
                .forEach(Run::await);
    }

    @Test
    void eightRunsFromTwoProcessesAllLand() {
        assertAllLand(2, 4);
    }

    @Tag("full")
    @Test
    void thirtyTwoRunsFromFourProcessesAllLand() {
        assertAllLand(4, 8);
    }

    private void assertAllLand(int owners, int runsEach) {
        String config = user.sh("cat .git/config");

        Stream.of("a", "b", "c", "d")
                .limit(owners)
                .map(name -> new Cli(user).main(ConcurrencyTest.class).start(name, Integer.toString(runsEach)))
                .toList()
                .forEach(owner -> owner.await().expect(0));

        assertThat(user.sh("git ls-tree --name-only main").lines()).hasSize(owners * runsEach + 1);
        assertThat(user.sh("git fsck --no-dangling; git status --porcelain; find .git -name '*.lock' -o -name 'tmp_*'"))
                .isEmpty();
        assertThat(user.sh("git for-each-ref --format='%(refname)'")).isEqualTo("refs/heads/main");
        assertThat(user.sh("cat .git/config")).isEqualTo(config);
        assertThat(user.outpost().runs().list())
                .hasSize(owners * runsEach)
                .allMatch(run -> run.status() == Status.SUCCEEDED);
    }

    @Test
    void ctrlCAtAnyStageSavesTheWorkAndRemovesTheSandbox() {
        assertCtrlCSavesTheWork(Where.ISOLATED);
    }

    /** The signal goes to the whole process group, and must not end the engine's client. */
    @Tag("engine")
    @Test
    void ctrlCOnEightRunsAtDifferentStagesSavesTheWorkAndRemovesTheContainers() {
        assertCtrlCSavesTheWork(Engine.DOCKER, Engine.DOCKER_ISOLATED);
    }

    private void assertCtrlCSavesTheWork(Target... targets) {
        String wait = "echo ready$((1+1)); sleep 600";
        record Stage(String sign, String setup, String agent, boolean hasWork) {}
        List<Stage> stages = List.of(
                new Stage("starting", "true", "sleep 600", false),
                new Stage("ready2", wait, "true", false),
                new Stage("ready2", "true", "echo new > new.txt; " + wait, true),
                new Stage("ready2", "true", COMMIT + "; " + wait, true));

        List<CompletableFuture<Boolean>> owners = new ArrayList<>();
        for (Target where : targets) {
            for (Stage stage : stages) {
                List<String> command = new ArrayList<>(List.of(
                        "run", "--branch-mode=integrate", "--json", "--setup", stage.setup, "--command", stage.agent));
                command.addAll(where.flags());
                owners.add(Threads.call("owner", () -> {
                    try (Cli.Started owner = new Cli(user).start(command.toArray(String[]::new))) {
                        owner.awaitErr(stage.sign);
                        owner.signal("INT");
                        JsonNode run = owner.await().expect(130).json();
                        assertThat(run.path("status").asString()).isEqualTo("cancelled");
                        assertThat(run.has("recovery")).isEqualTo(stage.hasWork);
                        return !stage.hasWork
                                || user.sh("git show " + run.at("/recovery/ref").asString() + ":new.txt")
                                        .equals("new");
                    }
                }));
            }
        }

        assertThat(owners).map(CompletableFuture::join).containsOnly(true);
        assertThat(subjects("main")).isEqualTo("first");
    }
}
