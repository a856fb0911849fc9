package dev.outpost.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.git.Branch;
import dev.outpost.git.Repository;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Links;
import dev.outpost.provider.Placement;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes the Git directory that an agent gets instead of the user's: no hooks, no remotes, no other branches. */
final class PrivateGitDirectory {
    /** The settings that decide what Git sees as changed. */
    private static final List<String> CARRIED = List.of(
            "core.filemode",
            "core.symlinks",
            "core.ignorecase",
            "core.precomposeunicode",
            "core.autocrlf",
            "core.eol",
            "core.sparsecheckout",
            "core.sparsecheckoutcone",
            "index.sparse");

    /** Of those, the ones that describe the host's disk, which a remote sandbox does not share. */
    private static final Set<String> OF_THE_DISK =
            Set.of("core.filemode", "core.symlinks", "core.ignorecase", "core.precomposeunicode");

    private final Repository source;
    private final Plan plan;
    private final Part part;
    private final Path directory;

    PrivateGitDirectory(Repository source, Plan plan, Part part, Path directory) {
        this.source = source;
        this.plan = plan;
        this.part = part;
        this.directory = directory;
    }

    /**
     * Writes all but the objects.
     *
     * @param tags the ids of the tags to offer, by their refs
     * @param ignored patterns for files that Git must never pick up
     */
    void write(Map<String, String> tags, List<String> ignored) throws IOException {
        for (String folder : List.of("objects/pack", "objects/info", "refs/heads", "refs/tags", "info")) {
            Files.createDirectories(directory.resolve(folder));
        }
        Files.writeString(directory.resolve("config"), config());
        writeRefs(tags);
        copy(source.commonDirectory().resolve("shallow"), "shallow");
        copy(source.commonDirectory().resolve("info/attributes"), "info/attributes");
        copy(source.gitDirectory().resolve("info/sparse-checkout"), "info/sparse-checkout");
        Optional<Path> attributes = personalFile("core.attributesfile", "attributes");
        if (attributes.isPresent()) {
            copy(attributes.get(), "info/personal-attributes");
        }
        writeExcludes(ignored);
        if (plan.inPlace()) {
            copy(source.gitDirectory().resolve("index"), "index");
            for (Path file : FileTrees.list(source.gitDirectory())) {
                String name = String.valueOf(file.getFileName());
                if (name.startsWith("sharedindex.")) {
                    copy(file, name);
                }
            }
        }
    }

    /** Points at the user's objects instead of copying them. */
    void borrowObjects() throws IOException {
        Files.writeString(
                directory.resolve("objects/info/alternates"),
                source.commonDirectory().resolve("objects").toRealPath() + "\n");
    }

    private void writeRefs(Map<String, String> tags) throws IOException {
        Map<String, String> refs = new TreeMap<>(tags);
        if (part.branch().equals(Branch.DETACHED)) {
            Files.writeString(directory.resolve("HEAD"), part.start() + "\n");
        } else {
            Files.writeString(directory.resolve("HEAD"), "ref: refs/heads/" + part.branch() + "\n");
            refs.put("refs/heads/" + part.branch(), part.start());
            startedFrom().ifPresent(branch -> refs.putIfAbsent("refs/heads/" + branch, part.start()));
        }
        Files.write(
                directory.resolve("packed-refs"),
                refs.entrySet().stream()
                        .map(ref -> ref.getValue() + " " + ref.getKey())
                        .toList());
    }

    private Optional<String> startedFrom() {
        return switch (plan.mode()) {
            case CURRENT -> Optional.empty();
            case INTEGRATE ->
                Optional.ofNullable(plan.target()).filter(target -> plan.base().equals(part.start()));
            case NAMED ->
                source.branch().filter(branch -> source.resolve("HEAD").equals(Optional.of(part.start())));
        };
    }

