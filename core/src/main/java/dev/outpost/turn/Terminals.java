package dev.outpost.turn;

import dev.outpost.io.Scripts;
import dev.outpost.io.Tty;
import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Host;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** What every command that runs on the user's terminal needs. */
public final class Terminals {
    /** Opens the user's shell, or else one that the sandbox has. */
    public static final String SHELL = Scripts.load(Terminals.class, "shell.sh");

    /** Terminal types that every image can describe. Any other is close enough to xterm. */
    private static final Pattern COMMON = Pattern.compile("dumb|linux|vt10[02]|vt220|xterm|(screen|tmux)(-256color)?");

    private Terminals() {}

    /** Fails unless both the provider and this process have a terminal. */
    public static void require(SandboxProvider provider) {
        if (!provider.capabilities().has(Capabilities.Feature.TERMINAL)) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "The " + provider.name() + " provider has no terminal to attach to.",
                    "Choose one that has: outpost providers");
        }
        Tty.require();
    }

    /** What a program in the sandbox must know of the user's terminal. On the host it has the user's own variables. */
    public static Map<String, String> variables(Host host, Placement placement) {
        if (placement == Placement.HOST) {
            return Map.of();
        }
        Map<String, String> variables = new HashMap<>();
        variables.put(
                "TERM", host.variable("TERM").filter(COMMON.asMatchPredicate()).orElse("xterm-256color"));
        variables.put("LANG", "C.UTF-8");
        host.variable("COLORTERM").ifPresent(value -> variables.put("COLORTERM", value));
        return variables;
    }
}
