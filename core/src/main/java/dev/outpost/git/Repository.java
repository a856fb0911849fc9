package dev.outpost.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Program;
import dev.outpost.io.Threads;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One checkout of the user's: a repository, a linked worktree or a submodule. */
public final class Repository {
    private static final Pattern VERSION = Pattern.compile("(\\d+)\\.(\\d+)");

    private final Map<String, String> environment;
    private final Location location;
    private final Git git;
    private @Nullable Map<String, String> config;

    /** Where a checkout's parts are. Kept from the start of a run, since an agent can replace a {@code .git} file. */
    public record Location(String root, String gitDirectory, String commonDirectory) {}

    public Repository(Map<String, String> environment, Location location) {
        this.environment = environment;
        this.location = location;
        if (!Files.isDirectory(root()) || !Files.isDirectory(gitDirectory())) {
            throw invalid("The repository " + location.root() + " is no longer there.", "Move it back.");
        }
        git = Git.in(environment, root())
                .with("GIT_DIR", location.gitDirectory())
                .with("GIT_WORK_TREE", location.root());
    }

    /** The checkout that holds this directory. */
    public static Repository open(Map<String, String> environment, Path directory) {
        if (!Files.isDirectory(directory)) {
            throw invalid(directory + " is not a directory.", "Name a Git repository: --repo DIR");
        }
        Git git = Git.in(environment, directory);
        CompletableFuture<String> version = Threads.call("git", () -> git.text("version"));
        Program.Exit exit = git.program(
                        "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir")
                .run();
        requireVersion(Threads.join(version));
        if (exit.error().contains("not a git repository")) {
            throw invalid(directory + " is not in a Git repository.", "Run git init there, or name one: --repo DIR");
        }
        List<String> paths = List.of(exit.text().split("\n"));
        if (!exit.ok() || paths.size() != 3) {
            throw invalid(
                    "Git cannot use " + directory + " as a checkout: "
                            + (exit.ok() ? "its path has a line break." : exit.error()),
                    "Name a checkout with a work tree: --repo DIR");
        }
        return new Repository(environment, new Location(paths.get(0), paths.get(1), paths.get(2)));
    }

    private static void requireVersion(String version) {
        Matcher number = VERSION.matcher(version);
        if (number.find() && Integer.parseInt(number.group(1)) * 1000 + Integer.parseInt(number.group(2)) < 2038) {
            throw new OutpostException(
                    ErrorCode.PROVIDER_UNAVAILABLE, "This is " + version + ".", "Install Git 2.38 or later.");
        }
    }

    public Git git() {
        return git;
    }

    public Map<String, String> environment() {
        return environment;
    }

    public Location location() {
        return location;
    }

    public Path root() {
        return Path.of(location.root());
    }

    public Path gitDirectory() {
        return Path.of(location.gitDirectory());
    }

    public Path commonDirectory() {
        return Path.of(location.commonDirectory());
    }

    /** The effective settings, by their lower-case names. */
    public synchronized Map<String, String> config() {
        if (config == null) {
            config = new HashMap<>();
            for (String entry : git.records("config", "--list", "-z")) {
                String[] parts = Git.readable(entry).split("\n", 2);
                config.put(parts[0], parts.length == 2 ? parts[1] : "true");
            }
        }
        return config;
    }

    /** Whether objects may be missing on purpose. Only what came from a promisor can name such an object. */
    boolean mayLackObjects() {
        Path objects = commonDirectory().resolve("objects");
        return (Files.exists(objects.resolve("info/alternates"))
                        || FileTrees.list(objects.resolve("pack")).stream()
                                .anyMatch(file -> file.toString().endsWith(".promisor")))
                && isPartial();
    }

    public boolean isPartial() {
        return config().keySet().stream()
                .anyMatch(key -> key.matches("extensions.partialclone|remote\\..*\\.promisor"));
    }

    /** The user's {@code name} or {@code email}. Commits need one, so without it they are Outpost's. */
    public String identity(String part) {
        return Stream.of(
                        environment.get("GIT_AUTHOR_" + part.toUpperCase(Locale.ROOT)),
                        config().get("author." + part),
                        config().get("user." + part))
                .filter(value -> value != null && !value.isBlank())
                .findFirst()
                .orElse(part.equals("name") ? "Outpost" : "outpost@localhost");
    }

    /** Makes a commit in the user's name, without touching any branch. */
    public String commit(String tree, String message, String... parents) {
        List<String> arguments = new ArrayList<>(List.of("commit-tree", tree));
        Stream.of(parents).forEach(parent -> arguments.addAll(List.of("-p", parent)));
        return git.config("user.name", identity("name"))
                .config("user.email", identity("email"))
                .config("i18n.commitEncoding", "UTF-8")
                .feed((message + "\n").getBytes(UTF_8), arguments.toArray(String[]::new))
                .text();
    }

    /** The commit that a revision names. */
    public Optional<String> resolve(String revision) {
        Program.Exit exit = git.program("rev-parse", "-q", "--verify", "--end-of-options", revision + "^{commit}")
                .run();
        return exit.ok() && exit.text().matches("[0-9a-f]+") ? Optional.of(exit.text()) : Optional.empty();
    }

    /** The checked-out branch, unless {@code HEAD} is detached. */
    public Optional<String> branch() {
        return git.ask("symbolic-ref", "-q", "HEAD").map(ref -> ref.replaceFirst("^refs/heads/", ""));
    }

    public boolean isAncestor(String ancestor, String commit) {
        return ancestor.equals(commit)
                || git.ask("merge-base", "--is-ancestor", ancestor, commit).isPresent();
    }

    /** A best common ancestor, unless the two have none. */
    public Optional<String> mergeBase(String one, String other) {
        return git.ask("merge-base", one, other);
    }

    /** Applies {@code git update-ref --stdin} instructions, all or none. */
    public void updateRefs(List<String> instructions) {
        if (!instructions.isEmpty()) {
            git.feed((String.join("\n", instructions) + "\n").getBytes(UTF_8), "update-ref", "--stdin");
        }
    }

    /** The paths that differ between two commits or trees, as {@link Git#records}. */
    public List<String> changedPaths(String from, String to) {
        return from.equals(to)
                ? List.of()
                : git.records(
                        "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", "--name-only", from, to);
    }

    /** Where Git LFS keeps one object. */
    public Path lfsObject(String oid) {
        return lfsObjects().resolve(oid.substring(0, 2) + "/" + oid.substring(2, 4) + "/" + oid);
    }

    /** The files with the LFS content of one commit, or of what differs between two, as far as this repository has it. */
    public List<Path> lfsContent(String... commits) {
        if (FileTrees.list(lfsObjects()).isEmpty()) {
            return List.of();
        }
        return git.text(Stream.concat(Stream.of("lfs", "ls-files", "--long"), Stream.of(commits))
                        .toArray(String[]::new))
                .lines()
                .filter(line -> line.matches("(?s)[0-9a-f]{64} .*"))
                .map(line -> lfsObject(line.substring(0, 64)))
                .filter(Files::exists)
                .distinct()
                .toList();
    }

    public Path lfsObjects() {
        return commonDirectory()
                .resolve(config().getOrDefault("lfs.storage", "lfs"))
                .resolve("objects");
    }

    private static OutpostException invalid(String message, String remedy) {
        return new OutpostException(ErrorCode.INVALID_INPUT, message, remedy);
    }
}
