package dev.outpost.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.agent.acp.AcpAgent;
import dev.outpost.result.Usage;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** How each ACP agent tells of its background work, its failures and its tokens. */
class AcpDialectsTest {
    /** The brief is request 3. */
    private static Conversation prompted(Agent agent) {
        return new Conversation(agent).hear("""
                {'id':1,'result':{'protocolVersion':1}}
                {'id':2,'result':{'sessionId':'s'}}
                """);
    }

    private static String update(String kind, String fields) {
        return "{'method':'session/update','params':{'sessionId':'s','update':{'sessionUpdate':'" + kind + "'," + fields
                + "}}}\n";
    }

    private static String text(String text) {
        return update("agent_message_chunk", "'content':{'text':'" + text + "'}");
    }

    private static String shell(String command, String output) {
        String call = "'toolCallId':'c','kind':'execute','title':'" + command + "',";
        return update("tool_call", call + "'rawInput':{'command':'" + command + "'}")
                + update(
                        "tool_call_update",
                        call + "'status':'completed','content':[{'content':{'text':'" + output + "'}}]");
    }

    private static String answer(int request, int outputTokens) {
        return "{'id':" + request + ",'result':{'stopReason':'end_turn','usage':{'outputTokens':" + outputTokens
                + "}}}\n";
    }

    @Nested
    class Copilot {
        private final Conversation turn = prompted(AcpAgent.copilot());

        private static String event(String type, String data) {
            return "{'method':'github.com/copilot/sessionEvent','params':{'sessionId':'s','type':'" + type
                    + "','data':{" + data + "}}}\n";
        }

        @Test
        void aModelsAnswerMayStartLikeAnError() {
            turn.hear(text("Error: mended") + event("assistant.message", "'content':'Error: mended'") + answer(3, 1));

            assertThat(turn.succeeded).isTrue();
            assertThat(turn.answer).isEqualTo("Error: mended");
        }

        @Test
        void anErrorThatIsNotTheModelsTextFailsTheTurn() {
            turn.hear(text("Hello") + event("assistant.message", "'content':'Hello'"))
                    .hear(text("Error: no model") + answer(3, 1));

            assertThat(turn.failure).hasMessageContaining("no model");
            assertThat(turn.succeeded).isFalse();
        }

        @Test
        void aReminderReplacesTheOpenPromptAndTokensCountOnce() {
            turn.hear(shell("serve", "<command started in background with shellId: 0>") + event("assistant.idle", ""));
            assertThat(turn.waitsFor).containsExactly("serve");

            assertThat(turn.dialogue.remind("Stop it.")).isTrue();
            assertThat(turn.hear(answer(3, 2)).succeeded).isFalse();
            assertThat(turn.hear(answer(4, 3)).succeeded).isTrue();
            assertThat(turn.usage).isEqualTo(Usage.of(0, 0, 3));
        }

        @Test
        void noReminderIsSentThatWouldAbortASubagent() {
            turn.hear(event("subagent.started", "'toolCallId':'a','agentDescription':'Helper'"))
                    .hear(event("assistant.idle", ""));

            assertThat(turn.waitsFor).containsExactly("Helper");
            assertThat(turn.dialogue.remind("Stop it.")).isFalse();
        }

        @Test
        void aDetachedCommandOutlastsThePrompt() {
            turn.hear(shell("serve", "<command started in detached background with shellId: 0>") + answer(3, 1));

            assertThat(turn.waitsFor).containsExactly("serve");
            assertThat(turn.succeeded).isFalse();
        }
    }

    @Nested
    class Gemini {
        private static final String WHOLE = update("usage_update", "'used':1");

        private final Conversation turn = prompted(AcpAgent.gemini())
                .hear(shell("make", "Command is running in background. PID: 77") + WHOLE + answer(3, 2));

        @Test
        void theModelIsAskedToFinishOnceItsCommandHasEnded() {
            assertThat(turn.find("77\n").waitsFor).containsExactly("make");
            assertThat(turn.find("").sent).last().asString().contains("background work has ended");
            assertThat(turn.succeeded).isFalse();

            turn.hear(text("Built") + WHOLE + answer(4, 3));
            assertThat(turn.succeeded).isTrue();
            assertThat(turn.usage).isEqualTo(Usage.of(0, 0, 5));
        }

        @Test
        void aCommandThatEndedBeforeTheReplyIsNotWaitedFor() {
            assertThat(turn.find("").succeeded).isTrue();
        }

        @Test
        void anEmptyAnswerAfterTheWaitIsAFailure() {
            turn.find("77\n").find("").hear(answer(4, 0));

            assertThat(turn.failure).hasMessageContaining("cut off, empty or blocked");
        }
    }

    @Nested
    class Kimi {
        private static final String REPLY = "{'type':'agent.turn.started'}\n{'type':'turn.ended'}\n";
        private static final String STARTED =
                REPLY + "{'type':'task.started','info':{'taskId':'b','command':'make'}}\n";
        private static final String ENDED = STARTED + "{'type':'task.terminated','info':{'taskId':'b'}}\n";

        private final Conversation turn =
                prompted(AcpAgent.kimi().withModel("m")).hear(answer(3, 0));

        @Test
        void withoutTasksTheInputEndsAtOnce() {
            assertThat(turn.find(REPLY).inputEnded).isTrue();
        }

        @Test
        void theInputStaysOpenUntilTheReplyToTheLastTaskIsOver() {
            assertThat(turn.find(STARTED).waitsFor).containsExactly("make");

            String replying = ENDED + "{'type':'agent.turn.started'}\n";
            turn.find(ENDED).find(replying).find(replying).find(ENDED + REPLY);
            assertThat(turn.waitsFor).isEmpty();
            assertThat(turn.inputEnded).isFalse();

            assertThat(turn.find(ENDED + REPLY).inputEnded).isTrue();
        }
    }

    @Nested
    class OpenCode {
        private static final String SUMS = "[\n  {\n    'input': 300,\n    'cached': 120,\n    'output': 60\n  }\n]\n";

        private final Conversation turn = prompted(AcpAgent.openCode().withModel("anthropic/m"));

        /** Answers the choice of the model, so that the brief is request 4. */
        OpenCode() {
            turn.hear("{'id':3,'result':{}}");
        }

        @Test
        void theUsageComesFromItsDatabase() {
            turn.hear(answer(4, 20)).find(SUMS);

            assertThat(turn.usage).isEqualTo(Usage.of(300, 120, 60));
            assertThat(turn.succeeded).isTrue();
        }

        @Test
        void aFailedTurnIsCountedToo() {
            turn.hear("{'id':4,'error':{'code':-32603,'message':'Broken'}}").find(SUMS);

            assertThat(turn.usage).isEqualTo(Usage.of(300, 120, 60));
            assertThat(turn.failure).hasMessageContaining("Broken");
        }

        @Test
        void anUnreadableDatabaseLeavesTheLastCallAndANotice() {
            turn.hear(answer(4, 20)).find("");

            assertThat(turn.usage).isEqualTo(Usage.of(0, 0, 20));
            assertThat(turn.events).singleElement().asString().contains("only the last model call");
            assertThat(turn.succeeded).isTrue();
        }
    }
}
