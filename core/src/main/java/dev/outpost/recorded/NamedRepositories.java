package dev.outpost.recorded;

import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.document.OptionReference;
import dev.outpost.io.HostFailures;
import dev.outpost.io.Json;
import dev.outpost.job.Job;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.CallerAccess;
import dev.outpost.run.Runs;
import dev.outpost.settings.CallerJobs;
import dev.outpost.settings.Checkout;
import dev.outpost.store.RunStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** {@link CallerAccess} to the checkouts that the user has named. */
public final class NamedRepositories implements CallerAccess {
    private final Host host;
    private final Runs runs;
    private final List<Path> roots;
    private final JobDocument defaults;

    public NamedRepositories(Host host, Runs runs, List<Path> directories, Job defaults) {
        if (directories.isEmpty()) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT, "No repository is named.", "Name at least one: ‹--repo DIR›");
        }
        this.host = host;
        this.runs = runs;
        this.defaults = defaults.document()
                .without(option -> option == Option.REPO || option == Option.RESUME || option == Option.NAME);
        roots = directories.stream().map(NamedRepositories::root).distinct().toList();
    }

    private static Path root(Path directory) {
        return Checkout.around(directory)
                .map(Checkout::root)
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        directory.toAbsolutePath() + " is not in a Git repository.",
                        "Name one: ‹--repo DIR›"));
    }

    @Override
    public List<Path> repositories() {
        return roots;
    }

    @Override
    public Path repository(@Nullable String pathOrName) {
        List<Path> fitting = roots.stream()
                .filter(root -> pathOrName == null
                        || pathOrName.equals(root.toString())
                        || pathOrName.equals(String.valueOf(root.getFileName())))
                .toList();
        if (fitting.size() != 1) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    fitting.isEmpty()
                            ? "The user has not named the repository '" + pathOrName + "'."
                            : "Several repositories fit.",
                    "Give one of these as 'repo': "
                            + roots.stream().map(Path::toString).collect(Collectors.joining(", ")));
        }
        return fitting.get(0);
    }

    @Override
    public Optional<Result> find(String run) {
        for (Path root : roots) {
            try {
                Result found = runs.in(root).get(run);
                if (roots.contains(found.repository())) {
                    return Optional.of(found);
                }
            } catch (OutpostException e) {
                // The reason would tell the caller about the runs of other repositories.
                if (e.code() != ErrorCode.INVALID_INPUT) {
                    throw e;
                }
            }
        }
        return Optional.empty();
    }

    @Override
    public Job job(String document) {
        return HostFailures.guard(() -> {
            JsonNode keys =
                    Json.parseObject(document.replaceFirst("^\uFEFF", "")).orElseGet(Json::object);
            Optional<Result> resumed = keys.optional(Option.RESUME.key())
                    .map(text -> text.asString(""))
                    .map(run -> find(run).orElseThrow(() -> RunStore.noSuchRun(run)));
            Path root = resumed.map(Result::repository)
                    .orElseGet(() -> repository(keys.optional(Option.REPO.key())
                            .map(text -> text.asString(""))
                            .orElse(null)));
            // A resumed run has a job of its own.
            JobDocument users = resumed.map(run -> JobDocument.EMPTY.with(Option.RESUME, run.id()))
                    .orElse(defaults);
            JobDocument whole = new CallerJobs(host).resolve(document, root, users);
            return Job.builder().change(empty -> whole).build();
        });
    }

    @Override
    public String jobSchema() {
        ObjectNode schema = OptionReference.schema();
        Stream.of(Option.values())
                .filter(option -> !option.isForCallers() && option != Option.RESUME)
                .forEach(option -> schema.withObjectProperty("properties").remove(option.key()));
        return schema.toString();
    }
}
