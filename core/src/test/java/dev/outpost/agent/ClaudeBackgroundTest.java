package dev.outpost.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.agent.claude.ClaudeCode;
import org.junit.jupiter.api.Test;

class ClaudeBackgroundTest {
    private static final String INIT = "{'type':'system','subtype':'init','session_id':'s'}\n";
    private static final String BUSY = "{'type':'system','subtype':'session_state_changed','state':'running'}\n";
    private static final String IDLE = "{'type':'system','subtype':'session_state_changed','state':'idle'}\n";
    private static final String BUILD = tasks("{'description':'Build'}");

    private final Conversation turn = new Conversation(ClaudeCode.create()).hear(BUSY + INIT);

    private static String tasks(String tasks) {
        return "{'type':'system','subtype':'background_tasks_changed','tasks':[" + tasks + "]}\n";
    }

    private static String result(String text) {
        return "{'type':'result','subtype':'success','result':'" + text + "'}\n";
    }

    @Test
    void theTurnEndsWithTheReplyThatFollowsTheLastTask() {
        turn.hear(BUILD + result("Waiting") + IDLE);
        assertThat(turn.waitsFor).containsExactly("Build");

        turn.hear(tasks(""));
        assertThat(turn.succeeded).isFalse();

        turn.hear(BUSY + INIT + result("Built") + IDLE);
        assertThat(turn.succeeded).isTrue();
        assertThat(turn.answer).isEqualTo("Built");
        assertThat(turn.waitsFor).isEmpty();
    }

    @Test
    void aTaskThatEndsDuringAReplyGetsItsOwnReplyToo() {
        turn.hear(BUILD + tasks("") + result("Waiting"));
        assertThat(turn.succeeded).isFalse();

        turn.hear(INIT + result("Built") + IDLE);
        assertThat(turn.succeeded).isTrue();
        assertThat(turn.answer).isEqualTo("Built");
    }

    @Test
    void theNoteOfATaskThatAnEarlierRunCutOffIsNotTheBriefsResult() {
        turn.hear("{'type':'result','subtype':'success','num_turns':0,'origin':{'kind':'task-notification'}}\n");
        assertThat(turn.failure).isNull();
        assertThat(turn.succeeded).isFalse();

        turn.hear(INIT + result("Built") + IDLE);
        assertThat(turn.succeeded).isTrue();
        assertThat(turn.answer).isEqualTo("Built");
    }

    @Test
    void theClisOwnHousekeepingIsNotWaitedFor() {
        turn.hear(tasks("{'description':'Tidy','ambient':true}") + result("Done") + IDLE);

        assertThat(turn.succeeded).isTrue();
    }

    @Test
    void aFailureOfALaterReplyFailsTheTurn() {
        turn.hear(BUILD + result("Waiting") + IDLE + tasks("") + BUSY + INIT)
                .hear("{'type':'result','subtype':'success','is_error':true,'result':'Why'}\n" + IDLE);

        assertThat(turn.failure).hasMessageContaining("Why");
        assertThat(turn.succeeded).isFalse();
    }
}
