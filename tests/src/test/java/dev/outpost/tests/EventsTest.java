package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.event.Event;
import dev.outpost.job.Job;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Run;
import dev.outpost.run.Sandbox;
import dev.outpost.support.Await;
import dev.outpost.support.Cli;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class EventsTest extends Scenario {
    @Test
    void aRunEndsWhileItsListenerIsStuckAndTheListenerMissesNothing() {
        CompletableFuture<Void> released = new CompletableFuture<>();
        List<Event> heard = new ArrayList<>();
        Run run = user.outpost()
                .start(job(Where.LOCAL, "seq 500; " + COMMIT)
                        .listener(event -> {
                            released.join();
                            heard.add(event);
                        })
                        .build());

        List<Event> logged = new ArrayList<>();
        try {
            runs().follow(run.id(), logged::add);
            assertThat(subjects("main")).isEqualTo("Add new,first");
        } finally {
            released.complete(null);
        }
        Result result = run.await();

        assertThat(heard)
                .hasSizeGreaterThan(500)
                .map(Event::toJson)
                .isEqualTo(logged.stream().map(Event::toJson).toList());
        assertThat(heard).map(Event::at).isSorted();
        assertThat(((Event.RunEnded) heard.get(heard.size() - 1)).result().toJson())
                .isEqualTo(result.toJson());

        Cli cli = new Cli(user);
        assertThat(cli.run("show", run.id(), "--json").out())
                .startsWith(result.toJson().replaceFirst("}$", ",\"brief\":"));
        JsonNode rest = cli.run(
                        "logs",
                        run.id(),
                        "--json",
                        "--after=" + heard.get(heard.size() - 3).cursor())
                .json();
        assertThat(rest.path("events"))
                .map(JsonNode::toString)
                .isEqualTo(
                        heard.stream().skip(heard.size() - 2).map(Event::toJson).toList());
    }

    @Test
    void aListenerMayCallTheSandboxWhileItCloses() {
        CompletableFuture<Sandbox> open = new CompletableFuture<>();
        List<String> answers = new CopyOnWriteArrayList<>();
        Job job = job(Where.LOCAL, "echo ready; sleep 600")
                .listener(event -> {
                    try {
                        if (open.isDone()) {
                            answers.add(open.join().exec("echo here").stdout());
                        }
                    } catch (OutpostException e) {
                        answers.add(e.message());
                    }
                })
                .build();

        try (Sandbox sandbox = user.outpost().open(job.options())) {
            open.complete(sandbox);
            sandbox.start(job.task());
            Await.until("the listener has run a command", () -> answers.contains("here"));
        }

        assertThat(answers).endsWith("The sandbox is closed.");
    }

    @Test
    void anErrorInJavaNamesTheCallAndItsRecordGivesTheCommandLineTheFlag() {
        OutpostException failure =
                failure(ErrorCode.IDLE_TIMED_OUT, job(Where.LOCAL, "sleep 600").idleTimeout(Duration.ofMillis(200)));

        assertThat(failure).hasMessageContaining("idleTimeout(...)").hasMessageNotContaining("--");
        assertThat(new Cli(user).run("show", resultOf(failure).id()).out()).contains("Allow more with --idle-timeout.");
    }
}
