package dev.outpost.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.agent.acp.AcpAgent;
import dev.outpost.agent.adapter.PlainText;
import dev.outpost.agent.claude.ClaudeCode;
import dev.outpost.job.Brief;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlashCommandTest {
    private static final Brief FIX = Brief.text("/fix 12").asSlashCommand();

    @ParameterizedTest
    @ValueSource(
            strings = {"/login answers 500.", " \n/clear", "\uFEFF/clear", "\u00A0/clear", "!ls", "$HOME is unset"})
    void aMessageThatLooksLikeACommandGetsWordsInFront(String message) {
        assertThat(PlainText.of(message)).isEqualTo("The user writes:\n\n" + message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Mend /login.", "# Title\n/login"})
    void anyOtherMessageStaysAsItIs(String message) {
        assertThat(PlainText.of(message)).isEqualTo(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"fix", "fix-all"})
    void claudeCodeMustOfferTheCommand(String offered) {
        Conversation turn = new Conversation(ClaudeCode.create(), FIX)
                .hear("{'type':'system','subtype':'init','slash_commands':['" + offered + "']}");

        assertFailsUnless(offered.equals("fix"), turn);
    }

    @ParameterizedTest
    @ValueSource(strings = {"fix", "fix-all"})
    void anAcpAgentMustOfferTheCommand(String offered) {
        Conversation turn = new Conversation(AcpAgent.of("other", List.of("other")), FIX).hear("""
                {'id':1,'result':{'protocolVersion':1}}
                {'method':'session/update','params':{'sessionId':'s','update':{'sessionUpdate':'available_commands_update','availableCommands':[{'name':'%s'}]}}}
                {'id':2,'result':{'sessionId':'s'}}
                {'id':3,'result':{'stopReason':'end_turn'}}
                """.formatted(offered));

        assertFailsUnless(offered.equals("fix"), turn);
    }

    private static void assertFailsUnless(boolean offered, Conversation turn) {
        if (offered) {
            assertThat(turn.failure).isNull();
        } else {
            assertThat(turn.failure).hasMessageContaining("has no command /fix.");
        }
    }

    @Test
    void aResultWithoutAModelCallIsAFailure() {
        Conversation turn = new Conversation(ClaudeCode.create())
                .hear("{'type':'result','subtype':'success','num_turns':0,'result':'Not available here'}");

        assertThat(turn.failure).hasMessageContaining("without calling the model, and said: Not available here.");
        assertThat(turn.succeeded).isFalse();
    }
}
