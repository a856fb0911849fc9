package dev.outpost.git;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Program;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One of the user's remotes, reached with their own Git set-up. Git may not prompt, and runs no hook. */
public final class Remote {
    private static final Duration PATIENCE = Duration.ofMinutes(30);

    private final Repository repository;
    private final String name;

    /**
     * Why the remote did not take a commit.
     *
     * @param behind whether its branch has commits that the pushed one lacks. Otherwise one of its rules or hooks objects.
     */
    public record Refusal(boolean behind, String reason) {}

    private Remote(Repository repository, String name) {
        this.repository = repository;
        this.name = name;
    }

    /** The remote of this name, or else the one to which Git would push from this branch. */
    public static Remote of(Repository repository, Optional<String> name, String branch) {
        Map<String, String> config = repository.config();
        List<String> names = config.keySet().stream()
                .filter(key -> key.matches("remote\\..+\\.url"))
                .map(key -> key.substring(7, key.length() - 4))
                .sorted()
                .toList();
        return name.or(() -> Stream.of(
                                config.get("branch." + branch + ".pushremote"),
                                config.get("remote.pushdefault"),
                                config.get("branch." + branch + ".remote"),
                                "origin",
                                names.size() == 1 ? names.get(0) : null)
                        .filter(Objects::nonNull)
                        .filter(names::contains)
                        .findFirst())
                .filter(names::contains)
                .map(found -> new Remote(repository, found))
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        names.isEmpty()
                                ? "The repository has no remote to push to."
                                : "The repository has no remote " + name.orElse("origin") + ".",
                        names.isEmpty()
                                ? "Add one: git remote add origin URL"
                                : "Name one of these: " + String.join(", ", names) + "."));
    }

    public String name() {
        return name;
    }

    /** It may hold a login. */
    public String url() {
        return repository.git().text("remote", "get-url", "--", name);
    }

    /** What this branch of the user's is called on the remote. */
    public String nameOf(String branch) {
        Map<String, String> config = repository.config();
        String merge = config.getOrDefault("branch." + branch + ".merge", "");
        return name.equals(config.get("branch." + branch + ".remote")) && merge.startsWith("refs/heads/")
                ? merge.substring("refs/heads/".length())
                : branch;
    }

    /** How many commits of this history the remote lacked when it was last fetched. Zero if it never was. */
    public int lacks(String commit) {
        boolean fetched = !repository
                .git()
                .text("for-each-ref", "--count=1", "refs/remotes/" + name + "/")
                .isEmpty();
        return fetched
                ? Integer.parseInt(
                        repository.git().text("rev-list", "--count", commit, "--not", "--remotes=" + name, "--"))
                : 0;
    }

    /** Sends the LFS content of a commit's history, as the hook of Git LFS would. */
    public void pushLfsContent(String commit) {
        if (!FileTrees.list(repository.lfsObjects()).isEmpty()) {
            Program.Exit exit = run(List.of("lfs", "push", name, commit));
            if (!exit.ok()) {
                throw unreachable(exit);
            }
        }
    }

    /** Moves the remote's branch forward to the commit, or from exactly the commit to be replaced in any direction. */
    public Optional<Refusal> push(String commit, String branch, Optional<String> replaced) {
        String ref = "refs/heads/" + branch;
        List<String> command = new ArrayList<>(List.of(
                "push", "--porcelain", "--no-follow-tags", "--no-recurse-submodules", "--no-force-if-includes"));
        replaced.ifPresent(old -> command.add("--force-with-lease=" + ref + ":" + old));
        command.addAll(List.of("--", name, commit + ":" + ref));
        Program.Exit exit = run(command);
        if (exit.ok()) {
            return Optional.empty();
        }
        String verdict = exit.text()
                .lines()
                .filter(line -> line.startsWith("!\t"))
                .map(line -> line.substring(line.lastIndexOf('\t') + 1))
                .findFirst()
                .orElseThrow(() -> unreachable(exit));
        String said = exit.error()
                .lines()
                .filter(line -> line.startsWith("remote:"))
                .map(line -> "\n" + line.strip())
                .collect(Collectors.joining());
        return Optional.of(new Refusal(verdict.startsWith("[rejected]"), withoutLogins(verdict + said)));
    }

    /** Fetches the remote's branch into this ref alone, and returns its commit if it has one. */
    public Optional<String> fetch(String branch, String ref) {
        return run(List.of(
                                "fetch",
                                "-q",
                                "--no-tags",
                                "--no-prune",
                                "--no-recurse-submodules",
                                "--no-write-fetch-head",
                                "--refmap=",
                                "--",
                                name,
                                "+refs/heads/" + branch + ":" + ref))
                        .ok()
                ? repository.resolve(ref)
                : Optional.empty();
    }

    private Program.Exit run(List<String> arguments) {
        return repository
                .git()
                .config("remote." + name + ".mirror", "false")
                .program(arguments)
                .limit(PATIENCE)
                .run();
    }

    private OutpostException unreachable(Program.Exit exit) {
        return new OutpostException(
                ErrorCode.PUSH_FAILED,
                "The push to " + name + " failed:\n" + withoutLogins(exit.error()),
                "Git must reach it without asking for a password: through a credential helper, or a key in the SSH agent.");
    }

    private static String withoutLogins(String text) {
        return text.replaceAll("://[^/\\s]*@", "://");
    }
}
