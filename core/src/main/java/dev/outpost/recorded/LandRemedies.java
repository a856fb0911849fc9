package dev.outpost.recorded;

import dev.outpost.document.Option;
import dev.outpost.io.Scripts;
import dev.outpost.result.Remedy;
import dev.outpost.run.LandOptions;
import dev.outpost.store.Secrets;
import java.util.List;

/** Repeats the options of a landing that failed in the commands that its remedy offers, so that following one loses none. */
record LandRemedies(LandOptions options, Secrets secrets) {
    private static final int LONGEST_VALUE = 500;

    Remedy complete(Remedy remedy) {
        Remedy whole = options.force() ? remedy.withOption("outpost land", "--force") : remedy;
        if (options.noVerify()) {
            whole = whole.withOption("outpost land", "--no-verify");
        }
        for (Option option : options.overrides().options()) {
            List<String> typed = typed(option);
            if (!typed.isEmpty()) {
                String words = String.join(" ", typed);
                whole = whole.withOption("outpost land", words).withOption("outpost run", words);
            }
        }
        return whole;
    }

    private List<String> typed(Option option) {
        String flag = "--" + option.key();
        if (option == Option.AUTO_COMMIT) {
            return options.autoCommit() ? List.of(flag) : List.of();
        }
        return options.overrides().texts(option).stream()
                .map(value -> flag + " " + shown(option, value))
                .toList();
    }

    /** A value that cannot be printed is left for the user to fill in. */
    private String shown(Option option, String value) {
        if (value.length() > LONGEST_VALUE || !value.matches("[^\\p{Cntrl}‹›]*") || secrets.holdsSecret(value)) {
            return option == Option.VERIFY ? "SH" : "VALUE";
        }
        return Scripts.quote(value);
    }
}
