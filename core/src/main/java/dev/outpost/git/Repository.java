package dev.outpost.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Program;
import dev.outpost.io.Threads;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One checkout of the user's: a repository, a linked worktree or a submodule. */
public final class Repository {
    private static final Pattern VERSION = Pattern.compile("(\\d+)\\.(\\d+)");

    private static final Pattern FILTER = Pattern.compile("filter\\.(.+)\\.(clean|process)");
    private static final int LONGEST_POINTER = 1 << 16;

    private final Map<String, String> environment;
    private final Location location;
    private final Git git;
    private @Nullable List<Setting> settings;
    private @Nullable Map<String, String> config;

    /** Where a checkout's parts are. Kept from the start of a run, since an agent can replace a {@code .git} file. */
    public record Location(String root, String gitDirectory, String commonDirectory) {}

    /** One line of Git's settings. The file is absent for a value from the environment. */
    record Setting(@Nullable Path file, String key, String value) {}

    public Repository(Map<String, String> environment, Location location) {
        this(
                environment,
                location,
                Git.in(environment, Path.of(location.root()))
                        .with("GIT_DIR", location.gitDirectory())
                        .with("GIT_WORK_TREE", location.root()));
        if (!Files.isDirectory(root()) || !Files.isDirectory(gitDirectory())) {
            throw invalid("The repository " + location.root() + " is no longer there.", "Move it back.");
        }
    }

    private Repository(Map<String, String> environment, Location location, Git git) {
        this.environment = environment;
        this.location = location;
        this.git = git;
    }

    /** The same repository, which writes its new objects to another folder. */
    Repository writingTo(Path objects) {
        return new Repository(environment, location, git.with("GIT_OBJECT_DIRECTORY", objects.toString()));
    }

    /**
     * The submodule or linked worktree at this root, if its Git directory lies under the given folder, which no sandbox
     * can write. An agent may have written the root's {@code .git}, so Git is not asked to follow it.
     */
    Optional<Repository> checkoutAt(Path root, Path trusted) {
        try {
            Path dotGit = root.resolve(".git");
            Path directory = Files.isRegularFile(dotGit) && Files.size(dotGit) < LONGEST_POINTER
                    ? root.resolve(FileTrees.readIfPresent(dotGit)
                                    .replaceFirst("^gitdir:", "")
                                    .strip())
                            .toRealPath()
                    : dotGit.toRealPath();
            if (!directory.startsWith(trusted.toRealPath()) || !Files.exists(directory.resolve("HEAD"))) {
                return Optional.empty();
            }
            Path common = directory
                    .resolve(FileTrees.readIfPresent(directory.resolve("commondir"))
                            .strip())
                    .toRealPath();
            return Optional.of(new Repository(
                    environment, new Location(root.toRealPath().toString(), directory.toString(), common.toString())));
        } catch (IOException | InvalidPathException noCheckout) {
            return Optional.empty();
        }
    }

    /** The submodule at this path, unless it is not checked out or its Git directory lies where an agent could write. */
    public Optional<Repository> submodule(String path) {
        Path root = root().resolve(path);
        return checkoutAt(root, gitDirectory().resolve("modules"))
                .filter(submodule -> submodule.root().equals(root));
    }

    /** The checkout that holds this directory. */
    public static Repository open(Map<String, String> environment, Path directory) {
        if (!Files.isDirectory(directory)) {
            throw invalid(directory + " is not a directory.", "Name a Git repository: ‹--repo DIR›");
        }
        // Files that an agent committed can look like a bare repository, with settings of its choice.
        Git git = Git.in(environment, directory).config("safe.bareRepository", "explicit");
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
                    "Name a checkout with a work tree: ‹--repo DIR›");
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
            config = settings().stream()
                    .collect(Collectors.toMap(Setting::key, Setting::value, (earlier, later) -> later));
        }
        return config;
    }

    /** Every setting in the order in which Git reads them. */
    synchronized List<Setting> settings() {
        if (settings == null) {
            settings = new ArrayList<>();
            List<String> records = git.records("config", "--list", "-z", "--show-origin");
            for (int i = 0; i + 1 < records.size(); i += 2) {
                String origin = Git.readable(records.get(i));
                String[] parts = Git.readable(records.get(i + 1)).split("\n", 2);
                settings.add(new Setting(
                        origin.startsWith("file:") ? root().resolve(origin.substring("file:".length())) : null,
                        parts[0],
                        parts.length == 2 ? parts[1] : "true"));
            }
        }
        return settings;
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

    /** Git with an identity for new commits. */
    public Git asUser() {
        return git.config("user.name", identity("name")).config("user.email", identity("email"));
    }

    /** Whether the user's set-up signs commits. */
    public boolean signsCommits() {
        return config().containsKey("commit.gpgsign")
                && git.text("config", "--type=bool", "commit.gpgsign").equals("true");
    }

    /** Makes a commit in the user's name, without touching any branch. */
    public String commit(String tree, String message, String... parents) {
        List<String> arguments = new ArrayList<>(List.of("commit-tree", tree));
        Stream.of(parents).forEach(parent -> arguments.addAll(List.of("-p", parent)));
        return asUser().config("i18n.commitEncoding", "UTF-8")
                .feed((message + "\n").getBytes(UTF_8), arguments.toArray(String[]::new))
                .text();
    }

    /** The tree of a commit, with these {@link Git#records} taken from another commit. */
    public String overlay(String commit, String other, Collection<String> paths) {
        Set<String> taken = Set.copyOf(paths);
        try (ScratchIndex index = new ScratchIndex(this)) {
            // In a partial clone, read-tree would fetch every file of the commit.
            index.git()
                    .feed(
                            git.feed(new byte[0], "ls-tree", "-r", "-z", commit).bytes(),
                            "update-index",
                            "-z",
                            "--index-info");
            index.set(new Index(this)
                    .changes(commit, other).stream()
                            .filter(change -> taken.contains(change.path()))
                            .toList());
            return index.tree();
        }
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

    /** The ignored files of the checkout. A folder that is ignored whole stands for its files, and ends in a slash. */
    public List<String> ignoredPaths() {
        return git.records("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory").stream()
                .map(Git::readable)
                .toList();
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

    /** The names of the filters that the settings define, with whether the repository's own settings do. */
    public Map<String, Boolean> filters() {
        Map<String, Boolean> filters = new TreeMap<>();
        for (Setting setting : settings()) {
            Matcher key = FILTER.matcher(setting.key());
            if (key.matches()) {
                Path file = setting.file();
                filters.merge(
                        key.group(1),
                        file != null && (file.startsWith(commonDirectory()) || file.startsWith(root())),
                        Boolean::logicalOr);
            }
        }
        return filters;
    }
}
