package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.event.Event;
import dev.outpost.event.Phase;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Scripts;
import dev.outpost.job.BranchMode;
import dev.outpost.job.Brief;
import dev.outpost.job.Job;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.run.Run;
import dev.outpost.run.Runs;
import dev.outpost.support.Await;
import dev.outpost.support.Cli;
import dev.outpost.support.PhaseHooks;
import dev.outpost.support.Scratch;
import dev.outpost.support.StandIn;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A scratch machine for each test, and a rule that fails any test whose runs leave something behind. */
@Execution(ExecutionMode.CONCURRENT)
abstract class Scenario {
    static final String COMMIT = "echo new > new.txt; git add new.txt; git commit -qm 'Add new'";

    @RegisterExtension
    final PhaseHooks hooks = new PhaseHooks();

    Scratch user;

    @BeforeEach
    void makeUser(@TempDir Path directory) {
        user = new Scratch(directory);
    }

    @AfterEach
    void nothingIsLeft() {
        assertThat(FileTrees.list(user.state().resolve("workspaces")))
                .as("workspaces")
                .isEmpty();
        assertThat(sandboxes()).as("sandboxes").isEmpty();
    }

    /** The names of the stand-ins' sandboxes and the containers of this test's runs, running or not. */
    List<String> sandboxes() {
        List<String> found = new ArrayList<>(StandIn.sandboxes(user.outpost().host()));
        FileTrees.list(user.state().resolve("providers/bubblewrap/sandboxes"))
                .forEach(folder -> found.add(folder.getFileName().toString()));
        List<Result> runs = runs().list();
        for (String engine : List.of("docker", "podman")) {
            List<String> names = runs.stream()
                    .filter(run -> run.provider().equals(engine))
                    .map(run -> "outpost-" + run.id())
                    .toList();
            if (!names.isEmpty()) {
                user.sh(engine + " ps -a --format '{{.Names}}'")
                        .lines()
                        .filter(name -> names.stream().anyMatch(name::startsWith))
                        .forEach(found::add);
            }
        }
        return found;
    }

    /** Removes a run's sandbox behind its owner's back. */
    void removeSandbox(Target where, String run) {
        Host host = user.outpost().host();
        where.provider().remove(host, where.provider().locate(host, "outpost-" + run));
    }

    /** A job in integrate mode whose agent is this script, which stops at its first failing command. */
    Job.Builder job(Target where, String script) {
        return Job.builder()
                .repository(user.repository())
                .sandboxProvider(where.provider())
                .branchMode(BranchMode.integrate())
                .agent(ShellCommand.of("set -e\n" + script))
                .brief(Brief.none());
    }

    Job.Builder current(Target where, String script) {
        return job(where, script).branchMode(BranchMode.current());
    }

    Job.Builder inPlace(Target where, String script) {
        return job(where, script).branchMode(BranchMode.inPlace());
    }

    /** Runs the real command line on the local provider, with this script as the agent. */
    Cli.Outcome local(String script, String... flags) {
        return new Cli(user).run(localRun(script, flags));
    }

    /** The same in a process of its own, which the script or a {@link Tripwire} must kill. */
    void localKilled(String script, String... flags) {
        new Cli(user).inChild().run(localRun(script, flags)).expect(137);
    }

    private static String[] localRun(String script, String... flags) {
        return Stream.concat(Stream.of("run", "--sandbox=local", "--command=set -e; " + script), Stream.of(flags))
                .toArray(String[]::new);
    }

    /** Runs {@code outpost run} on this provider. */
    Cli.Outcome outpost(Target where, String... flags) {
        List<String> all = new ArrayList<>(List.of("run"));
        all.addAll(where.flags());
        all.addAll(List.of(flags));
        return new Cli(user).run(all.toArray(String[]::new));
    }

    Runs runs() {
        return user.outpost().runs();
    }

    /** The checked-out commit, the index and the content of every file, ignored ones too. */
    String checkout() {
        return user.sh(
                "git rev-parse HEAD; git ls-files -sv; find . -name .git -prune -o -type f -exec cksum {} + | sort");
    }

    Result run(Job.Builder job) {
        return user.outpost().dispatch(job.build());
    }

    OutpostException failure(ErrorCode code, Job.Builder job) {
        return failure(code, () -> run(job));
    }

    static OutpostException failure(ErrorCode code, Runnable call) {
        OutpostException failure = catchThrowableOfType(OutpostException.class, call::run);
        assertThat(failure).as("the failure").isNotNull();
        assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
        return failure;
    }

    /** A script that commits one new file, with its name as the subject. */
    static String commit(String file) {
        return "echo " + file + " > " + file + "; git add " + file + "; git commit -qm " + file;
    }

    /** Runs the real command line. */
    Cli.Outcome cli(String... arguments) {
        return new Cli(user).run(arguments);
    }

    /** The user's branches, and their subjects. */
    String branches() {
        return user.sh("git for-each-ref --format='%(refname:short)=%(subject)' refs/heads")
                .replaceAll("job-\\w+", "job")
                .replace('\n', ',');
    }

    /** The user runs this script after the agent has finished, and before anything lands. */
    Job.Builder meanwhile(Job.Builder job, String script) {
        return at(Phase.COLLECTING, job, () -> user.sh(script));
    }

    /** The run waits for the first action when the phase first begins, for the second when it begins again, and so on. */
    Job.Builder at(Phase phase, Job.Builder job, Runnable... actions) {
        return hooks.at(phase, job, actions);
    }

    /** Starts the job, and returns once its agent has printed the line {@code ready}. */
    Run startUntilReady(Job.Builder job) {
        AtomicBoolean ready = new AtomicBoolean();
        Run run = user.outpost()
                .start(job.listener(event -> {
                            if (event instanceof Event.Text text && text.text().equals("ready")) {
                                ready.set(true);
                            }
                        })
                        .build());
        Await.until("the agent is ready", ready::get);
        return run;
    }

    /** Waits until the run has this status. */
    Result awaitStatus(String run, Status status) {
        Await.until("run " + run + " is " + status, () -> runs().get(run).status() == status);
        return runs().get(run);
    }

    /** The process that holds this run's lock. */
    ProcessHandle ownerOf(String run) {
        String pid = user.sh("find /proc/[0-9]*/fd -lname " + Scripts.quote(user.state() + "/runs/" + run + "/owner")
                + " 2>/dev/null | cut -d/ -f3 | grep -vx "
                + ProcessHandle.current().pid());
        return ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
    }

    void settings(String toml) {
        FileTrees.write(user.home().resolve(".config/outpost/config.toml"), toml);
    }

    /** A file in the recovery ref. */
    String kept(Result result, String path) {
        return user.sh("git show " + result.recoveryRef().orElseThrow() + ":" + path);
    }

    String subjects(String revision) {
        return user.sh("git log --topo-order --format=%s " + revision).replace('\n', ',');
    }

    static Result resultOf(OutpostException failure) {
        return failure.result().orElseThrow();
    }
}
