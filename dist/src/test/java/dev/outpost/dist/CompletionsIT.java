package dev.outpost.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Program;
import dev.outpost.support.Await;
import dev.outpost.support.Lab;
import dev.outpost.support.Scratch;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Types into real shells on a terminal. There {@code outpost} is a function that writes down its arguments. */
@Tag("engine")
class CompletionsIT {
    /** What is typed after the command's name, and the arguments that it must become. */
    private static final String[][] LINES = {
        {"spec\t", "speculate"},
        {"ima\tb\t--base\t", "image|build|--base-image"},
        {"--json cache cl\t--al\t", "--json|cache|clear|--all"},
        {"help docto\t", "help|doctor"},
        {"--vers\t", "--version"},
        {"run --idle\t5m --no-auto\t", "run|--idle-timeout|5m|--no-auto-commit"},
        {"run --sandbox kub\t--agent gem\t--auth acc\t", "run|--sandbox|kubernetes|--agent|gemini|--auth|account"},
        {"run --sandbox=pod\t", "run|--sandbox|podman"},
        {"run --brief-file my\t", "run|--brief-file|my brief.md"},
        {"run --brief-file=REA\t", "run|--brief-file|README.md"},
        {"batch REA\tmy\t", "batch|README.md|my brief.md"},
        {"export 12ab -o REA\t", "export|12ab|-o|README.md"},
        {"doctor --repo sho\tsr\tx", "doctor|--repo|shop/src/x"},
        // Nothing is offered where it does not belong.
        {"run --model REA\t", "run|--model|REA"},
        {"runs --idle\t", "runs|--idle"},
        {"attach --js\t", "attach|--js"},
    };

    @ParameterizedTest
    @ValueSource(strings = {"bash", "zsh"})
    void commandsOptionsValuesAndFileNamesComplete(String shell, @TempDir Path directory) throws Exception {
        Lab.require("OUTPOST_TEST_SHELLS");
        Scratch scratch = Archive.unpack(directory, "my tools");
        scratch.sh("mkdir -p shop/src; touch 'my brief.md' shopping.txt");
        scratch.environment().put("TERM", "xterm");
        boolean bash = shell.equals("bash");
        FileTrees.write(
                scratch.home().resolve("." + shell + "rc"),
                (bash
                                ? "source \"$INSTALLED/completions/outpost.bash\"\n"
                                : "fpath=(\"$INSTALLED/completions\" $fpath); autoload -U compinit; compinit -u\n")
                        + "outpost() { local IFS='|'; printf '%s\\n' \"$*\" >> ~/typed; }\nPS1='ready> '\n");
        Path screen = directory.resolve("screen");

        Process terminal = new Program(scratch.environment(), List.of("script", "-qfc", shell + " -i", "/dev/null"))
                .in(scratch.repository())
                .builder()
                .redirectOutput(screen.toFile())
                .start();
        try (OutputStream keys = terminal.getOutputStream()) {
            Await.until(
                    "the shell prompts", () -> FileTrees.readIfPresent(screen).contains("ready> "));
            for (int i = 0; i < LINES.length; i++) {
                keys.write(("outpost " + LINES[i][0] + "\n").getBytes(UTF_8));
                keys.flush();
                int index = i;
                Await.until(
                        "the shell runs " + LINES[i][0], () -> typed(scratch).size() > index);
                assertThat(typed(scratch).get(i))
                        .as(() -> FileTrees.readIfPresent(screen))
                        .isEqualTo(LINES[i][1]);
            }
        } finally {
            // The shell ends with its terminal.
            terminal.destroyForcibly().waitFor();
        }
    }

    /** Zsh joins an option to its value with an equals sign, which means the same as a space. */
    private static List<String> typed(Scratch scratch) {
        return FileTrees.readIfPresent(scratch.home().resolve("typed"))
                .replace('=', '|')
                .lines()
                .toList();
    }
}
