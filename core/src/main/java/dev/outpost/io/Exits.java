package dev.outpost.io;

import java.util.Map;

/** Describes how a command ended. */
public final class Exits {
    private static final Map<Integer, String> SIGNALS = Map.of(
            1, "SIGHUP", 2, "SIGINT", 3, "SIGQUIT", 6, "SIGABRT", 9, "SIGKILL", 11, "SIGSEGV", 13, "SIGPIPE", 15,
            "SIGTERM");

    private Exits() {}

    /** The end of a sentence that begins with the command, and then the command's last output. */
    public static String describe(int status, String output) {
        String how = status > 128 && status < 160
                ? "was killed by " + SIGNALS.getOrDefault(status - 128, "signal " + (status - 128)) + " (status "
                        + status + ")"
                : "exited with status " + status;
        return how + lastOutput(output);
    }

    public static String lastOutput(String output) {
        return output.isBlank() ? "." : ":\n" + output;
    }
}
