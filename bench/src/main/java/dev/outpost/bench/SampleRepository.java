package dev.outpost.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** A packed repository with one commit of files of about 1 kB, a hundred to a folder. The same size gives the same commit. */
record SampleRepository(Path root) {
    /** What every contender runs. Each file has a name of its own, so that runs at once do not conflict. */
    static final String COMMIT_ONE_FILE = "read -r name </proc/sys/kernel/random/uuid && echo $name >$name.txt"
            + " && git add $name.txt && git commit -qm 'Add a file'";

    static SampleRepository create(Path scratch, int files) {
        try {
            Path root = Files.createTempDirectory(scratch, "repository-");
            Programs.run(root, "git", "init", "--quiet", "--initial-branch=main");
            Programs.run(root, "git", "config", "user.name", "Bench");
            Programs.run(root, "git", "config", "user.email", "bench@example.com");
            Path stream = scratch.resolve("import");
            try (Writer out = Files.newBufferedWriter(stream)) {
                out.write("commit refs/heads/main\ncommitter Bench <bench@example.com> 1 +0000\ndata 5\nStart\n");
                for (int file = 0; file < files; file++) {
                    String text = ("This line belongs to file " + file + ".\n").repeat(32);
                    out.write("M 100644 inline src/%d/%d/%d.txt\ndata %d\n%s\n"
                            .formatted(file / 10_000, file / 100, file, text.length(), text));
                }
            }
            Programs.run(new ProcessBuilder("git", "fast-import", "--quiet")
                    .directory(root.toFile())
                    .redirectInput(stream.toFile()));
            Programs.run(root, "git", "reset", "--quiet", "--hard");
            return new SampleRepository(root);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** How many of the command's files the branch holds. */
    int landed() {
        return (int) Programs.run(root, "git", "ls-tree", "--name-only", "main")
                .lines()
                .filter(name -> name.endsWith(".txt"))
                .count();
    }
}
