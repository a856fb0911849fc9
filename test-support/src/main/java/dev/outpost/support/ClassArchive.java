package dev.outpost.support;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Program;
import dev.outpost.io.Threads;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The class-data archive that the tests' many child JVMs share. It is made when the first of them starts. */
final class ClassArchive {
    private static final List<String> ENTRIES =
            List.of(System.getProperty("java.class.path").split(File.pathSeparator));

    /** An archive can cover only jars, and only those at the start of the path. */
    static final String CLASS_PATH =
            Stream.concat(entries(true), entries(false)).collect(Collectors.joining(File.pathSeparator));

    static final String OPTION = "-XX:SharedArchiveFile=" + make();

    private ClassArchive() {}

    private static Stream<String> entries(boolean jars) {
        return ENTRIES.stream().filter(entry -> entry.endsWith(".jar") == jars);
    }

    private static Path make() {
        try {
            Path directory = Files.createTempDirectory("outpost-classes");
            var unused = Threads.atExit(() -> FileTrees.delete(directory));
            java(
                    directory,
                    "-XX:DumpLoadedClassList=list",
                    "-cp",
                    CLASS_PATH,
                    Cli.MAIN,
                    "demo",
                    "--sandbox=local",
                    "--json");
            String jars = entries(true).collect(Collectors.joining(File.pathSeparator));
            java(
                    directory,
                    "-Xshare:dump",
                    "-XX:SharedClassListFile=list",
                    "-XX:SharedArchiveFile=archive",
                    "-cp",
                    jars);
            return directory.resolve("archive");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void java(Path directory, String... arguments) {
        List<String> argv = new ArrayList<>(Cli.JAVA);
        argv.add("-Djava.io.tmpdir=" + directory);
        argv.addAll(List.of(arguments));
        Program.Exit exit =
                new Program(Lab.environment(directory), argv).in(directory).run();
        if (!exit.ok()) {
            throw new AssertionError(argv + " failed:\n" + exit.text() + "\n" + exit.error());
        }
    }
}
