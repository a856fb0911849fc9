package dev.outpost.sandbox;

import dev.outpost.agent.driver.AgentDriver;
import dev.outpost.document.JobDocument;
import dev.outpost.document.JobVariables;
import dev.outpost.io.Scripts;
import dev.outpost.job.Job;
import dev.outpost.provider.Command;
import dev.outpost.provider.Placement;
import dev.outpost.result.OutpostException;
import dev.outpost.settings.StoredJob;
import dev.outpost.state.Conversations;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Guest;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the conversation that an agent's own interface held. Outpost cannot read the screen, so it looks at the agent's files. */
public final class ConversationFinder {
    private static final String NEWEST = Scripts.load(ConversationFinder.class, "newest-conversation.sh");
    private static final Pattern ID =
            Pattern.compile("(?:[a-z]+_)?\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|ses_\\w{20,40}");

    private final OwnedRun run;
    private final Guest guest;
    private final String agent;
    private final AgentDriver driver;
    private final List<String> patterns;
    private final String mark;

    public ConversationFinder(OwnedRun run, Guest guest, String agent, AgentDriver driver) {
        this.run = run;
        this.guest = guest;
        this.agent = agent;
        this.driver = driver;
        patterns = driver.conversationFiles("*");
        mark = mark(guest);
    }

    /** Records the conversation of an interface whose owner died before it could. */
    static void afterCrash(OwnedRun run, Guest guest) {
        String agent = run.record().task().agent();
        if (agent == null || run.record().conversations().byAgent().containsKey(agent)) {
            return;
        }
        try {
            if (guest.script(Command.of("test", "-e", mark(guest))).ok()) {
                JobDocument stored = JobVariables.withHostValues(
                        JobVariables.withFilesRead(new StoredJob(run.host(), run.record()).read()),
                        run.host().environment());
                Job job = Job.builder().change(empty -> stored).build();
                AgentDriver driver = PreparedAgent.of(
                                run.host(), job.options(), job.task().agent())
                        .driver();
                new ConversationFinder(run, guest, agent, driver).recordNewest(UnaryOperator.identity());
            }
        } catch (OutpostException e) {
            // Without the job and its credential no transcript could be masked, and the recovery says so.
        }
    }

    private static String mark(Guest guest) {
        return guest.lease().directory() + "/attached";
    }

    /** Call it before the interface opens. Older conversations are then passed over. */
    public void begin() {
        if (!patterns.isEmpty()) {
            guest.script(Command.of("touch", mark));
        }
    }

    /** The function gives a command the agent's variables. */
    public void recordNewest(UnaryOperator<Command> asAgent) {
        newest(asAgent).ifPresent(this::record);
    }

    /** Without its usage, since what it spends at the terminal is not seen. */
    public void record(String id) {
        Conversations.Conversation conversation =
                new Conversations.Conversation(id, driver.conversationFiles(id), null);
        run.update(record -> record.with(record.conversations().continued(agent, conversation)));
    }

    private Optional<String> newest(UnaryOperator<Command> asAgent) {
        if (patterns.isEmpty()) {
            return Optional.empty();
        }
        try {
            List<String> query = driver.newestConversation();
            if (!query.isEmpty()) {
                return ids(guest.script(asAgent.apply(Command.of(query))).text())
                        .findFirst();
            }
            // On the host the home also holds the user's conversations in other directories.
            String directory = run.plan().placement() == Placement.HOST ? guest.directory() : "";
            String[] arguments =
                    Stream.concat(Stream.of(mark, directory), patterns.stream()).toArray(String[]::new);
            String found = guest.script(
                            Command.shell(NEWEST, arguments).in(guest.lease().home()))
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
