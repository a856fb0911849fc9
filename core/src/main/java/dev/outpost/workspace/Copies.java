package dev.outpost.workspace;

import dev.outpost.git.Git;
import dev.outpost.git.Names;
import dev.outpost.git.Repository;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Links;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The ignored files of the user's checkout that go into the workspace. */
public final class Copies {
    /** The files in which users keep instructions for the agents, and which many do not commit. */
    private static final Pattern INSTRUCTIONS = Pattern.compile(
            "(.*/)?(CLAUDE(\\.local)?|AGENTS(\\.override)?|GEMINI|copilot-instructions)\\.md|\\.claude/rules/");

    /** The same in folders that are often ignored whole, and hold settings and logins too. */
    private static final List<String> INSTRUCTIONS_IN_FOLDERS =
            List.of(".claude/CLAUDE.md", ".claude/rules/", ".github/copilot-instructions.md");

    /** The other files that an agent's CLI reads. They can hold credentials, so only the user may send them along. */
    private static final List<String> AGENT_SETTINGS = List.of(
            ".mcp.json",
            ".claude/settings.json",
            ".claude/settings.local.json",
            ".claude/commands/",
            ".claude/agents/",
            ".claude/skills/",
            ".codex/",
            ".gemini/",
            "opencode.json");

    private final Path root;
    private final List<String> paths;
    private final List<String> named;

    private Copies(Path root, List<String> paths, List<String> named) {
        this.named = named;
        this.root = root;
        this.paths = paths;
    }

    /** Fails unless each path exists in the checkout and is ignored there. */
    public static Copies checked(Repository repository, Plan plan, List<String> given) {
        List<String> paths = new ArrayList<>();
        for (String name : given) {
            Path file = repository.root().resolve(name).normalize();
            if (!file.startsWith(repository.root()) || file.equals(repository.root()) || name.contains("\n")) {
                throw invalid(
                        name + " is not a path inside the checkout.", "Supply other files with ‹--file HOST:GUEST›");
            }
            if (!Files.exists(file)) {
                throw invalid("There is no " + name + " in " + repository.root() + " to copy.", "Check the path.");
            }
            refuseLinks(repository.root(), name, file);
            Part owner = plan.parts().stream()
                    .filter(part -> file.getParent() != null
                            && file.getParent().startsWith(part.location().root()))
                    .reduce(plan.root(), (outer, inner) -> inner);
            Repository checkout = owner.open(repository.environment());
            if (!checkout.git()
                    .program("check-ignore", "-q", "./" + checkout.root().relativize(file))
                    .run()
                    .ok()) {
                throw invalid(
                        name + " is not ignored by Git, so a copy of it could be committed.",
                        "Add it to .gitignore, or commit it and leave out ‹--copy›.");
            }
            paths.add(repository.root().relativize(file).toString());
        }
        return new Copies(repository.root(), paths, paths);
    }

    /** Allows one link to another file of the checkout, as from {@code .env} to {@code .env.dev}. */
    private static void refuseLinks(Path root, String name, Path file) {
        Links.Resolved resolved = Links.resolve(file);
        Path target = resolved.target();
        boolean inside = target.startsWith(root) && !target.equals(root) && !target.startsWith(root.resolve(".git"));
        if (!resolved.links().isEmpty() && !(inside && resolved.links().equals(List.of(file)))) {
            throw invalid(
                    name + " leads through a link to " + target + ", and an agent may have made that link.",
                    "Put the file itself in the checkout, or supply it with ‹--env-file› or ‹--file HOST:GUEST›");
        }
    }

    /** Adds the agents' instruction files from among the checkout's ignored files and folders. */
    public Copies withInstructions(List<String> ignored) {
        Stream<String> instructions = ignored.stream()
                .flatMap(path -> Stream.concat(
                        Stream.of(path),
                        INSTRUCTIONS_IN_FOLDERS.stream().filter(inner -> path.endsWith("/") && inner.startsWith(path))))
                .filter(INSTRUCTIONS.asMatchPredicate())
                .map(root::resolve)
                .filter(file ->
                        Files.exists(file) && Links.resolve(file).links().isEmpty())
                .map(file -> root.relativize(file).toString());
        return new Copies(
                root, Stream.concat(paths.stream(), instructions).distinct().toList(), named);
    }

    /** A sentence on the ignored instructions and settings for agents that a workspace with only these copies lacks, if there are any. */
    public Optional<String> agentFilesLeftOut(Repository repository) {
        List<String> ignored = repository.ignoredPaths();
        return leftOut(Stream.concat(withInstructions(ignored).paths.stream(), agentSettings(ignored))
                .toList());
    }

    private Stream<String> agentSettings(List<String> ignored) {
        return AGENT_SETTINGS.stream()
                .filter(name -> ignored.stream()
                        .anyMatch(path -> path.equals(name) || (path.endsWith("/") && name.startsWith(path))))
                .filter(name -> Files.exists(root.resolve(name)));
    }

    /** A sentence on the ignored files and folders that the workspace does not get, if there are any. */
    public Optional<String> leftOut(List<String> ignored) {
        List<String> left = ignored.stream()
                .filter(path -> paths.stream().noneMatch(copy -> (path + "/").startsWith(copy + "/")))
                .sorted(Comparator.comparing((String path) -> !AGENT_SETTINGS.contains(path))
                        .thenComparingInt(path -> path.split("/").length))
                .map(Git::record)
                .toList();
        return left.isEmpty()
                ? Optional.empty()
                : Optional.of("The agent does not get your ignored files (" + Names.few(left)
                        + "). To give it one: --copy PATH");
    }

    /** The paths that the user named. */
    public List<String> named() {
        return named;
    }

    List<String> paths() {
        return paths;
    }

    /** Patterns that keep the copies ignored in this part, whatever the agent does to {@code .gitignore}. */
    List<String> patterns(Part part) {
        String prefix = part.prefix();
        return paths.stream()
                .filter(path -> path.startsWith(prefix))
                .map(path -> "/" + path.substring(prefix.length()).replaceAll("[\\\\*?\\[ ]", "\\\\$0"))
                .toList();
    }

    /** A link that the user named and {@link #checked} allowed is followed; links inside a directory stay links. */
    void copyInto(Path tree) throws IOException {
        for (String path : paths) {
            Files.createDirectories(tree.resolve(path).getParent());
            FileTrees.copy(root.resolve(path).toRealPath(), tree.resolve(path));
        }
    }

    private static OutpostException invalid(String message, String remedy) {
        return new OutpostException(ErrorCode.INVALID_INPUT, message, remedy);
    }
}
