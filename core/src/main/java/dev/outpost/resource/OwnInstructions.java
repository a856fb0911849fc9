package dev.outpost.resource;

import dev.outpost.document.Source;
import dev.outpost.git.Git;
import dev.outpost.git.Names;
import dev.outpost.io.FileTrees;
import dev.outpost.provider.Command;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.sandbox.Resource;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Guest;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Gives a sandbox the instructions, skills and commands in the user's home. The agents' settings and logins lie beside them, and stay. */
public final class OwnInstructions implements Resource {
    private static final long LARGEST = 50 << 20;
    private static final List<String> PLACES = List.of(
            ".agents/skills",
            ".claude/CLAUDE.md",
            ".claude/rules",
            ".claude/skills",
            ".claude/commands",
            ".claude/agents",
            ".codex/AGENTS.md",
            ".codex/AGENTS.override.md",
            ".codex/skills",
            ".codex/prompts",
            ".gemini/GEMINI.md",
            ".gemini/skills",
            ".gemini/commands",
            ".copilot/copilot-instructions.md",
            ".copilot/skills",
            ".copilot/agents",
            ".config/opencode/AGENTS.md",
            ".config/opencode/skills",
            ".config/opencode/commands",
            ".config/opencode/agents",
            ".kimi-code/AGENTS.md",
            ".kimi-code/skills");

    /** Where a skill keeps its own keys, or what it has installed. */
    private static final Pattern PRIVATE = Pattern.compile(
            "(?i)\\..*|node_modules|venv|__pycache__|id_\\w+|.*\\.(env|pem|key|p12|pfx|jks)|.*(credential|secret|token|auth)s?\\w*\\.(json|ya?ml|toml|txt)");

    private final Map<String, Path> files = new TreeMap<>();

    public OwnInstructions(Host host) {
        Path home = Source.home(host.environment());
        PLACES.forEach(place -> add(place, home.resolve(place), 0));
        if (files.values().stream().mapToLong(file -> file.toFile().length()).sum() > LARGEST) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "Your instructions and skills are larger than " + (LARGEST >> 20) + " MB.",
                    "Supply those that the agent needs: ‹--file HOST:GUEST›");
        }
    }

    /** People link a place, or one skill, to their dotfiles. A link inside a skill could lead anywhere. */
    private void add(String name, Path path, int depth) {
        if ((depth > 1 && Files.isSymbolicLink(path))
                || (depth > 0
                        && PRIVATE.matcher(String.valueOf(path.getFileName())).matches())) {
            return;
        }
        if (Files.isDirectory(path)) {
            FileTrees.list(path).forEach(inner -> add(name + "/" + inner.getFileName(), inner, depth + 1));
        } else if (Files.isRegularFile(path)) {
            files.put(name, path);
        }
    }

    @Override
    public void start(OwnedRun run, Guest guest) {
        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        try (TarArchiveOutputStream out = new TarArchiveOutputStream(archive, "UTF-8")) {
            out.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
            for (Map.Entry<String, Path> file : files.entrySet()) {
                byte[] content = Files.readAllBytes(file.getValue());
                TarArchiveEntry entry = new TarArchiveEntry(file.getKey());
                entry.setSize(content.length);
                entry.setMode(Files.isExecutable(file.getValue()) ? 0700 : 0600);
                out.putArchiveEntry(entry);
                out.write(content);
                out.closeArchiveEntry();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String upload = guest.lease().directory() + "/instructions.tar";
        guest.lease().upload(new ByteArrayInputStream(archive.toByteArray()), upload);
        guest.require(
                Command.shell(
                        "tar -xof \"$1\" -C \"$2\" && rm \"$1\"",
                        upload,
                        guest.lease().home()),
                ErrorCode.SETUP_FAILED,
                "The sandbox could not unpack your instructions: ",
                "Check that its disk has room.");
        run.events()
                .notice(
                        files.isEmpty()
                                ? "Your home has no instructions or skills for an agent."
                                : "The agent gets your own instructions and skills: "
                                        + Names.few(files.keySet().stream()
                                                .map(name -> Git.record("~/" + name))
                                                .toList())
                                        + ".");
    }
}
