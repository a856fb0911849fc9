package dev.outpost.dist.released;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.support.Lab;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles as a user of the modules would, to whom only the exported packages are visible. */
public final class Sources {
    /** The examples that release 0.1.0 shipped, unchanged. */
    public static final Path EXAMPLES = Lab.root().resolve("compatibility/0.1.0/examples");

    private static final String NOT_A_LIBRARY = ".*([/-](dist|cli|test-support))(/target/.*|-[^/]*\\.jar)";

    private Sources() {}

    /** Compiles the Java files in these folders, and returns the errors. */
    public static List<Diagnostic<? extends JavaFileObject>> compile(Path classes, Path... folders) throws IOException {
        List<Path> sources = new ArrayList<>();
        for (Path folder : folders) {
            try (Stream<Path> files = Files.walk(folder)) {
                files.filter(file -> file.toString().endsWith(".java")).forEach(sources::add);
            }
        }
        Map<Boolean, String> paths = Stream.of(
                        System.getProperty("java.class.path").split(File.pathSeparator))
                .collect(Collectors.partitioningBy(
                        entry -> entry.matches(NOT_A_LIBRARY), Collectors.joining(File.pathSeparator)));
        List<String> options = List.of(
                "-proc:none",
                "-d",
                classes.toString(),
                "--class-path",
                paths.get(true),
                "--module-path",
                paths.get(false),
                "--add-modules",
                "ALL-MODULE-PATH");

        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(found, null, UTF_8)) {
            compiler.getTask(null, files, found, options, null, files.getJavaFileObjectsFromPaths(sources))
                    .call();
        }
        return found.getDiagnostics().stream()
                .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
                .toList();
    }
}
