package dev.outpost.turn;

import dev.outpost.agent.driver.AgentDriver;
import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.document.Option;
import dev.outpost.io.Exits;
import dev.outpost.job.Attachment;
import dev.outpost.job.Brief;
import dev.outpost.job.SandboxOptions;
import dev.outpost.job.Task;
import dev.outpost.provider.Command;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.run.Delivery;
import dev.outpost.sandbox.ConversationFinder;
import dev.outpost.sandbox.PreparedAgent;
import dev.outpost.state.Conversations;
import dev.outpost.store.OwnedRun;
import java.util.List;
import java.util.Optional;

/** A turn that the user takes at the terminal, in an agent's own interface or in a shell. */
public final class AttachedTurn implements Interaction {
    private final PreparedAgent agent;
    private final Brief brief;
    private final boolean shell;
    private final boolean lacksServers;
    private volatile int status;

    /** Refuses what cannot work, and allocates nothing. The task says which agent, unless the attachment is a shell. */
    public AttachedTurn(Host host, SandboxOptions options, Task task, Attachment attachment) {
        Terminals.require(options.sandboxProvider());
        shell = attachment.isShell();
        brief = attachment.brief();
        agent = PreparedAgent.of(host, options, shell ? ShellCommand.of(Terminals.SHELL) : task.agent());
        lacksServers =
                !shell && options.document().has(Option.MCP) && !agent.driver().hasMcpServersInTerminal();
        if (brief.isSlashCommand()) {
            TurnLoop.check(agent, task);
        }
        if (argv(Optional.empty()).isEmpty()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "The agent '" + agent.name() + "' has no interactive interface"
                            + (brief.content().isEmpty() ? "." : " that takes a first message."),
                    "Choose another agent, or open a shell: ‹outpost attach --shell›");
        }
    }

    @Override
    public PreparedAgent agent() {
        return agent;
    }

    @Override
    public boolean isUnattended() {
        return false;
    }

    @Override
    public Delivery steer(String text) {
        throw new OutpostException(
                ErrorCode.UNSUPPORTED,
                "The run is attached to a terminal, so it cannot be steered.",
                "Type the message in that terminal.");
    }

    @Override
    public void work(Site site, Opening opening, String news) {
        OwnedRun run = site.run();
        Optional<String> continued = Optional.ofNullable(
                        run.record().conversations().byAgent().get(agent.name()))
                .map(Conversations.Conversation::id);
        ConversationFinder finder = new ConversationFinder(run, site.guest(), agent.name(), agent.driver());
        continued.ifPresent(finder::record);
        run.remember(record -> record.with(record.task().replied("")));
        if (lacksServers) {
            run.announce("In its own interface, " + agent.name() + " does not get the MCP servers.");
        }
        finder.begin();
        // A listener may still be drawing on the terminal.
        site.cancellation().run(run.events()::drain);
        try {
            status = site.cancellation()
                    .unlessStopped(() -> site.guest()
                            .lease()
                            .attach(site.inSandbox()
                                    .apply(Command.of(argv(continued))
                                            .with(Terminals.variables(
                                                    run.host(), run.plan().placement())))));
        } finally {
            finder.recordNewest(site.inSandbox());
        }
        if (status != 0) {
            throw new OutpostException(
                    ErrorCode.AGENT_FAILED,
                    (shell ? "The shell " : "The agent ") + Exits.describe(status, ""),
                    "The work is kept, and has not landed, since that needs exit status 0. See it: ‹outpost show "
                            + run.id() + "›");
        }
    }

    @Override
    public OutpostException explain(OutpostException failure) {
        return status != 0 && failure.code() == ErrorCode.AGENT_FAILED ? failure.withAttachedStatus(status) : failure;
    }

    private List<String> argv(Optional<String> conversation) {
        AgentDriver driver = agent.driver();
        return driver.interactiveCommand(
                brief.isSlashCommand() ? brief.content() : driver.asText(brief.content()), conversation);
    }
}
