package dev.outpost.served;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.Json;
import dev.outpost.io.Threads;
import dev.outpost.result.Status;
import dev.outpost.support.Await;
import dev.outpost.support.Cli;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ApiTest extends ServedScenario {
    @Test
    void aJobGoesFromItsBriefThroughAReviewToTheBranch() {
        Api api = serve("--verify=echo checked");
        HttpRequest.Builder submit = api.request("runs")
                .header("Idempotency-Key", "order-7")
                .POST(HttpRequest.BodyPublishers.ofString("{\"review\": true, \"brief\": \"" + commit("one") + "\"}"));
        String id = api.call(submit).expect(202).path("id").asString();
        assertThat(api.call(submit).expect(202).path("id").asString()).isEqualTo(id);
        assertThat(api.call(submit.POST(HttpRequest.BodyPublishers.ofString("{\"brief\": \"true\"}")))
                        .refusal(400))
                .contains("another brief");
        assertThat(ended(id).status()).isEqualTo(Status.HELD);
        assertThat(api.get("runs/order-7").at("/steps/0/checks/0/output").asString())
                .isEqualTo("checked");
        assertThat(api.post("runs/" + id + "/steer", Map.of("text", "Late."))
                        .json()
                        .at("/error/remedy")
                        .asString())
                .contains("--resume");

        String next = api.post("runs/" + id + "/resume", Map.of("brief", commit("two")))
                .expect(202)
                .path("id")
                .asString();
        assertThat(ended(next).status()).isEqualTo(Status.HELD);
        assertThat(api.get("runs/" + next + "/changes").findValuesAsString("path"))
                .containsExactly("one", "two");
        assertThat(api.get("runs/" + next + "/changes?scope=step").findValuesAsString("path"))
                .containsExactly("two");
        assertThat(api.get("runs/" + next + "/diff").asString())
                .isEqualTo(new Cli(user).run("diff", next).out());
        assertThat(api.get("runs").at("/runs/0/runs").asInt()).isEqualTo(2);

        assertThat(api.post("runs/" + next + "/land", Map.of("force", true)).refusal(400))
                .contains("'force'");
        assertThat(api.post("runs/" + next + "/land", Map.of("squash", true))
                        .expect(200)
                        .path("deliveredTo")
                        .asString())
                .isEqualTo("main");
        assertThat(user.sh("git rev-list --count main; cat one two")).isEqualTo("2\none\ntwo");
        assertThat(api.get("usage").at("/rows/0/runs").asInt()).isEqualTo(2);
        assertThat(api.get("repositories").at("/repositories/0/settings/verify").asString())
                .isEqualTo("echo checked");
    }

    @Test
    void theCommandLinesRunsAreListedFilteredPagedPushedAndDiscarded() {
        user.sh("git init -q --bare ../origin; git remote add origin ../origin; git push -q origin main");
        String first = typed(commit("apple"));
        String failed = typed(commit("pear") + "; false");
        String last = typed(commit("plum"));
        Api api = serve();
        Function<String, List<String>> ids = query -> api.get("runs?" + query)
                .path("runs")
                .valueStream()
                .map(entry -> entry.at("/run/id").asString())
                .toList();

        assertThat(ids.apply("limit=2")).containsExactly(last, failed);
        assertThat(ids.apply(
                        "limit=2&before=" + api.get("runs?limit=2").path("next").asString()))
                .containsExactly(first);
        assertThat(api.get("runs?limit=3").has("next")).isFalse();
        assertThat(ids.apply("status=failed,cancelled")).containsExactly(failed);
        assertThat(ids.apply("search=APPLE+echo&limit=1")).containsExactly(first);

        assertThat(api.post("runs/" + first + "/push", "").expect(200).has("pushedTo"))
                .isTrue();
        assertThat(user.sh("git -C ../origin log --all --format=%s")).contains("apple");
        assertThat(api.post("runs/" + failed + "/discard", "")
                        .expect(200)
                        .path("status")
                        .asString())
                .isEqualTo("discarded");
        assertThat(ids.apply("attention=true")).containsExactly(last);

        user.sh("echo mine > plum");
        assertThat(api.post("runs/" + last + "/land", "").expect(409).path("error"))
                .isEqualTo(new Cli(user)
                        .run("land", last, "--json")
                        .expect(4)
                        .json()
                        .path("error"));
        user.sh("rm plum; git merge -q " + runs().get(last).commits().get(0).oid());
        assertThat(ids.apply("attention=true")).as("after a merge by hand").isEmpty();
        assertThat(ids.apply("attention=false")).containsExactly(last, failed, first);
        assertThat(ids.apply("status=succeeded&limit=1")).containsExactly(last);
    }

    @Test
    void aStreamGoesOnFromItsCursorAfterTheServerIsKilledAndTheRunNoticesNothing() {
        Api api = serve();
        String id = api.submit("seq 100; " + until("go") + "; seq 101 200; " + commit("one"));
        List<JsonNode> events = new ArrayList<>();
        Iterator<String> lines = api.send(api.request("runs/" + id + "/events"), HttpResponse.BodyHandlers.ofLines())
                .body()
                .iterator();
        while (events.isEmpty()
                || !events.get(events.size() - 1).path("text").asString("").equals("50")) {
            Optional.of(lines.next())
                    .filter(line -> line.startsWith("data: "))
                    .ifPresent(line -> events.add(Json.MAPPER.readTree(line.substring(6))));
        }
        server.process.signal("KILL");
        open("go");

        Api again = serve();
        String rest = again.call(again.request("runs/" + id + "/events")
                        .header(
                                "Last-Event-ID",
                                events.get(events.size() - 1).path("cursor").asString()))
                .expect(200)
                .asString();
        String[] parts = rest.split("event: end\ndata: ");
        parts[0].lines()
                .filter(line -> line.startsWith("data: "))
                .forEach(line -> events.add(Json.MAPPER.readTree(line.substring(6))));
        assertThat(events)
                .containsExactlyElementsOf(
                        new Cli(user).run("logs", id, "--json").json().path("events"));
        events.forEach(event -> again.check("Event", event));
        assertThat(Json.MAPPER.readTree(parts[1]).path("status").asString()).isEqualTo("held");
        assertThat(again.call(again.request("runs/" + id + "/events?after=3")).refusal(400))
                .contains("not a cursor");
    }

    @Test
    void streamsHaveALimitAndAReaderThatLeavesFreesItsPlace() throws IOException {
        Api api = serve();
        String id = api.submit("echo ready; " + until("never"));
        Supplier<HttpResponse<InputStream>> open =
                () -> api.send(api.request("runs/" + id + "/events"), HttpResponse.BodyHandlers.ofInputStream());
        List<HttpResponse<InputStream>> streams =
                Stream.generate(open).limit(256).toList();
        assertThat(streams).allMatch(stream -> stream.statusCode() == 200);
        assertThat(api.call(api.request("runs/" + id + "/events")).refusal(429)).contains("256");
        for (HttpResponse<InputStream> stream : streams) {
            stream.body().close();
        }
        Await.until("a place is free", () -> open.get().statusCode() == 200);
        assertThat(api.post("runs/" + id + "/cancel", "")
                        .expect(200)
                        .path("status")
                        .asString())
                .isEqualTo("cancelled");
    }

    @Test
    void aSignalLetsALandingFinish() {
        String id = typed(
                commit("one"),
                "--verify=if [ -e moved ]; then touch " + user.directory() + "/checking; " + until("go") + "; fi");
        user.sh(commit("moved"));
        Api api = serve();
        CompletableFuture<Api.Answer> landing = Threads.call("land", () -> api.post("runs/" + id + "/land", ""));
        Await.until(
                "the merge is being checked",
                () -> Files.exists(user.directory().resolve("checking")));
        server.process.signal("TERM");
        Await.until(
                "the server takes no more work",
                () -> api.post("runs/none/cancel", "").status() == 503);
        open("go");
        landing.join().expect(200);
        server.process.await().expect(0);
        assertThat(user.sh("cat one")).isEqualTo("one");
    }

    @Test
    void aRunWhoseOwnerDiedEndsItsStreamAndIsRecovered() {
        try (Cli.Started owner = new Cli(user)
                .start(
                        "run",
                        "--sandbox=stand-in-mounted",
                        "--name=lost",
                        "--command=" + commit("one") + "; echo ready$((1+1)); sleep 600")) {
            owner.awaitErr("ready2");
            owner.signal("KILL");
        }
        Api api = serve();
        assertThat(api.get("runs/lost/events").asString()).containsPattern("event: end\ndata: .*\"abandoned\"");
        assertThat(api.get("runs?attention=true")
                        .at("/runs/0/run/needsRecovery")
                        .asBoolean())
                .isTrue();
        assertThat(api.post("runs/lost/recover", "")
                        .expect(200)
                        .at("/commits/0/subject")
                        .asString())
                .isEqualTo("one");
    }

    @Test
    void badRequestsGetAnErrorThatNamesTheCause() {
        Api api = serve();
        assertThat(api.post("runs", "{\"brief\": \"a\",}").refusal(400)).contains("line 1");
        assertThat(api.post("runs", "[]").refusal(400)).contains("not a JSON object");
        assertThat(api.post("runs", Map.of("breif", "a"))
                        .expect(400)
                        .at("/error/remedy")
                        .asString())
                .contains("brief");
        assertThat(api.call(api.request("runs")
                                .POST(HttpRequest.BodyPublishers.ofInputStream(
                                        () -> new ByteArrayInputStream(new byte[(8 << 20) + 1]))))
                        .refusal(413))
                .contains("8 MB");
        for (String query :
                List.of("limit=0", "limit=x", "status=done", "since=yesterday", "stauts=held", "repo=/etc")) {
            api.call(api.request("runs?" + query)).expect(400);
        }
        api.call(api.request("runs/0123456789")).expect(404);
        api.call(api.request("group?name=none")).expect(404);
        api.call(api.request("nothing")).expect(404);
        assertThat(runs().list()).isEmpty();
        assertThat(new Cli(user).run("serve", "--port=" + server.port).expect(4).err())
                .contains("--port");
    }
}
