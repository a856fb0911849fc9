package dev.outpost.cli.command;

import dev.outpost.cli.option.RepositoryOption;
import dev.outpost.io.Json;
import dev.outpost.settings.Checkout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes the settings file and the image recipe, where they do not exist yet. */
@Command(
        description = {
            "Write settings and an image recipe that suit your project.",
            "It writes outpost.toml and .outpost/Dockerfile, and overwrites neither."
        },
        footer = "outpost init")
public final class InitCommand extends Subcommand {
    @Mixin
    private RepositoryOption repository;

    @Override
    public int run(Invocation invocation) {
        Checkout checkout = repository.requireCheckout(invocation.directory());
        Map<Path, String> files = new LinkedHashMap<>();
        FirstSettings first = new FirstSettings(checkout.root());
        files.put(checkout.settingsFile(), first.settings());
        files.put(checkout.recipe(), first.recipe());
        files.keySet().forEach(checkout::has);

        ObjectNode document = Json.object().put("status", "succeeded");
        ArrayNode written = document.putArray("written");
        ArrayNode kept = document.putArray("kept");
        first.recognised().forEach(document.putArray("recognised")::add);
        StringBuilder text = new StringBuilder(
                first.recognised().isEmpty() ? "" : "Found " + String.join(", ", first.recognised()) + ".\n");
        files.forEach((file, content) -> {
            boolean created = create(file, content);
            (created ? written : kept).add(file.toString());
            text.append(created ? "Wrote " + file + "\n" : "Kept " + file + ", which exists\n");
        });
        first.advice().forEach(line -> text.append(line).append('\n'));
        text.append(
                        first.recognised().isEmpty()
                                ? "Add your project's tools to the recipe, then run"
                                : "Read them, then run")
                .append(": outpost image build && outpost doctor");
        invocation.terminal().result(() -> document, text::toString);
        return 0;
    }

    private static boolean create(Path file, String content) {
        try {
            if (Files.exists(file)) {
                return false;
            }
            Files.createDirectories(file.getParent());
            Files.writeString(file, content, StandardOpenOption.CREATE_NEW);
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
