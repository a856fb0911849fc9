package dev.outpost.dist.released;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.support.Cli;
import dev.outpost.support.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Types the manual's command lines into a scratch repository. */
final class User {
    private static final Pattern WORD = Pattern.compile("'([^']*)'|\\S+");

    final Scratch scratch;

    User(Path directory) {
        scratch = new Scratch(directory);
    }

    /** Runs Outpost with {@code --json}, and expects this status. Single quotes keep a word together. */
    JsonNode json(int status, String line) {
        return new Cli(scratch).run(words(line + " --json")).expect(status).json();
    }

    Cli.Started start(String line) {
        return new Cli(scratch).start(words(line + " --json"));
    }

    /** Writes a file, by its path from the repository. */
    void write(String path, String text) {
        Path file = scratch.repository().resolve(path).normalize();
        try {
            Files.createDirectories(file.getParent());
            Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Asserts that each of these paths, such as {@code commits/0/oid}, leads to a value. */
    static void assertFields(JsonNode document, String paths) {
        assertThat(paths.split("\\s+"))
                .as("%s", document)
                .noneMatch(path -> document.at("/" + path).isMissingNode());
    }

    /** Asserts that the document of {@code logs} has events of this type, and that they have these fields. */
    static void assertEvent(JsonNode logs, String type, String paths) {
        assertThat(logs.path("events")
                        .valueStream()
                        .filter(event -> text(event, "type").equals(type)))
                .as(type)
                .isNotEmpty()
                .allSatisfy(event -> assertFields(event, paths));
    }

    static String text(JsonNode document, String path) {
        return document.requiredAt("/" + path).asString();
    }

    private static String[] words(String line) {
        return WORD.matcher(line)
                .results()
                .map(word -> word.group(1) == null ? word.group() : word.group(1))
                .toArray(String[]::new);
    }
}