    private String config() {
        Map<String, String> user = source.config();
        Map<String, String> settings = new LinkedHashMap<>();
        boolean sha256 = part.start().length() == 64;
        settings.put("core.repositoryformatversion", sha256 ? "1" : "0");
        if (sha256) {
            settings.put("extensions.objectformat", "sha256");
        }
        settings.put("core.bare", "false");
        for (String key : CARRIED) {
            boolean sameDisk = plan.inPlace() || (plan.placement() != Placement.REMOTE && key.endsWith("case"));
            if (user.containsKey(key) && (sameDisk || !OF_THE_DISK.contains(key))) {
                settings.put(key, user.get(key));
            }
        }
        settings.put("user.name", source.identity("name"));
        settings.put("user.email", source.identity("email"));
        // On the host the user's global settings are still read.
        settings.put("core.hookspath", ".git/hooks");
        settings.put("core.fsmonitor", "false");
        settings.put("core.attributesfile", ".git/info/personal-attributes");
        settings.put("commit.gpgsign", "false");
        settings.put("tag.gpgsign", "false");
        settings.put("gc.auto", "0");
        settings.put("maintenance.auto", "false");
        settings.put("submodule.active", ".");
        if (source.isPartial()) {
            settings.put("remote.promisor.promisor", "true");
        }
        if (user.containsKey("filter.lfs.clean") || user.containsKey("filter.lfs.process")) {
            settings.put("filter.lfs.process", "git-lfs filter-process");
            settings.put("filter.lfs.required", "true");
            // A file whose content the user never fetched stays a pointer.
            settings.put("lfs.skipdownloaderrors", "true");
        }
        if (plan.inPlace() && !Files.isDirectory(source.root().resolve(".git"))) {
            String own = Mounts.behindPointer(plan.numberOf(part));
            settings.replaceAll((key, value) -> key.startsWith("core.") ? value.replaceFirst("^\\.git", own) : value);
        }
        return settings.entrySet().stream()
                .map(setting -> line(setting.getKey(), setting.getValue()))
                .collect(Collectors.joining());
    }

    private static String line(String key, String value) {
        int dot = key.lastIndexOf('.');
        String section = key.substring(0, dot).replaceFirst("\\.(.*)", " \"$1\"");
        String quoted = value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
        return "[" + section + "]\n\t" + key.substring(dot + 1) + " = \"" + quoted + "\"\n";
    }

    private void writeExcludes(List<String> ignored) throws IOException {
        List<Path> files = new ArrayList<>();
        personalFile("core.excludesfile", "ignore").ifPresent(files::add);
        files.add(source.commonDirectory().resolve("info/exclude"));
        try (OutputStream out = Files.newOutputStream(directory.resolve("info/exclude"))) {
            for (Path file : files) {
                if (Files.isRegularFile(file)) {
                    Files.copy(file, out);
                    out.write('\n');
                }
            }
            out.write((String.join("\n", ignored) + "\n").getBytes(UTF_8));
        }
    }

    /** A file that the user's settings name, or that Git reads by default from their config directory. */
    private Optional<Path> personalFile(String key, String defaultName) {
        if (source.config().containsKey(key)) {
            Path file = source.root().resolve(source.git().text("config", "--type=path", key));
            // In the checkout, an agent could have made it a link to any file of the host.
            return Optional.of(file)
                    .filter(named ->
                            Links.resolve(named).links().stream().noneMatch(link -> link.startsWith(source.root())));
        }
        return Optional.ofNullable(source.environment().get("XDG_CONFIG_HOME"))
                .filter(home -> !home.isEmpty())
                .or(() -> Optional.ofNullable(source.environment().get("HOME")).map(home -> home + "/.config"))
                .map(home -> Path.of(home, "git", defaultName));
    }

    /** Keeps the file's time: Git trusts an index entry only if the file is older than the index. */
    private void copy(Path file, String name) throws IOException {
        if (Files.isRegularFile(file)) {
            FileTime time = Files.getLastModifiedTime(file);
            Files.setLastModifiedTime(Files.copy(file, directory.resolve(name)), time);
        }
    }
}
