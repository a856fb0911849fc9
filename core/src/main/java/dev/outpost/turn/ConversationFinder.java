package dev.outpost.turn;

import dev.outpost.agent.driver.AgentDriver;
import dev.outpost.io.Scripts;
import dev.outpost.provider.Command;
import dev.outpost.provider.Placement;
import dev.outpost.result.OutpostException;
import dev.outpost.sandbox.Transcripts;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the conversation that an agent's own interface held. Outpost cannot read the screen, so it looks at the agent's files. */
final class ConversationFinder {
    private static final String NEWEST = Scripts.load(ConversationFinder.class, "newest-conversation.sh");
    private static final Pattern ID =
            Pattern.compile("(?:[a-z]+_)?\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|ses_\\w{20,40}");

    private final Interaction.Site site;
    private final AgentDriver driver;
    private final List<String> patterns;
    private final String mark;

    /** Make it before the interface opens. */
    ConversationFinder(Interaction.Site site, AgentDriver driver) {
        this.site = site;
        this.driver = driver;
        patterns = driver.conversationFiles("*");
        mark = site.guest().lease().directory() + "/attached";
        if (!patterns.isEmpty()) {
            site.guest().script(Command.of("touch", mark));
        }
    }

    Optional<String> newest() {
        if (patterns.isEmpty()) {
            return Optional.empty();
        }
        try {
            List<String> query = driver.newestConversation();
            if (!query.isEmpty()) {
                return ids(site.guest()
                                .script(site.inSandbox().apply(Command.of(query)))
                                .text())
                        .findFirst();
            }
            // On the host the home also holds the user's conversations in other directories.
            String directory = site.run().plan().placement() == Placement.HOST
                    ? site.guest().directory()
                    : "";
            String[] arguments =
                    Stream.concat(Stream.of(mark, directory), patterns.stream()).toArray(String[]::new);
            String found = site.guest()
                    .script(Command.shell(NEWEST, arguments)
                            .in(site.guest().lease().home()))
                    .text();
            String file = found.lines().findFirst().orElse("");
            return ids(found)
                    .filter(id -> Transcripts.matches(driver.conversationFiles(id), file))
                    .findFirst();
        } catch (OutpostException e) {
            // A sandbox that cannot be reached fails the collecting that follows, with its own reason.
            return Optional.empty();
        }
    }

    private static Stream<String> ids(String text) {
        return ID.matcher(text).results().map(MatchResult::group);
    }
}
