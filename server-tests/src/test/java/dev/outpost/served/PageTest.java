package dev.outpost.served;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.support.Await;
import dev.outpost.support.Cli;
import dev.outpost.support.Gitea;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;

@Tag("engine")
class PageTest extends ServedScenario {
    private Browser browser;

    @AfterEach
    void thePageHadNoError() {
        try (Browser closing = browser) {
            assertThat(closing.errors()).isEmpty();
        }
    }

    private void logIn() {
        browser = new Browser(user);
        browser.driver.get(server.link.toString());
    }

    private void go(String view) {
        browser.driver.get(server.link.resolve("/#/" + view).toString());
    }

    @Test
    void aRunIsStartedReviewedSentBackAndLanded() {
        FileTrees.write(user.repository().resolve("outpost.toml"), "verify = 'echo all is well'\ntimeout = '7m'\n");
        serve();
        logIn();
        browser.see(".empty", "No runs yet");
        assertThat(browser.driver.getCurrentUrl()).doesNotContain(server.token);

        browser.press("n");
        assertThat(browser.see("[name=timeout]", "").getDomProperty("value")).isEqualTo("7m");
        browser.type(
                "Brief",
                "echo 'int a = 1;' > A.java; sed -i 's/two/two more/' README.md; git add A.java README.md; git commit -qm Both");
        browser.see("[name=retries]", "").sendKeys("many", Keys.ENTER);
        browser.see("[role=alert]", "retries");
        browser.press(Keys.chord(Keys.CONTROL, "a"), "1", Keys.ENTER);
        browser.see("h1", "to review");
        browser.see(".check-run", "all is well");

        browser.click("a", "Review");
        browser.see(".added .hljs-type", "int");
        assertThat(browser.see(".added .changed", "more").getText()).isEqualTo(" more");
        browser.click(".number.added button", "1");
        browser.type("Comment", "Name it.", Keys.chord(Keys.CONTROL, Keys.ENTER));
        browser.click("label", "Side by side");
        browser.see("tr:has(.code.removed):has(.code.added)", "two more");
        browser.click(".number.removed button", "2");
        browser.type("Comment", "Keep this.");
        browser.driver.navigate().refresh();
        browser.see(".comment", "Keep this.");
        browser.click("button", "Send back with 2 comments");

        browser.see(".round", "Round 1");
        browser.see("h1", "to review");
        browser.click("a", "Review");
        browser.see(".files", "A.java");
        browser.click("a", "Since the last round");
        browser.see(".total", "1 file ");
        assertThat(browser.texts(".files a")).containsExactly("review.txt");
        browser.click("button", "Land");
        browser.see("h1", "landed");
        assertThat(runs().list()).hasSize(2);
        assertThat(user.sh("git show main:review.txt"))
                .contains(
                        "A.java, line 1:\n\n    int a = 1;\n\nName it.",
                        "README.md, removed line 2:\n\n    two\n\nKeep this.");
    }

    @Test
    void noEventIsLostOrRepeatedWhenTheServerIsKilledInMidStream() throws IOException {
        String id = serve().submit("seq 100; " + until("away") + "; seq 101 200; " + until("back") + "; seq 201 300; "
                + commit("one"));
        logIn();
        go("runs/" + id);
        browser.see(".line", "100");
        server.process.signal("KILL");
        open("away");
        browser.see("[role=alert]", "The server does not answer");
        String overheard;
        try (ServerSocket stranger = new ServerSocket(server.port, 1, InetAddress.getLoopbackAddress());
                Socket caught = stranger.accept()) {
            overheard = new BufferedReader(new InputStreamReader(caught.getInputStream(), UTF_8))
                    .lines()
                    .filter(line -> line.startsWith("Authorization: "))
                    .findFirst()
                    .orElseThrow();
        }
        Api again = serve("--port=" + server.port);
        again.call(again.request("runs").setHeader("Authorization", overheard.replace("Authorization: ", "")))
                .expect(401);
        browser.see(".line", "200");
        open("back");
        browser.see("h1", "to review");
        browser.see(".line", "300");
        assertThat(browser.texts(".line"))
                .isEqualTo(
                        IntStream.rangeClosed(1, 300).mapToObj(String::valueOf).toList());
        assertThat(browser.texts("[role=alert]")).isEmpty();
    }

    @Test
    void aLongLogShowsItsLatestLinesInOrderAsItGrows() {
        String id = serve().submit("seq 600; " + until("more") + "; seq 601 700; " + until("end"));
        logIn();
        go("runs/" + id);
        browser.see(".line", "600");
        open("more");
        browser.see(".line", "700");
        assertThat(browser.texts(".line"))
                .isEqualTo(IntStream.rangeClosed(201, 700)
                        .mapToObj(String::valueOf)
                        .toList());

        browser.click("button", "Show more");
        browser.see(".phase", "The agent works");
        assertThat(browser.texts(".line"))
                .isEqualTo(
                        IntStream.rangeClosed(1, 700).mapToObj(String::valueOf).toList());
        open("end");
    }

