package dev.outpost.provider.bubblewrap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.outpost.io.HostFailures;
import dev.outpost.io.Links;
import dev.outpost.io.Program;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds what a sandbox must see of the tools that are installed outside {@code /usr}, and nothing that lies beside them. */
final class Tools {
    /** Shown without being asked for, if the host has them. */
    private static final List<String> USUAL =
            List.of("git", "claude", "codex", "copilot", "gemini", "kimi", "opencode");

    private static final Pattern PACKAGE = Pattern.compile("(.*?/node_modules/(?:@[^/]+/)?[^/]+)/.*");
    private static final Pattern INTERPRETER = Pattern.compile("#! ?/usr/bin/env +(?:-S +)?([\\w.+-]+)");

    private final Host host;
    private final Map<String, Path> commands = new TreeMap<>();
    private final Set<Path> installations = new LinkedHashSet<>();

    Tools(Host host, List<String> named) {
        this.host = host;
        try {
            for (String tool : named) {
                if (tool.contains("/")) {
                    addPath(Path.of(
                            tool.startsWith("~") ? host.variable("HOME").orElse("") + tool.substring(1) : tool));
                } else if (!addCommand(tool)) {
                    throw invalid(
                            "The tool " + tool + " is not on your PATH.",
                            "Install it, or name its folder: ‹--tool DIR›");
                }
            }
            for (String command : USUAL) {
                addCommand(command);
            }
        } catch (IOException e) {
            throw HostFailures.from(e);
        }
    }

    /** The file that each command's name stands for. */
    Map<String, Path> commands() {
        return commands;
    }

    /** The files and folders to show, each at its own path. */
    Set<Path> installations() {
        return installations;
    }

    private void addPath(Path path) throws IOException {
        if (Files.notExists(Links.refuseInCheckout(path))) {
            throw invalid("The tool " + path + " does not exist.", "Check the path given to ‹--tool›.");
        }
        if (holdsOwnFiles(path.toRealPath())) {
            throw invalid(
                    "The folder " + path + " holds your home or Outpost's records.",
                    "Name only the tool's own folder: ‹--tool DIR›");
        }
        if (Files.isDirectory(path)) {
            installations.addAll(List.of(path.normalize(), path.toRealPath()));
        } else {
            addFile(path);
        }
    }

    private boolean addCommand(String name) throws IOException {
        Optional<Path> found = Program.find(host.environment(), name);
        if (found.isPresent() && !commands.containsKey(name)) {
            addFile(found.get());
        }
        return found.isPresent();
    }

    private void addFile(Path found) throws IOException {
        Path real = found.toRealPath();
        if (!HostFiles.isSystem(real)) {
            installations.add(installation(real));
        } else if (HostFiles.isSystem(found)) {
            return;
        }
        commands.put(String.valueOf(found.getFileName()), real);
        try (InputStream in = new FileInputStream(real.toFile())) {
            Matcher interpreter = INTERPRETER.matcher(new String(in.readNBytes(128), ISO_8859_1));
            if (interpreter.lookingAt()) {
                addCommand(interpreter.group(1));
            }
        }
    }

    /** An npm package, a folder with {@code bin} and {@code lib} that belongs to one tool, or else the program alone. */
    private Path installation(Path program) throws IOException {
        Matcher npm = PACKAGE.matcher(program.toString());
        if (npm.matches()) {
            return Path.of(npm.group(1));
        }
        Path folder = requireNonNull(program.getParent());
        Path top = folder.getParent();
        return top != null
                        && folder.endsWith("bin")
                        && Stream.of("lib", "libexec").anyMatch(name -> Files.isDirectory(top.resolve(name)))
                        && !top.endsWith(".local")
                        && Files.notExists(top.resolve(".git"))
                        && !holdsOwnFiles(top)
                ? top
                : program;
    }

    private boolean holdsOwnFiles(Path real) {
        return HostFiles.own(host).anyMatch(own -> own.startsWith(real));
    }

    private static OutpostException invalid(String message, String remedy) {
        return new OutpostException(ErrorCode.INVALID_INPUT, message, remedy);
    }
}
