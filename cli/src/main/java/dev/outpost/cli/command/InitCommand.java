package dev.outpost.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.outpost.cli.option.RepositoryOption;
import dev.outpost.image.Recipe;
import dev.outpost.io.Json;
import dev.outpost.settings.Checkout;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes the settings file and the image recipe, where they do not exist yet. */
@Command(description = "Write outpost.toml and an image recipe to edit. Overwrites nothing.")
public final class InitCommand extends Subcommand {
    @Mixin
    private RepositoryOption repository;

    @Override
    public int run(Invocation invocation) {
        Checkout checkout = repository.requireCheckout(invocation.directory());
        Map<Path, String> files = new LinkedHashMap<>();
        files.put(checkout.settingsFile(), template().replace("{{IMAGE}}", imageName(checkout)));
        files.put(checkout.recipe(), Recipe.dockerfile());
        files.keySet().forEach(checkout::has);

        ObjectNode document = Json.object().put("status", "succeeded");
        ArrayNode written = document.putArray("written");
        ArrayNode kept = document.putArray("kept");
        StringBuilder text = new StringBuilder();
        files.forEach((file, content) -> {
            boolean created = create(file, content);
            (created ? written : kept).add(file.toString());
            text.append(created ? "Wrote " + file + "\n" : "Kept " + file + ", which exists\n");
        });
        invocation
                .terminal()
                .result(
                        () -> document,
                        () -> text + "Add your project's tools to the recipe, then run: outpost image build");
        return 0;
    }

    /** A name of the repository's own, so that its edited recipe does not replace the image of every other. */
    private static String imageName(Checkout checkout) {
        String name = String.valueOf(checkout.root().getFileName()).toLowerCase(Locale.ROOT);
        return ("outpost-agent-" + name).replaceAll("[^a-z0-9]+", "-").replaceFirst("-$", "") + ":latest";
    }

    private static String template() {
        try (InputStream in = requireNonNull(InitCommand.class.getResourceAsStream("outpost.toml"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
