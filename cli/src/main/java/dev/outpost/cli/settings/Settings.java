package dev.outpost.cli.settings;

import dev.outpost.agent.Agent;
import dev.outpost.agent.AgentFactory;
import dev.outpost.agent.AgentSettings;
import dev.outpost.agent.Auth;
import dev.outpost.provider.Host;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.store.ExposedCheckouts;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The flags, over the user's section for this repository, over the repository's file, over the user's file. */
public final class Settings {
    private static final String SECTIONS = "repository";

    private final Path home;
    private final Path userFile;
    private final List<Path> files = new ArrayList<>();

    /** Weakest first. */
    private final List<Layer> layers = new ArrayList<>();

    private @Nullable Layer repositoryLayer;

    private Settings(Host host) {
        home = Path.of(host.variable("HOME").orElseGet(() -> System.getProperty("user.home")));
        userFile = host.variable("XDG_CONFIG_HOME")
                .map(Path::of)
                .filter(Path::isAbsolute)
                .orElse(home.resolve(".config"))
                .resolve("outpost/config.toml");
    }

    public static Settings load(Host host, Optional<Checkout> checkout, Layer flags) {
        Settings settings = new Settings(host);
        checkout.ifPresent(at -> {
            ExposedCheckouts exposed = new ExposedCheckouts(host);
            exposed.requireOwnRepository(at.root());
            exposed.requireOwnSettings(at.root());
        });
        settings.readFiles(checkout);
        settings.layers.add(flags);
        return settings;
    }

    private void readFiles(Optional<Checkout> checkout) {
        Object sections = null;
        if (Files.exists(userFile)) {
            Map<String, Object> table = TomlFile.read(userFile);
            sections = table.remove(SECTIONS);
            layers.add(Layer.of(userFile, table));
            files.add(userFile);
        }
        if (checkout.isPresent() && checkout.get().has(checkout.get().settingsFile())) {
            repositoryLayer = RepositoryFile.read(checkout.get().settingsFile(), userFile);
            layers.add(repositoryLayer);
            files.add(checkout.get().settingsFile());
        }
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
            Layer section = Layer.of(userFile, TomlFile.table(table));
            if (checkout.isPresent() && checkout.get().belongsTo(path)) {
                layers.add(section);
            }
        });
    }

    private OutpostException badSection() {
        return new OutpostException(
                ErrorCode.INVALID_INPUT,
                userFile + ", key '" + SECTIONS + "': A section needs the full path of a checkout.",
                "Write it like [repository.\"~/src/shop\"]");
    }

    public Path home() {
        return home;
    }

    /** The files that were read. */
    public List<Path> files() {
        return List.copyOf(files);
    }

    /** The strongest layer's value. */
    public Optional<Value> one(Key key) {
        return strongest(key).stream().findFirst();
    }

    /** Whether the strongest layer that has this flag turns it on. */
    public boolean isOn(Key key) {
        return one(key).filter(value -> Boolean.parseBoolean(value.text())).isPresent();
    }

    /** The strongest layer's list. */
    public List<Value> strongest(Key key) {
        return layers.stream()
                .filter(layer -> layer.has(key))
                .reduce((weak, strong) -> strong)
                .map(layer -> layer.get(key))
                .orElse(List.of());
    }

    /** Every layer, weakest first, as a function from a key to its values there. */
    public List<Function<Key, List<Value>>> eachLayer() {
        return layers.stream()
                .<Function<Key, List<Value>>>map(layer -> layer::get)
                .toList();
    }

    public boolean isFromRepository(Value value) {
        return value.layer().equals(repositoryLayer);
    }

    public String providerName() {
        return one(Key.SANDBOX).map(Value::text).orElse("docker");
    }

    /** The chosen provider's table, and no other's. */
    public Map<String, Object> providerTable() {
        return table(providerName());
    }

    private Map<String, Object> table(String provider) {
        Map<String, Object> table = new HashMap<>();
        for (Layer layer : layers) {
            layer.table(provider)
                    .forEach((key, value) -> table.merge(
                            key,
                            value,
                            (users, own) ->
                                    layer.equals(repositoryLayer) ? RepositoryFile.tighter(key, users, own) : own));
        }
        return table;
    }

    public SandboxProvider provider() {
        one(Key.SANDBOX).ifPresent(name -> name.read(text -> Catalog.provider(text, Map.of())));
        if (one(Key.SANDBOX).filter(this::isFromRepository).isPresent()) {
            Optional<String> users = layers.stream()
                    .filter(layer -> !layer.equals(repositoryLayer))
                    .flatMap(layer -> layer.get(Key.SANDBOX).stream())
                    .map(Value::text)
                    .findFirst();
            RepositoryFile.requireNoLooser(users, providerName(), this::table, userFile);
        }
        return Catalog.provider(providerName(), providerTable());
    }

    /** The chosen agent. A layer that names another agent has no say on the model, the base URL or the credential. */
    public Agent agent() {
        Optional<Value> named = one(Key.AGENT);
        AgentFactory factory = named.map(name -> name.read(Catalog::agent)).orElseGet(() -> Catalog.agent("claude"));
        return factory.create(settingsOf(factory, named));
    }

    /** The agent of a flag's {@code NAME[:MODEL]}. */
    public Agent agent(String spec) {
        String[] parts = spec.split(":", 2);
        AgentFactory factory = Catalog.agent(parts[0]);
        AgentSettings chosen = settingsOf(factory, Optional.empty());
        return factory.create(parts.length == 2 ? chosen.withModel(parts[1]) : chosen);
    }

    private AgentSettings settingsOf(AgentFactory factory, Optional<Value> named) {
        AgentSettings chosen = AgentSettings.defaults();
        for (Layer layer : layers) {
            if (layer.get(Key.AGENT).stream().allMatch(name -> name.text().equals(factory.name()))) {
                chosen = apply(layer, chosen);
                // That URL was written for the default agent, and would now receive another agent's credential.
                if (layer.has(Key.BASE_URL)
                        && !layer.has(Key.AGENT)
                        && !factory.name().equals("claude")
                        && named.filter(this::isFromRepository).isPresent()) {
                    throw new OutpostException(
                            ErrorCode.INVALID_INPUT,
                            "outpost.toml chooses the agent " + factory.name()
                                    + ", whose credential would go to your base-url.",
                            "Name the agent beside that base-url, or pass --agent.");
                }
            }
        }
        return chosen;
    }

    private static AgentSettings apply(Layer layer, AgentSettings below) {
        AgentSettings settings = below;
        for (Value model : layer.get(Key.MODEL)) {
            settings = model.read(settings::withModel);
        }
        for (Value auth : layer.get(Key.AUTH)) {
            settings =
                    settings.withAuth(auth.read(text -> Value.either(text, "key", Auth.KEY, "account", Auth.ACCOUNT)));
        }
        for (Value url : layer.get(Key.BASE_URL)) {
            AgentSettings before = settings;
            settings = url.read(text -> before.withBaseUrl(address(text)));
        }
        return settings;
    }

    private static URI address(String text) {
        try {
            return URI.create(text);
        } catch (IllegalArgumentException e) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "The base URL is not an address.",
                    "Write it like https://models.example.com");
        }
    }
}
