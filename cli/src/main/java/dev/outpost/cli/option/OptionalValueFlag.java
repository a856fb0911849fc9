package dev.outpost.cli.option;

import dev.outpost.document.Option;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A flag such as {@code --push[=REMOTE]}, with its {@code --no-} form. Only an equals sign gives it a value, since the next word may be the brief. */
final class OptionalValueFlag {
    private OptionalValueFlag() {}

    static OptionSpec add(CommandSpec command, Option option) {
        OptionSpec flag = OptionSpec.builder("--" + option.key())
                .description(option.help())
                .userObject(option)
                .type(List.class)
                .auxiliaryTypes(String.class)
                .arity("0..1")
                .paramLabel(option.label())
                .preprocessor((words, spec, argument, info) -> {
                    if (!"=".equals(info.get("separator"))) {
                        words.push("true");
                    }
                    return false;
                })
                .build();
        command.addOption(flag);
        command.addOption(OptionSpec.builder("--no-" + option.key())
                .description("Turn --" + option.key() + " off, whatever your settings or a resumed run say.")
                .userObject(option)
                .type(boolean.class)
                .preprocessor((words, spec, argument, info) -> {
                    flag.setValue(new ArrayList<>(List.of("false")));
                    return false;
                })
                .build());
        return flag;
    }

    static Object read(String text) {
        return text.matches("true|false") ? Boolean.valueOf(text) : text;
    }
}
