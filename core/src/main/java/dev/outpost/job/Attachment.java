package dev.outpost.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.agent.Agent;
import dev.outpost.document.JobDocument;
import dev.outpost.document.Limits;
import dev.outpost.document.Option;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.time.Duration;

/** What to open on this process's terminal: an agent's own interface, or a shell. Immutable. */
public final class Attachment {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofHours(8);

    private final JobDocument task;
    private final Duration timeout;

    private Attachment(JobDocument task, Duration timeout) {
        this.task = task;
        this.timeout = timeout;
    }

    /** A shell in the workspace. It needs no credential and no agent's CLI. */
    public static Attachment shell() {
        return new Attachment(JobDocument.EMPTY, DEFAULT_TIMEOUT);
    }

    /** The agent's interface, waiting for a first message. */
    public static Attachment of(Agent agent) {
        return of(agent, Brief.none());
    }

    /** The agent's interface, with a first message of up to 100 kB. The sandbox's other processes can read it. */
    public static Attachment of(Agent agent, Brief brief) {
        if (brief.content().getBytes(UTF_8).length > 100_000 || brief.content().indexOf(0) >= 0) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "The first message holds a NUL character or is longer than 100 kB, so no command line can carry it.",
                    "Put long material in a file that the message names.");
        }
        JobDocument task = AgentChoice.write(agent, JobDocument.EMPTY);
        return new Attachment(brief.content().isEmpty() ? task : brief.writeTo(task), DEFAULT_TIMEOUT);
    }

    /** Bounds the time at the terminal; in a new sandbox, the whole run with its setup. Default 8h. */
    public Attachment withTimeout(Duration timeout) {
        return new Attachment(task, Limits.checked(timeout));
    }

    /** After an exit with status 0, commits what was left uncommitted, so that it lands too. */
    public Attachment withAutoCommit(boolean autoCommit) {
        return new Attachment(task.with(Option.AUTO_COMMIT, autoCommit), timeout);
    }

    /** A check that the work must pass before it lands, as with {@link TaskSetters#verify}. */
    public Attachment withVerify(String script) {
        return new Attachment(task.with(Option.VERIFY, script), timeout);
    }

    public boolean isShell() {
        return task.options().stream().noneMatch(Option.AGENT::goesWith);
    }

    public Brief brief() {
        return Brief.in(task);
    }

    public Duration timeout() {
        return timeout;
    }

    /** For Outpost's own use.
     * @hidden */
    public Job in(SandboxOptions options) {
        return Job.of(new Task(task), options);
    }
}
