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
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The class-data archive that the tests' many child JVMs share. It is made when the first of them starts. */
final class ClassArchive {
    private static final Path DIRECTORY = makeDirectory();

    private static final List<String> ENTRIES = Stream.of(
                    System.getProperty("java.class.path").split(File.pathSeparator))
            .map(ClassArchive::packed)
            .toList();

    /** An archive can cover only jars, and only those at the start of the path. */
    static final String CLASS_PATH =
            Stream.concat(entries(true), entries(false)).collect(Collectors.joining(File.pathSeparator));

    static final String OPTION = "-XX:SharedArchiveFile=" + make();

    private ClassArchive() {}

    private static Path makeDirectory() {
        try {
            Path directory = Files.createTempDirectory("outpost-classes");
            var unused = Threads.atExit(() -> FileTrees.delete(directory));
            return directory;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Puts a module that Maven has not packaged yet into a jar, whose path still names the module. */
    private static String packed(String entry) {
        Path classes = Path.of(entry);
        if (!classes.endsWith("target/classes") || !Files.isDirectory(classes)) {
            return entry;
        }
        String jar = FileTrees.createPrivate(Path.of(DIRECTORY + entry))
                .resolve("classes.jar")
                .toString();
        ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
        if (tool.run(System.out, System.err, "--create", "--no-compress", "--file", jar, "-C", entry, ".") != 0) {
            throw new AssertionError("Could not pack " + entry);
        }
        return jar;
    }

    private static Stream<String> entries(boolean jars) {
        return ENTRIES.stream().filter(entry -> entry.endsWith(".jar") == jars);
    }

    private static Path make() {
        java(
                DIRECTORY,
                "-XX:DumpLoadedClassList=list",
                "-cp",
                CLASS_PATH,
                Cli.MAIN,
                "demo",
                "--sandbox=local",
                "--json");
        String jars = entries(true).collect(Collectors.joining(File.pathSeparator));
        java(DIRECTORY, "-Xshare:dump", "-XX:SharedClassListFile=list", "-XX:SharedArchiveFile=archive", "-cp", jars);
        return DIRECTORY.resolve("archive");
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
