package dev.outpost.project.compose;

import static java.util.Objects.requireNonNull;

import dev.outpost.io.FileTrees;
import dev.outpost.project.LeftOut;
import dev.outpost.project.Project;
import dev.outpost.project.ProjectFiles;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Copies a Compose file with all that Compose would read for it. Each copy is written anew, with the path of a copy wherever it named
 * a file, so Compose reads nothing else of the host however it understands YAML.
 */
final class ComposeSources {
    private static final int MOST_FILES = 100;
    private static final Set<Tag> TAGS = Set.of(
            Tag.STR,
            Tag.INT,
            Tag.FLOAT,
            Tag.BOOL,
            Tag.NULL,
            Tag.MAP,
            Tag.SEQ,
            Tag.TIMESTAMP,
            new Tag("!reset"),
            new Tag("!override"));
    private static final Pattern VARIABLE = Pattern.compile("\\$\\$|\\$\\{?([A-Za-z_]\\w*)");

    private final ProjectFiles files;
    private final LeftOut leftOut;
    private final Path empty;
    private final Set<Path> copied = new HashSet<>();
    private final Set<Node> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<Node> rewritten = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<String> variables = new TreeSet<>();

    ComposeSources(Project project, ProjectFiles files, LeftOut leftOut) {
        this.files = files;
        this.leftOut = leftOut;
        empty = project.scratch().resolve("empty");
        FileTrees.write(empty, "");
    }

    /** The variables that the files quote. */
    Set<String> variables() {
        return variables;
    }

    /** Returns the copy. The file's relative paths start at the base. */
    Path copy(Path file, Path base) {
        if (copied.add(file.normalize())) {
            if (copied.size() > MOST_FILES) {
                throw Project.invalid(
                        "The Compose files include more than " + MOST_FILES + " others.",
                        "Name only those with the services that the tests need.");
            }
            LoaderOptions reading = new LoaderOptions();
            reading.setMergeOnCompose(true);
            reading.setMaxAliasesForCollections(1000);
            Yaml yaml = new Yaml(reading);
            StringWriter text = new StringWriter();
            try {
                for (Node document : yaml.composeAll(new StringReader(files.text(file, "Compose file")))) {
                    check(document, file);
                    redirect(document, base);
                    text.write(text.getBuffer().isEmpty() ? "" : "---\n");
                    yaml.serialize(document, text);
                }
            } catch (YAMLException e) {
                throw Project.invalid(
                        file + " is not valid YAML: "
                                + String.valueOf(e.getMessage())
                                        .replace("in 'reader', ", "")
                                        .strip(),
                        "Mend it.");
            }
            FileTrees.write(files.copyOf(file), text.toString());
        }
        return files.copyOf(file);
    }

    /** A key could hide behind another tag. */
    private void check(Node node, Path file) {
        if (!seen.add(node)) {
            return;
        }
        if (!TAGS.contains(node.getTag())) {
            throw Project.invalid(
                    file + " has the tag " + node.getTag() + " in line "
                            + (node.getStartMark().getLine() + 1) + ".",
                    "Write that value without it.");
        }
        if (node instanceof ScalarNode scalar) {
            VARIABLE.matcher(scalar.getValue())
                    .results()
                    .map(found -> found.group(1))
                    .filter(Objects::nonNull)
                    .forEach(variables::add);
        } else if (node instanceof MappingNode map) {
            map.getValue()
                    .forEach(entry ->
                            List.of(entry.getKeyNode(), entry.getValueNode()).forEach(inner -> check(inner, file)));
        } else if (node instanceof SequenceNode list) {
            list.getValue().forEach(inner -> check(inner, file));
        }
    }

    private void redirect(Node document, Path base) {
        change(document, "include", includes -> each(includes, include -> included(include, base)));
        change(document, "services", services -> {
            if (services instanceof MappingNode map) {
                map.getValue().stream().map(NodeTuple::getValueNode).forEach(service -> redirectService(service, base));
            }
            return services;
        });
    }

