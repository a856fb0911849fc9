package dev.outpost.tests;

import dev.outpost.io.FileTrees;
import dev.outpost.support.Scratch;
import dev.outpost.support.StandIn;
import java.nio.file.Path;

/** Acts at the moment when Outpost calls a host program in a certain way. */
final class Tripwire {
    private Tripwire() {}

    /**
     * Kills the next Outpost that the user starts, with SIGKILL.
     *
     * @param pattern a shell pattern for the program's arguments
     * @param call which of the matching calls is fatal, counted from one
     * @param proceed whether the program then does its work, as one that had already started would
     */
    static void set(Scratch user, String program, String pattern, int call, boolean proceed) {
        before(user, program, pattern, """
            echo >>"$0.calls"
            if [ "$(wc -l <"$0.calls")" = %d ]; then kill -9 $PPID; %s; fi
            """.formatted(call, proceed ? "true" : "exit 1"));
    }

    /** Runs the script, with the call's arguments, before each call that matches. */
    static void before(Scratch user, String program, String pattern, String script) {
        String real = program.equals(StandIn.CLIENT) ? "true" : user.sh("command -v " + program);
        Path bin = user.directory().resolve("tripwire");
        FileTrees.write(bin.resolve(program), """
            #!/bin/sh
            case "$*" in %s)
              %s
            esac
            exec %s "$@"
            """.formatted(pattern, script, real));
        user.sh("chmod +x ../tripwire/" + program);
        user.environment().merge("PATH", bin.toString(), (path, first) -> first + ":" + path);
    }
}
