package dev.outpost.document;

import static java.util.Objects.requireNonNull;

import dev.outpost.io.Links;
import dev.outpost.io.Variables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Works out a job's variables from its options {@code env} and {@code env-file}. The former wins. */
public final class JobVariables {
    /** An env file that has been read. A document names it by its path. */
    private record Loaded(String path, Map<String, String> values) {
        @Override
        public String toString() {
            return path;
        }
    }

    private JobVariables() {}

    /** The variables whose values are known, in the order in which they were given. */
    public static List<Variable> of(JobDocument job) {
        Map<String, Variable> variables = new LinkedHashMap<>();
        inFiles(job).forEach((name, value) -> variables.put(name, new Variable(name, value, false)));
        named(job)
                .filter(variable -> variable.value() != null)
                .forEach(variable -> variables.put(variable.name(), variable));
        return List.copyOf(variables.values());
    }

    public static Map<String, String> values(JobDocument job) {
        Map<String, String> values = new LinkedHashMap<>();
        of(job).forEach(variable -> values.put(variable.name(), requireNonNull(variable.value())));
        return Collections.unmodifiableMap(values);
    }

    /** The items of {@code env}. */
    public static Stream<Variable> named(JobDocument job) {
        return job.values(Option.ENV).stream().map(item -> (Variable) item.content());
    }

    static Map<String, String> inFiles(JobDocument job) {
        Map<String, String> values = new LinkedHashMap<>();
        for (Value file : job.values(Option.ENV_FILE)) {
            if (file.content() instanceof Loaded loaded) {
                values.putAll(loaded.values());
            }
        }
        return values;
    }

    /** Reads the env files that have not been read. A pipe cannot be read again, so its variables take its place. */
    public static JobDocument withFilesRead(JobDocument job) {
        List<Value> files = new ArrayList<>();
        List<Value> variables = new ArrayList<>();
        for (Value file : job.values(Option.ENV_FILE)) {
            Loaded loaded = file.content() instanceof Loaded known
                    ? known
                    : file.source().blame(Option.ENV_FILE.key(), () -> read(file.text()));
            variables.removeIf(earlier -> loaded.values().containsKey(((Variable) earlier.content()).name()));
            if (file.content() instanceof Loaded || canBeReadAgain(Path.of(loaded.path()))) {
                files.add(file.with(loaded));
            } else {
                loaded.values().forEach((name, value) -> variables.add(file.with(new Variable(name, value, false))));
            }
        }
        variables.addAll(job.values(Option.ENV));
        return job.withItems(Option.ENV_FILE, files).withItems(Option.ENV, variables);
    }

    private static Loaded read(String path) {
        Map<String, String> values = EnvFile.read(Links.refuseInCheckout(Path.of(path)));
        values.forEach(Variables::check);
        return new Loaded(path, values);
    }

    private static boolean canBeReadAgain(Path file) {
        return Files.isRegularFile(file) && !file.toString().matches("/proc/.*|/dev/(stdin|fd/.*)");
    }

    /** Gives each variable that is passed on the host's value. */
    public static JobDocument withHostValues(JobDocument job, Map<String, String> environment) {
        return job.withItems(
                Option.ENV,
                job.values(Option.ENV).stream()
                        .map(item -> {
                            Variable variable = (Variable) item.content();
                            return variable.value() != null
                                    ? item
                                    : item.with(item.source()
                                            .blame(Option.ENV.key(), () -> fromHost(variable.name(), environment)));
                        })
                        .toList());
    }

    private static Variable fromHost(String name, Map<String, String> environment) {
        String value = environment.get(name);
        if (value == null) {
            throw Limits.invalid(
                    "The variable " + name + " is not set.",
                    "Export it, or give its value: ‹--env " + name + "=VALUE›");
        }
        Variables.check(name, value);
        return new Variable(name, value, true);
    }
}
