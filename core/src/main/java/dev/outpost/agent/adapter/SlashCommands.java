package dev.outpost.agent.adapter;

import dev.outpost.agent.driver.Turn;
import java.util.Collection;
import java.util.Optional;

/** Checks a brief that is meant as a slash command. The CLIs ignore an unknown one, or pass it to the model as text. */
public final class SlashCommands {
    private SlashCommands() {}

    /** The name of the brief's command, if it is one and is not among those that the agent offers. */
    public static Optional<String> unknown(Turn turn, Collection<String> offered) {
        return turn.briefIsSlashCommand()
                ? Optional.of(turn.brief().substring(1).split("\\s", 2)[0]).filter(name -> !offered.contains(name))
                : Optional.empty();
    }
}