    @Test
    void markupInWhatAnAgentWritesStaysText() {
        String markup = "<img src=x onerror=document.title=7><script>document.title=7</script>";
        String name = "<img src=x onerror=document.title=7>.html";
        String said = markup + " [link](javascript:document.title=7) ![image](http://127.0.0.1:1/x) **bold**";
        FileTrees.write(user.directory().resolve("agent.sh"), """
                while read -r line; do
                  id=$(printf '%%s' "$line" | sed 's/^{[^{]*"id":\\([^,]*\\).*/\\1/')
                  case $line in *session/prompt*)
                    printf '%%s \\342\\200\\256\\n' '%s' | tee '%s' >&2; git add .; git commit -qm '%1$s'
                    for update in '"agent_message_chunk","content":{"text":"%s"}' '"tool_call","toolCallId":"1","title":"%1$s"'; do
                      echo '{"method":"session/update","params":{"sessionId":"s","update":{"sessionUpdate":'"$update"'}}}'
                    done
                  esac
                  echo '{"id":'"$id"',"result":{"protocolVersion":1,"sessionId":"s","stopReason":"end_turn"}}'
                done
                """.formatted(markup, name, said));
        new Cli(user)
                .run(
                        "run",
                        "--sandbox=stand-in-mounted",
                        "--review",
                        "--acp=sh " + user.directory().resolve("agent.sh"),
                        "--verify=cat ./*.html",
                        markup)
                .expect(0);
        serve();
        logIn();
        Runnable nothingActs = () -> {
            assertThat(browser.texts("main :is(img, script, iframe, a[href^=javascript])"))
                    .isEmpty();
            assertThat(browser.driver.getTitle()).endsWith("Outpost");
        };

        browser.see(".row", markup);
        nothingActs.run();
        browser.click(".row", markup);
        browser.see(".file summary", name);
        browser.see(".code", markup + " ⟨U+202E⟩");
        nothingActs.run();
        browser.click("a", "Activity");
        Stream.of("h1", ".brief", ".log .markdown", ".tool", ".line", ".commit", ".check-run")
                .forEach(place -> browser.see(place, markup));
        nothingActs.run();
    }

    @Test
    void aHeldRunBecomesAPullRequest() throws IOException {
        try (Gitea gitea = new Gitea(user)) {
            gitea.connect();
            typed(commit("one"), "--forge=gitea=" + gitea.site());
            serve();
            logIn();
            browser.click(".row", "to review");
            browser.click("button", "Open a pull request");
            assertThat(browser.see("a", "Pull request").getDomAttribute("href"))
                    .isEqualTo(gitea.site() + "/owner/shop/pulls/1");
            assertThat(gitea.api("owner", "repos/owner/shop/pulls/1/files", null)
                            .at("/0/filename")
                            .asString())
                    .isEqualTo("one");
        }
    }

    @Test
    void withoutTheTokenThePageAsksForIt() {
        typed(commit("one"));
        serve();
        browser = new Browser(user);
        go("");
        browser.type("Token", server.token, Keys.ENTER);
        browser.see(".row", "echo one");
        go("runs/0123456789");
        browser.see("[role=alert]", "There is no run");
    }

    @Test
    void theDemoShowsRunsInEachStateWithTheirGroupsAndTheirSpending() {
        user.environment().put("TMPDIR", user.directory().toString());
        server = new Served(user, "demo", "--serve");
        logIn();
        browser.see("[aria-label='Need you']", "check failed");
        browser.see("[aria-label='At work']", "release notes");
        browser.see("[aria-label=Finished]", "landed");
        assertThat(browser.texts("h2").get(0)).startsWith("Need you").contains("$");

        browser.press("/");
        browser.press("round");
        Await.until("one run is left", () -> browser.texts(".row").size() == 1);
        browser.press(Keys.ESCAPE);
        browser.press("j");
        browser.press(Keys.ENTER);
        browser.see(".check-run", "prices must stay whole cents");
        browser.click("button", "Discard");
        browser.see("h1", "discarded");

        go("?show=running,queued,waiting");
        browser.click(".row", "release notes");
        browser.see(".tool.running", "git log");
        browser.type("Steer the agent", "Be brief.", Keys.chord(Keys.CONTROL, Keys.ENTER));
        browser.see("[role=status]", "next turn");
        browser.click("button", "Cancel");
        browser.see("h1", "cancelled");

        browser.click("a", "Batches");
        browser.click(".row", "help-pages");
        browser.see(".facts", "3 of 3 briefs ended");
        browser.driver.navigate().back();
        browser.click(".row", "simpler-total");
        browser.see(".candidate.won .code", "items.reduce");
        assertThat(browser.see(".candidate", "subtotal").getLocation().y)
                .isEqualTo(browser.see(".candidate.won", "").getLocation().y);
        browser.click("[aria-label=helper] button", "Land");
        browser.see("[aria-label=reduce] h2", "discarded");

        browser.click("a", "Spending");
        browser.see(".sums", "scripted");
        Await.until(
                "the chart has today's bar",
                () -> browser.driver
                        .executeScript(
                                "return window.Chart?.getChart(document.querySelector('canvas'))?.data.datasets[0].data.at(-1) > 0")
                        .equals(true));

        browser.driver.manage().window().setSize(new Dimension(400, 800));
        go("");
        browser.click(".row", "discount");
        browser.see(".code", "WELCOME");
        assertThat(browser.driver.executeScript("return document.documentElement.scrollWidth <= innerWidth"))
                .isEqualTo(true);
        Supplier<String> background = () -> browser.see("body", "").getCssValue("background-color");
        String light = background.get();
        browser.click("option", "Dark");
        Await.until("the page is dark", () -> !background.get().equals(light));
        assertThat(user.state().resolve("runs")).as("the user's own records").doesNotExist();
    }
}
