package dev.outpost.tests.network;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.event.Event;
import dev.outpost.io.FileTrees;
import dev.outpost.job.Brief;
import dev.outpost.job.Egress;
import dev.outpost.job.Job;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.docker.DockerSandboxProvider;
import dev.outpost.result.Result;
import dev.outpost.support.FileServer;
import dev.outpost.support.Lab;
import dev.outpost.support.Scratch;
import dev.outpost.testkit.model.ScriptedModel;
import dev.outpost.testkit.model.Step;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** A scratch machine, and a server that the tests allow. */
@Tag("engine")
abstract class NetworkScenario {
    static final String KEY = "fake-secret-4f1d0c7b92";

    /**
     * Counts the processes and the new files that hold the key, and those that hold a placeholder. The brackets keep the
     * search from finding itself.
     */
    static final String SEARCH = """
            count() {
              { ls /proc/[0-9]*/environ /proc/[0-9]*/cmdline; find / /dev/shm /tmp ~ "$PWD" -xdev -type f -mmin -4; } 2>/dev/null |
                xargs -d '\\n' grep -las "$1" | wc -l
            }
            echo "key $(count 'fake-secret-4f1d[0]c7b92') placeholder $(count 'outpost-[p]laceholder-[0-9a-f]')" > found
            git add found && git commit -qm Search
            """;

    static final String ONLY_A_PLACEHOLDER = "key 0 placeholder [1-9][0-9]*";

    final List<Event> events = new CopyOnWriteArrayList<>();
    Scratch user;
    Path served;
    FileServer server;

    SandboxProvider provider() {
        return DockerSandboxProvider.builder().image(Lab.agentImage()).build();
    }

    @BeforeEach
    void makeMachine(@TempDir Path directory) throws IOException {
        Lab.hostAddress();
        user = new Scratch(directory);
        served = directory.resolve("served");
        FileTrees.write(served.resolve("hello"), "hello");
        server = new FileServer(served);
    }

    @AfterEach
    void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    Job.Builder job(String script) {
        return Job.builder()
                .repository(user.repository())
                .sandboxProvider(provider())
                .egress(Egress.allow(server.authority()))
                .agent(ShellCommand.of(script))
                .brief(Brief.text("Search."))
                .listener(events::add);
    }

    Result run(Job.Builder job) {
        return user.outpost().dispatch(job.build());
    }

    static ScriptedModel searchingModel() {
        return ScriptedModel.start(Lab.hostAddress(), Step.run(SEARCH), Step.say("Done"));
    }

    /** Lets the agent search its sandbox, and returns the counts that it committed. */
    String search(Job.Builder job, ScriptedModel model) {
        assertThat(run(job).commits()).hasSize(1);
        assertThat(model.requests())
                .hasSize(2)
                .allSatisfy(request -> assertThat(request.key()).contains(KEY));
        return user.sh("git show HEAD:found");
    }

    List<String> notices() {
        return events.stream()
                .filter(Event.Notice.class::isInstance)
                .map(notice -> ((Event.Notice) notice).message())
                .toList();
    }
}
