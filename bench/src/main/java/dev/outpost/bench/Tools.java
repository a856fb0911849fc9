package dev.outpost.bench;

import static dev.outpost.bench.SampleRepository.COMMIT_ONE_FILE;

import dev.outpost.agent.shell.ShellCommand;
import dev.outpost.job.BranchMode;
import dev.outpost.job.Brief;
import dev.outpost.job.SandboxOptions;
import dev.outpost.job.Task;
import dev.outpost.provider.docker.DockerSandboxProvider;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** How each tool is told to run the command on one image. */
record Tools(String outpost, String sandcastle, String image, Path scratch) {
    void outpostRun(SampleRepository repository) {
        command(repository, List.of("run"), COMMIT_ONE_FILE);
    }

    void outpostRun(SampleRepository repository, String... flags) {
        Programs.run(
                repository.root(),
                Stream.concat(Stream.of(outpost, "run", "--command", COMMIT_ONE_FILE), Stream.of(flags))
                        .toArray(String[]::new));
    }

    void outpostBatch(SampleRepository repository, int count) {

        List<String> words = new ArrayList<>(List.of("batch", "--parallel", String.valueOf(count)));
        words.addAll(briefs(count));
        command(repository, words, COMMIT_ONE_FILE);
    }

    List<String> briefs(int count) {
        List<String> files = new ArrayList<>();
        try {
            for (int number = 0; number < count; number++) {
                files.add(Files.writeString(scratch.resolve(number + ".md"), "Commit file " + number + ".")
                        .toString());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return files;
    }

    String command(SampleRepository repository, List<String> words, String agent) {
        List<String> argv = new ArrayList<>(List.of(outpost));
        argv.addAll(words);
        argv.addAll(List.of("--image", image, "--branch-mode", "integrate", "--command", agent));
        return Programs.run(repository.root(), argv.toArray(String[]::new));
    }

    SandboxOptions options(SampleRepository repository) {
        return SandboxOptions.builder()
                .repository(repository.root())
                .sandboxProvider(DockerSandboxProvider.builder().image(image).build())
                .branchMode(BranchMode.integrate())
                .build();
    }

    static Task task() {
        return Task.builder()
                .agent(ShellCommand.of(COMMIT_ONE_FILE))
                .brief(Brief.text("Commit one file."))
                .build();
    }

    void sandcastle(SampleRepository repository, int count) {
        Programs.run(repository.root(), "node", sandcastle, image, COMMIT_ONE_FILE, String.valueOf(count));
    }

    /** It commits in the checkout itself, so it has nothing to copy or to merge. */
    void dockerRun(SampleRepository repository) {
        docker(repository, "--rm", "--entrypoint", "sh", image, "-c", COMMIT_ONE_FILE);
    }

    /** Returns the id of a container that waits. */
    String dockerStart(SampleRepository repository) {
        return docker(repository, "--detach", image);
    }

    void dockerExec(String container) {
        Programs.run(scratch, "docker", "exec", container, "sh", "-c", COMMIT_ONE_FILE);
    }

    /** The engine's part of so many runs at once: each starts a container, runs one command in it, and removes it. */
    void engineCalls(SampleRepository repository, int count) {
        Programs.run(repository.root(), "sh", "-c", """
        for run in $(seq "$2"); do
          (id=$(docker run --detach --init "$1") && docker exec "$id" true && docker rm --force "$id") &
          runs="$runs $!"
        done
        for run in $runs; do wait "$run" || exit; done
        """, "sh", image, String.valueOf(count));
    }

    void dockerRemove(String container) {
        Programs.run(scratch, "docker", "rm", "--force", container);
    }

    private String docker(SampleRepository repository, String... words) {
        List<String> argv = new ArrayList<>(
                List.of("docker", "run", "--volume", repository.root() + ":/work", "--workdir", "/work"));
        argv.addAll(List.of(words));
        return Programs.run(scratch, argv.toArray(String[]::new));
    }
}
