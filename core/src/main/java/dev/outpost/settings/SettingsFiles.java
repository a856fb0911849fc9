package dev.outpost.settings;

import dev.outpost.document.DocumentReader;
import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.document.Source;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.store.ExposedCheckouts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The user's {@code config.toml} and the repository's {@code outpost.toml}. */
public final class SettingsFiles {
    private static final String SECTIONS = "repository";

    private final Path home;
    private final Path userFile;
    private final List<Path> files = new ArrayList<>();
    private final List<JobDocument> layers = new ArrayList<>();

    private SettingsFiles(Host host) {
        home = Source.home(host.environment());
        userFile = userFile(host);
    }

    static Path userFile(Host host) {
        return host.variable("XDG_CONFIG_HOME")
                .map(Path::of)
                .filter(Path::isAbsolute)
                .orElse(Source.home(host.environment()).resolve(".config"))
                .resolve("outpost/config.toml");
    }

    public static SettingsFiles read(Host host, Optional<Checkout> checkout) {
        checkout.ifPresent(at -> {
            ExposedCheckouts exposed = new ExposedCheckouts(host);
            exposed.requireOwnRepository(at.root());
            exposed.requireOwnSettings(at.root());
        });
        SettingsFiles settings = new SettingsFiles(host);
        settings.read(checkout);
        return settings;
    }

    /** The files that exist. */
    public List<Path> files() {
        return List.copyOf(files);
    }

    /** What the user's own file says of these options. */
    public JobDocument usersValues(Predicate<Option> wanted) {
        JobDocument merged = JobDocument.EMPTY;
        for (JobDocument layer : layers) {
            merged = layer.withoutTables()
                    .without(option -> !wanted.test(option)
                            || layer.values(option).stream()
                                    .anyMatch(value -> value.source().isUntrusted()))
                    .over(merged);
        }
        return merged;
    }

    /** Weakest first: the user's file, the repository's, and the user's section for this repository. */
    List<JobDocument> layers() {
        return List.copyOf(layers);
    }

    private void read(Optional<Checkout> checkout) {
        Object sections = null;
        if (Files.exists(userFile)) {
            Map<String, Object> table = TomlFile.read(userFile);
            sections = table.remove(SECTIONS);
            MaxRunning.in(table, userFile);
            table.remove(MaxRunning.KEY);
            layers.add(usersLayer(table));
            files.add(userFile);
        }
        checkout.filter(at -> at.has(at.settingsFile()))
                .map(Checkout::settingsFile)
                .ifPresent(file -> {
                    layers.add(DocumentReader.read(
                            TomlFile.read(file), Source.file(Source.Kind.REPOSITORY_SETTINGS, file, home)));
                    files.add(file);
                });
        if (sections != null) {
            readSections(sections, checkout);
        }
    }

    private void readSections(Object sections, Optional<Checkout> checkout) {
        if (!(sections instanceof Map<?, ?> byPath)) {
            throw badSection();
        }
        byPath.forEach((name, table) -> {
            String text = name.toString();
            Path path = text.startsWith("~/") ? home.resolve(text.substring(2)) : Path.of(text);
            if (!path.isAbsolute() || !(table instanceof Map)) {
                throw badSection();
            }
            JobDocument section = usersLayer(DocumentReader.table(table));
            if (checkout.isPresent() && checkout.get().belongsTo(path)) {
                layers.add(section);
            }
        });
    }

    private JobDocument usersLayer(Map<String, Object> table) {
        return DocumentReader.read(table, Source.file(Source.Kind.USER_SETTINGS, userFile, home));
    }

    private OutpostException badSection() {
        return new OutpostException(
                ErrorCode.INVALID_INPUT,
                userFile + ", key '" + SECTIONS + "': A section needs the full path of a checkout.",
                "Write it like [repository.\"~/src/shop\"]");
    }
}
