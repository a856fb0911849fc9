package dev.outpost.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.agent.codex.Codex;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CodexBackgroundTest {
    private static final String MAKE = "{'type':'commandExecution','id':'c','command':'make'}";

    private final Conversation turn = new Conversation(Codex.create()).hear("""
            {'id':1,'result':{}}
            {'id':2,'result':{'thread':{'id':'t'}}}
            """);

    private static String item(String state, String item) {
        return "{'method':'item/" + state + "','params':{'threadId':'t','item':" + item + "}}\n";
    }

    private static String completed(String thread) {
        return "{'method':'turn/completed','params':{'threadId':'" + thread + "','turn':{'status':'completed'}}}\n";
    }

    @Test
    void theModelIsAskedToFinishOnceItsCommandHasEnded() {
        turn.hear(item("started", MAKE) + completed("t"));
        assertThat(turn.waitsFor).containsExactly("make");
        // An open call would pause the limit on the wait.
        assertThat(turn.events).endsWith("finished c");

        turn.hear(item("completed", MAKE));
        assertThat(turn.sent).last().asString().contains("turn/start", "background work has ended");
        assertThat(turn.waitsFor).isEmpty();
        assertThat(turn.succeeded).isFalse();

        assertThat(turn.hear(completed("t")).succeeded).isTrue();
    }

    @Test
    void aCommandWhoseResultIsTooLongToReadHasEnded() {
        turn.hear(item("started", MAKE))
                .hear("{'method':'item/completed','params':{'item':{'id':'c','aggregatedOutput':'xx")
                .hear(completed("t"));

        assertThat(turn.succeeded).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'type':'collabAgentToolCall','id':'a','tool':'spawnAgent','receiverThreadIds':['sub']}",
                "{'type':'subAgentActivity','id':'a','kind':'started','agentThreadId':'sub'}"
            })
    void aSubagentIsWaitedForEvenBeforeItsFirstTurnStarts(String spawn) {
        turn.hear(item("completed", spawn) + completed("t"));
        assertThat(turn.waitsFor).containsExactly("subagent sub");
        assertThat(turn.succeeded).isFalse();

        assertThat(turn.hear(completed("sub") + completed("t")).succeeded).isTrue();
    }
}
