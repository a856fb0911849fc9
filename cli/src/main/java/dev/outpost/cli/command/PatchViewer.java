package dev.outpost.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.cli.output.PatchColours;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Program;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Shows a patch on a terminal, with the colours and the pager that the user's Git would use in this repository. */
record PatchViewer(Invocation invocation, Path repository) {
    void show(InputStream patch, boolean paged) throws IOException {
        Path shown = Files.createTempFile("outpost-", ".patch");
        try {
            try (Writer out = Files.newBufferedWriter(shown)) {
                new PatchColours(isColoured()).copy(new BufferedReader(new InputStreamReader(patch, UTF_8)), out);
            }
            if (!paged || invocation.environment().getOrDefault("TERM", "dumb").equals("dumb") || !page(shown)) {
                try (InputStream text = Files.newInputStream(shown)) {
                    invocation.terminal().bytes(text);
                }
            }
        } finally {
            FileTrees.delete(shown);
        }
    }

    private boolean isColoured() {
        return invocation.environment().getOrDefault("NO_COLOR", "").isEmpty()
                // Git itself calls a terminal without a name, or a dumb one, colourless.
                && invocation
                        .git(repository, "config", "--get-colorbool", "color.diff", "true")
                        .run()
                        .text()
                        .equals("true");
    }

    /** Returns false if there is no pager. It runs outside the checkout, where a relative path would name an agent's file. */
    private boolean page(Path text) throws IOException {
        String pager = invocation.git(repository, "var", "GIT_PAGER").run().text();
        if (pager.isBlank() || pager.equals("cat")) {
            return false;
        }
        Map<String, String> environment = new HashMap<>(invocation.environment());
        environment.putIfAbsent("LESS", "FRX");
        environment.putIfAbsent("LV", "-c");
        // Ctrl-C is the pager's, which would otherwise keep the terminal after this process has gone.
        invocation.signals().ignoreInterrupts();
        int status = new Program(environment, List.of("/bin/sh", "-c", "trap : INT; " + pager))
                .in(Path.of("/"))
                .foreground()
                .inheritIO()
                .redirectInput(text.toFile())
                .start()
                .onExit()
                .join()
                .exitValue();
        return status != 127;
    }
}
