package dev.outpost.git;

import static java.util.Objects.requireNonNull;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Links;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The places in a work tree that the user's Git runs or obeys: hooks, included settings, and the scripts that settings name. */
public final class GitInputs {
    private static final Pattern INCLUDE = Pattern.compile("include(if\\..*)?\\.path");
    private static final Pattern COMMAND = Pattern.compile(
            "filter\\..*\\.(clean|smudge|process)|merge\\..*\\.driver|diff\\..*\\.(textconv|command)|core\\.(fsmonitor|sshcommand|askpass|pager)"
                    + "|gpg\\.(.*\\.)?(program|defaultkeycommand)|credential\\.(.*\\.)?helper");

    private final Repository repository;
    private final Set<Input> inputs = new LinkedHashSet<>();

    /**
     * One such place, which need not exist yet.
     *
     * @param hooks whether it is a folder of hooks
     */
    public record Input(Path path, boolean hooks) {}

    private GitInputs(Repository repository) {
        this.repository = repository;
    }

    /** With absolute paths. A link is listed beside its target. */
    public static List<Input> of(Repository repository) {
        GitInputs found = new GitInputs(repository);
        found.addHooks();
        repository.settings().forEach(found::addSetting);
        return List.copyOf(found.inputs);
    }

    private void addHooks() {
        Path hooks = repository.settings().stream()
                .filter(setting -> setting.key().equals("core.hookspath") && setting.file() != null)
                .reduce((earlier, later) -> later)
                .map(setting -> resolve(repository.root(), setting.value()))
                .orElse(repository.commonDirectory().resolve("hooks"));
        // Husky's stubs are in .husky/_, and each runs the script of its name in the folder above.
        add(hooks.endsWith("_") ? requireNonNull(hooks.getParent()) : hooks, true);
        if (Files.isDirectory(hooks) && Files.isReadable(hooks)) {
            FileTrees.list(hooks).stream().filter(Files::isSymbolicLink).forEach(hook -> add(hook, false));
        }
    }

    private void addSetting(Repository.Setting setting) {
        Path file = setting.file();
        if (file == null) {
            return;
        }
        add(file, false);
        if (INCLUDE.matcher(setting.key()).matches()) {
            add(resolve(requireNonNull(file.getParent()), setting.value()), false);
        } else if (COMMAND.matcher(setting.key()).matches()) {
            Stream.of(setting.value().split("[\\s\"';|&()!]+"))
                    .map(word -> resolve(repository.root(), word))
                    .filter(Files::isRegularFile)
                    .forEach(script -> add(script, false));
        }
    }

    private Path resolve(Path directory, String path) {
        return directory.resolve(
                path.startsWith("~/") ? repository.environment().getOrDefault("HOME", "") + path.substring(1) : path);
    }

    private void add(Path path, boolean hooks) {
        Links.Resolved resolved = Links.resolve(path);
        Stream.concat(resolved.links().stream(), Stream.of(resolved.target()))
                .filter(place -> place.startsWith(repository.root())
                        && !place.equals(repository.root())
                        && !place.startsWith(repository.root().resolve(".git")))
                .forEach(place -> inputs.add(new Input(place, hooks)));
    }
}
