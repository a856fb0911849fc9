package dev.outpost.sandbox;

import dev.outpost.provider.Command;
import java.util.ArrayList;
import java.util.List;

/** Puts a script in front of a command. */
public final class CommandPrefix {
    private CommandPrefix() {}

    /** The script gets its own arguments and then the command's words, with the command's variables and directory. */
    public static Command around(Command command, String script, String... arguments) {
        List<String> argv = new ArrayList<>(Command.shell(script, arguments).argv());
        argv.addAll(command.argv());
        Command wrapped = Command.of(argv).with(command.environment());
        return command.directory().map(wrapped::in).orElse(wrapped);
    }
}
