package dev.outpost.dist;

import dev.outpost.catalog.Agents;
import dev.outpost.catalog.Providers;
import java.util.List;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/** What a shell can offer as the value of an option or an argument. */
record Values(Kind kind, List<String> words) {
    enum Kind {
        FILES,
        DIRECTORIES,
        /** These words, which may be none. */
        WORDS
    }

    /** Read from the label that the help shows, such as {@code FILE} or {@code key|account}. */
    static Values of(ArgSpec argument) {
        String label = argument.paramLabel();
        if (label.equals("DIR")) {
            return new Values(Kind.DIRECTORIES, List.of());
        }
        if (label.matches("(\\w*FILE|PATH|HOST:GUEST).*")) {
            return new Values(Kind.FILES, List.of());
        }
        if (label.matches("[a-z-]+(\\|[a-z-]+)+")) {
            return new Values(Kind.WORDS, List.of(label.split("\\|")));
        }
        return new Values(
                Kind.WORDS,
                switch (argument instanceof OptionSpec option ? option.longestName() : "") {
                    case "--sandbox" -> List.copyOf(Providers.installed().keySet());
                    case "--agent" -> Agents.NAMES;
                    default -> List.of();
                });
    }
}