    private void redirectService(Node service, Path base) {
        for (String key : List.of("env_file", "label_file")) {
            change(
                    service,
                    key,
                    value -> each(
                            value,
                            item -> item instanceof MappingNode
                                    ? change(item, "path", path -> values(path, base))
                                    : values(item, base)));
        }
        change(
                service,
                "extends",
                parent -> change(
                        parent,
                        "file",
                        name -> path(name, base, file -> copy(file, requireNonNull(file.getParent())))));
    }

    private Node included(Node include, Path base) {
        if (!(include instanceof MappingNode)) {
            return path(include, base, file -> copyProject(file, requireNonNull(file.getParent())));
        }
        List<Path> directories = new ArrayList<>();
        change(
                include,
                "project_directory",
                name -> path(name, base, directory -> {
                    directories.add(directory);
                    return files.require(directory, "folder");
                }));
        change(include, "env_file", names -> each(names, name -> values(name, base)));
        return change(
                include,
                "path",
                names -> each(
                        names,
                        name -> path(name, base, file -> {
                            directories.add(requireNonNull(file.getParent()));
                            return copyProject(file, directories.get(0));
                        })));
    }

    /** Compose also reads the {@code .env} in a project's directory. */
    Path copyProject(Path file, Path directory) {
        if (Files.isRegularFile(directory.resolve(".env"))) {
            values(directory.resolve(".env"));
        }
        return copy(file, directory);
    }

    private Node values(Node name, Path base) {
        return path(name, base, this::values);
    }

    /** Compose itself says that a file is missing, unless it is optional. */
    private Path values(Path file) {
        if (file.startsWith(files.root()) && Files.notExists(file, LinkOption.NOFOLLOW_LINKS)) {
            return files.copyOf(file);
        }
        return files.take(file).filter(Files::isRegularFile).orElseGet(() -> {
            boolean inside = file.startsWith(files.root());
            leftOut.add(
                    inside ? files.root().relativize(file).toString() : file.toString(),
                    inside && !Files.isSymbolicLink(file)
                            ? "Git ignores that. To give it to the services and the agent: --copy PATH"
                            : "That is a link, or lies outside the project. To pass its variables on: --env-file FILE");
            return empty;
        });
    }

    private Node path(Node name, Path base, UnaryOperator<Path> copying) {
        if (rewritten.contains(name)
                || name.getTag().equals(Tag.NULL)
                || name.getTag().getValue().equals("!reset")) {
            return name;
        }
        String text = name instanceof ScalarNode scalar ? scalar.getValue() : "";
        if (!text.matches("[^~$\\p{Cntrl}][^$\\p{Cntrl}]*") || text.matches("\\w+://.*|git@.*")) {
            throw Project.invalid(
                    "Line " + (name.getStartMark().getLine() + 1) + " of a Compose file names the file '" + text
                            + "', which Outpost cannot tell to be one of the project's.",
                    "Write it as a plain relative path, without variables.");
        }
        Node copy = new ScalarNode(
                Tag.STR,
                copying.apply(base.resolve(text).normalize()).toString().replace("$", "$$"),
                name.getStartMark(),
                null,
                DumperOptions.ScalarStyle.DOUBLE_QUOTED);
        rewritten.add(copy);
        return copy;
    }

    private static Node each(Node value, UnaryOperator<Node> change) {
        if (value instanceof SequenceNode list) {
            list.getValue().replaceAll(change);
            return list;
        }
        return change.apply(value);
    }

    private static Node change(Node parent, String key, UnaryOperator<Node> change) {
        if (parent instanceof MappingNode map) {
            map.setValue(map.getValue().stream()
                    .map(entry -> entry.getKeyNode() instanceof ScalarNode name
                                    && name.getValue().equalsIgnoreCase(key)
                            ? new NodeTuple(name, change.apply(entry.getValueNode()))
                            : entry)
                    .toList());
        }
        return parent;
    }
}
