package dev.outpost.cli.command;

import dev.outpost.cli.output.Printable;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Program;
import dev.outpost.provider.Diagnosis;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@code doctor} asks of Git, in one directory. */
record GitChecks(Invocation invocation, Path directory) {
    private static final Pattern VERSION = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})\\S*");

    Diagnosis version() {
        String install = "Install Git 2.38 or later.";
        if (Program.find(invocation.environment(), "git").isEmpty()) {
            return Diagnosis.failed("Git is not on the PATH.", install);
        }
        Matcher version = VERSION.matcher(git("--version").text());
        if (!version.find()) {
            return Diagnosis.failed("Git does not tell its version.", install);
        }
        return Integer.parseInt(version.group(1)) * 10_000 + Integer.parseInt(version.group(2)) >= 20_038
                ? Diagnosis.ok("Git " + version.group())
                : Diagnosis.failed("Git " + version.group() + " is too old.", install);
    }

    Diagnosis repository() {
        Program.Exit root = git("rev-parse", "--show-toplevel");
        if (!root.ok()) {
            return Diagnosis.failed(
                    "Git finds no checkout at " + directory + " (" + Printable.line(root.error()) + ").",
                    "Go to one, or name one with --repo.");
        }
        return git("rev-parse", "--verify", "--quiet", "HEAD").ok()
                ? Diagnosis.ok(root.text())
                : Diagnosis.failed(root.text() + " has no commit yet.", "Make one: git commit --allow-empty -m Start");
    }

    Diagnosis identity() {
        Program.Exit identity = git("-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT");
        return identity.ok()
                ? Diagnosis.ok(identity.text().replaceFirst(" \\d+ [-+]\\d+$", ""))
                : Diagnosis.warning(
                        "Git has no name and email address for your commits.",
                        "Set them: git config --global user.name NAME; git config --global user.email ADDRESS");
    }

    Diagnosis hooks() {
        Path folder = directory.resolve(git("rev-parse", "--git-path", "hooks").text());
        List<String> hooks = !Files.isDirectory(folder)
                ? List.of()
                : FileTrees.list(folder).stream()
                        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                        .map(file -> file.getFileName().toString())
                        .filter(name -> !name.contains("."))
                        .toList();
        return hooks.isEmpty()
                ? Diagnosis.ok("None is set.")
                : Diagnosis.warning(
                        "Your hooks (" + String.join(", ", hooks) + ") do not apply to the agent's commits.",
                        "Run the same checks with --verify SH.");
    }

    Diagnosis signing() {
        return git("config", "--type=bool", "commit.gpgsign").text().equals("true")
                ? Diagnosis.warning(
                        "You sign commits, and a run that lands by itself does not.",
                        "Use --review. Then outpost land signs the commits that you have read.")
                : Diagnosis.ok("Commit signing is off.");
    }

    private Program.Exit git(String... arguments) {
        return invocation
                .git(directory, arguments)
                .limit(Duration.ofSeconds(30))
                .run();
    }
}
