package dev.outpost.cli.classdata;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs a few commands apart from the user's settings, and archives the classes that they load. The archive is a static
 * one, because Java 17 leaves picocli's old class files out of a dynamic one.
 */
final class Rehearsal {
    /** The exit statuses after SIGHUP, SIGINT and SIGTERM. */
    private static final Set<Integer> INTERRUPTED = Set.of(129, 130, 143);

    private final Path java;
    private final List<String> options;
    private final Path jar;

    Rehearsal(Path java, List<String> options, Path jar) {
        this.java = java;
        this.options = options;
        this.jar = jar;
    }

    /**
     * Writes the archive, working in an empty directory. Returns whether that succeeded.
     *
     * @throws InterruptedException if a signal ended a command, which says nothing about the next try
     */
    boolean dump(Path scratch, Path archive) throws IOException, InterruptedException {
        Path settings = Files.createDirectories(scratch.resolve(".config/outpost"));
        Files.writeString(settings.resolve("config.toml"), "timeout = \"1m\"\n");
        Files.writeString(scratch.resolve("brief.md"), "Rehearse.\n");
        Map<String, Long> classes = new LinkedHashMap<>();

        if (!outpost(scratch, classes, "demo", "--sandbox=local", "--json")) {
            return false;
        }
        String repo = "--repo=" + demoRepository(scratch);
        if (!outpost(
                scratch,
                classes,
                "batch",
                "brief.md",
                repo,
                "--sandbox=local",
                "--command=cat >brief",
                "--auto-commit")) {
            return false;
        }
        // This run loads the container classes, until a "docker" that does nothing makes it fail.
        Path docker = Files.writeString(scratch.resolve("docker"), "#!/bin/sh\n");
        Files.setPosixFilePermissions(docker, PosixFilePermissions.fromString("rwx------"));
        outpost(scratch, classes, "run", repo, "--command=true");

        // So may this one, where there is no Bubblewrap.
        outpost(scratch, classes, "run", repo, "--sandbox=bubblewrap", "--command=echo >new", "--auto-commit");
        Files.write(
                scratch.resolve("all.list"),
                classes.entrySet().stream()
                        .flatMap(line -> Stream.generate(line::getKey).limit(line.getValue()))
                        .toList());
        return java(
                scratch,
                List.of(
                        "-Xshare:dump",
                        "-XX:SharedClassListFile=all.list",
                        "-XX:SharedArchiveFile=" + archive,
                        "-cp",
                        jar.toString()));
    }

    /**
     * Runs a command of Outpost, and returns whether it succeeded. It adds the lines of its class list, each with how often it
     * comes, since the same method reference needs a line for each place where it stands.
     */
    private boolean outpost(Path scratch, Map<String, Long> classes, String... command)
            throws IOException, InterruptedException {
        Path list = scratch.resolve(command[0] + ".list");
        List<String> arguments =
                new ArrayList<>(List.of("-XX:DumpLoadedClassList=" + list.getFileName(), "-jar", jar.toString()));
        arguments.addAll(List.of(command));
        arguments.add("--branch-mode=integrate");
        boolean succeeded = java(scratch, arguments);
        if (Files.exists(list)) {
            // Later JVMs number the classes of a list, and the numbers of two lists would clash.
            Files.readAllLines(list).stream()
                    .collect(Collectors.groupingBy(
                            line -> line.replaceFirst(" id: \\d+$", ""), LinkedHashMap::new, Collectors.counting()))
                    .forEach((line, count) -> classes.merge(line, count, Math::max));
        }
        return succeeded;
    }

    private boolean java(Path scratch, List<String> arguments) throws IOException, InterruptedException {
        List<String> argv = new ArrayList<>(List.of(java.toString()));
        argv.addAll(options);
        argv.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(argv)
                .directory(scratch.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        Map<String, String> environment = builder.environment();
        environment.keySet().retainAll(Set.of("PATH", "LC_ALL"));
        environment.merge("PATH", scratch.toString(), (path, first) -> first + ":" + path);
        environment.put("HOME", scratch.toString());
        environment.put("TMPDIR", scratch.toString());
        environment.put("DOCKER_HOST", "unix://" + scratch.resolve("none"));

        int status = builder.start().waitFor();
        if (INTERRUPTED.contains(status)) {
            throw new InterruptedException("A signal ended " + arguments);
        }
        return status == 0;
    }

    private static Path demoRepository(Path scratch) throws IOException {
        try (Stream<Path> children = Files.list(scratch)) {
            return children.filter(child -> child.getFileName().toString().startsWith("outpost-demo-"))
                    .findFirst()
                    .orElseThrow();
        }
    }
}
