package dev.outpost.recorded;

import dev.outpost.document.Option;
import dev.outpost.document.ValueType;
import dev.outpost.io.Scripts;
import dev.outpost.result.Remedy;
import dev.outpost.run.LandOptions;
import dev.outpost.store.Secrets;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Repeats the options of a landing or a push that failed in the commands that its remedy offers, so that following one loses none. */
record LandRemedies(LandOptions options, Secrets secrets) {
    private static final int LONGEST_VALUE = 500;

    Remedy complete(Remedy remedy) {
        Remedy whole = remedy;
        for (String words : flags()) {
            whole = whole.withOption("outpost land", words).withOption("outpost push", words);
        }
        for (Option option : options.overrides().options()) {
            String words = String.join(" ", typed(option));
            if (!words.isEmpty()) {
                whole = whole.withOption("outpost land", words)
                        .withOption("outpost push", words)
                        .withOption("outpost run", words);
            }
        }
        return whole;
    }

    private List<String> flags() {
        return Stream.of(
                        Optional.of("--force").filter(flag -> options.force()),
                        Optional.of("--no-verify").filter(flag -> options.noVerify()),
                        options.into().map(branch -> "--into " + Scripts.quote(branch)),
                        Optional.of("--squash").filter(flag -> options.squash()),
                        options.sign().map(sign -> sign ? "--sign" : "--no-sign"))
                .flatMap(Optional::stream)
                .toList();
    }

    private List<String> typed(Option option) {
        String flag = "--" + option.key();
        if (option == Option.PUSH) {
            // The command that pushes calls it --remote.
            return List.of();
        }
        if (option.type() == ValueType.FLAG) {
            return List.of(options.overrides().flag(option) ? flag : "--no-" + option.key());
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
