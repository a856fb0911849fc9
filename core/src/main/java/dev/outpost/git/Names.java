package dev.outpost.git;

import java.util.Collection;
import java.util.stream.Collectors;

/** Names files in messages. */
public final class Names {
    private static final int SHOWN = 5;

    private Names() {}

    /** The first few of these {@link Git#records}, and how many more there are. */
    public static String few(Collection<String> paths) {
        String shown = paths.stream().limit(SHOWN).map(Git::readable).collect(Collectors.joining(", "));
        return paths.size() > SHOWN ? shown + " and " + (paths.size() - SHOWN) + " more" : shown;
    }

    /** One of the {@link Git#records} as Git prints it without {@code -z}, which is how the sandbox's scripts name files. */
    public static String quoted(String record) {
        StringBuilder name = new StringBuilder();
        record.chars().forEach(c -> {
            int escape = "\007\b\t\n\013\f\r\"\\".indexOf(c);
            if (escape >= 0) {
                name.append('\\').append("abtnvfr\"\\".charAt(escape));
            } else if (c < ' ' || c > '~') {
                name.append(String.format("\\%03o", c));
            } else {
                name.append((char) c);
            }
        });
        return name.length() == record.length() ? record : "\"" + name + "\"";
    }
}
