package dev.outpost.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.agent.Agent;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What to open on this process's terminal: an agent's own interface, or a shell. Immutable. */
public final class Attachment {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofHours(8);

    private final @Nullable Agent agent;
    private final Brief brief;
    private final Duration timeout;
    private final boolean autoCommit;
    private final @Nullable String verify;

    private Attachment(
            @Nullable Agent agent, Brief brief, Duration timeout, boolean autoCommit, @Nullable String verify) {
        this.verify = verify;
        this.agent = agent;
        this.brief = brief;
        this.timeout = timeout;
        this.autoCommit = autoCommit;
    }

    /** A shell in the workspace. It needs no credential and no agent's CLI. */
    public static Attachment shell() {
        return new Attachment(null, Brief.none(), DEFAULT_TIMEOUT, false, null);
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
        return new Attachment(agent, brief, DEFAULT_TIMEOUT, false, null);
    }

    /** Bounds the time at the terminal; in a new sandbox, the whole run with its setup. Default 8h. */
    public Attachment withTimeout(Duration timeout) {
        return new Attachment(agent, brief, Limits.checked(timeout, "timeout"), autoCommit, verify);
    }

    /** After an exit with status 0, commits what was left uncommitted, so that it lands too. */
    public Attachment withAutoCommit(boolean autoCommit) {
        return new Attachment(agent, brief, timeout, autoCommit, verify);
    }

    /** A check that the work must pass before it lands, as with {@link Task.Builder#verify}. */
    public Attachment withVerify(String script) {
        return new Attachment(agent, brief, timeout, autoCommit, script);
    }

    /** Empty for a shell. */
    public Optional<Agent> agent() {
        return Optional.ofNullable(agent);
    }

    public Brief brief() {
        return brief;
    }

    public Duration timeout() {
        return timeout;
    }

    public boolean autoCommit() {
        return autoCommit;
    }

    public Optional<String> verify() {
        return Optional.ofNullable(verify);
    }
}
