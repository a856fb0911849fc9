package dev.outpost.lifecycle;

import dev.outpost.agent.Agent;
import dev.outpost.agent.AgentDriver;
import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.io.Scripts;
import dev.outpost.io.Tty;
import dev.outpost.job.Attachment;
import dev.outpost.job.Brief;
import dev.outpost.job.SandboxOptions;
import dev.outpost.job.Task;
import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Command;
import dev.outpost.provider.Host;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Delivery;
import dev.outpost.store.RunRecord;
import dev.outpost.workspace.Guest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** A turn that the user takes at the terminal, in an agent's own interface or in a shell. */
final class AttachedTurn implements Recipient {
    static final String SHELL = Scripts.load(AttachedTurn.class, "shell.sh");

    /** Terminal types that every image can describe. Any other is close enough to xterm. */
    private static final Pattern COMMON_TERMINALS =
            Pattern.compile("dumb|linux|vt10[02]|vt220|xterm|(screen|tmux)(-256color)?");

    private final Assignment assignment;
    private final boolean shell;
    private volatile int status;

    /** Refuses what cannot work, and allocates nothing. */
    AttachedTurn(Host host, SandboxOptions options, Attachment attachment) {
        requireTerminal(options.sandboxProvider());
        shell = attachment.agent().isEmpty();
        Agent agent = attachment.agent().orElseGet(() -> ShellCommand.of(SHELL));
        Task.Builder task =
                Task.builder().agent(agent).brief(attachment.brief()).autoCommit(attachment.autoCommit());
        attachment.verify().ifPresent(task::verify);
        assignment = Assignment.of(host, options, task.build());
        if (argv(Optional.empty()).isEmpty()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "The agent '" + agent.name() + "' has no interactive interface"
                            + (attachment.brief().content().isEmpty() ? "." : " that takes a first message."),
                    "Choose another agent, or open a shell: outpost attach --shell");
        }
    }

    static void requireTerminal(SandboxProvider provider) {
        if (!provider.capabilities().has(Capabilities.Feature.TERMINAL)) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "The " + provider.name() + " provider has no terminal to attach to.",
                    "Choose one that has: outpost providers");
        }
        Tty.require();
    }

    /** What a program in the sandbox must know of the user's terminal. On the host it has the user's own variables. */
    static Map<String, String> terminalVariables(Host host, Placement placement) {
        if (placement == Placement.HOST) {
            return Map.of();
        }
        Map<String, String> variables = new HashMap<>();
        variables.put(
                "TERM",
                host.variable("TERM")
                        .filter(COMMON_TERMINALS.asMatchPredicate())
                        .orElse("xterm-256color"));
        variables.put("LANG", "C.UTF-8");
        host.variable("COLORTERM").ifPresent(value -> variables.put("COLORTERM", value));
        return variables;
    }

    Assignment assignment() {
        return assignment;
    }

    @Override
    public Delivery send(String text) {
        throw new OutpostException(
                ErrorCode.UNSUPPORTED,
                "The run is attached to a terminal, so it cannot be steered.",
                "Type the message in that terminal.");
    }

    /** Returns if the command exits with status 0. The function gives it the agent's CLI, variables and directory. */
    void run(Ledger ledger, Guest guest, UnaryOperator<Command> inSandbox) {
        Optional<String> conversation = Optional.ofNullable(ledger.record()
                        .conversations
                        .get(assignment.task().agent().name()))
                .map(RunRecord.Conversation::id);
        ledger.record().text = "";
        status = guest.lease()
                .attach(inSandbox.apply(Command.of(argv(conversation))
                        .with(terminalVariables(ledger.host(), ledger.plan().placement()))));
        if (status != 0) {
            throw new OutpostException(
                    ErrorCode.AGENT_FAILED,
                    (shell ? "The shell " : "The agent ") + Exits.describe(status, ""),
                    "Only status 0 lands work. See what is kept: outpost show "
                            + ledger.plan().id());
        }
    }

    /** Waits for the work that this turn is part of. A failure that the command caused tells its status. */
    Result await(Background<Result> work) {
        try {
            return work.await();
        } catch (OutpostException e) {
            throw status != 0 && e.code() == ErrorCode.AGENT_FAILED ? e.withAttachedStatus(status) : e;
        }
    }

    private List<String> argv(Optional<String> conversation) {
        Brief brief = assignment.task().brief();
        AgentDriver driver = assignment.driver();
        return driver.interactiveCommand(
                brief.isSlashCommand() ? brief.content() : driver.asText(brief.content()), conversation);
    }
}
