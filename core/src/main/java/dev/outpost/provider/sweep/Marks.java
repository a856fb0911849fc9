package dev.outpost.provider.sweep;

import dev.outpost.io.Scripts;
import dev.outpost.io.Sha256;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Names of the variables that mark one sandbox's processes. A variable follows a process into new sessions and past
 * its parent's death, which a process group does not. Each method's result is also a prefix for {@link #SWEEP}.
 */
public final class Marks {
    /** Ends all that carries a mark starting with {@code $1}. A mark's value must be {@code 1}. */
    public static final String SWEEP = Scripts.load(Marks.class, "sweep.sh");

    private static final String START = "OUTPOST_MARK_";

    private final String prefix;

    public Marks(String sandbox) {
        prefix = START + Sha256.of(sandbox).substring(0, 16);
    }

    /**
     * The script with the marks among these variables in a comment, and so on its shell's command line. macOS hides the
     * environment of its own shells, and a sweep there finds them by this.
     */
    public static String shownIn(String script, Set<String> variables) {
        return variables.stream()
                        .filter(name -> name.startsWith(START))
                        .map(name -> " " + name + "=1")
                        .collect(Collectors.joining("", "#", "\n"))
                + script;
    }

    public String everything() {
        return prefix;
    }

    public String commands() {
        return prefix + "0";
    }

    /** The token is hexadecimal, and all tokens are equally long. */
    public String command(String token) {
        return commands() + token;
    }

    public String watchdog() {
        return prefix + "1";
    }
}
