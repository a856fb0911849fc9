package dev.outpost.hosted;

import java.io.IOException;

/** One command as a vendor runs it: input goes in by requests, and the output is a log of text that replays from its start. */
public interface RemoteCommand {
    /** Gets the next piece of the log of standard output (0) or standard error (1). */
    interface Sink {
        void accept(int stream, byte[] text, int offset, int length) throws IOException;
    }

    /**
     * Delivers these bytes exactly once, after those of earlier calls.
     *
     * @throws IOException only if the command takes no more input. Any other refusal is an {@code OutpostException}
     */
    void write(byte[] bytes) throws IOException;

    void endInput() throws IOException;

    /**
     * Reads the log from its start until it ends or breaks off. An interrupt gives up.
     *
     * @return how the request for it went
     */
    Reply replay(Sink sink) throws IOException;

    /** Whether it is known that the log will not grow: the command has exited, or its sandbox has stopped. */
    boolean isOver();

    /** Frees what the vendor holds for a command whose output has been read to its end. */
    default void release() {}
}
