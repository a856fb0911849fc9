package dev.outpost.recorded;

import static java.util.Objects.requireNonNull;

import dev.outpost.catalog.Providers;
import dev.outpost.document.JobDocument;
import dev.outpost.document.JobJson;
import dev.outpost.document.Option;
import dev.outpost.document.Source;
import dev.outpost.git.Branch;
import dev.outpost.git.History;
import dev.outpost.git.Repository;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.job.BranchMode;
import dev.outpost.job.Job;
import dev.outpost.json.ResultJson;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Locator;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.Failure;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.result.Usage;
import dev.outpost.state.Check;
import dev.outpost.state.Identity;
import dev.outpost.state.RunRecord;
import dev.outpost.state.SandboxState;
import dev.outpost.state.Work;
import dev.outpost.store.ExposedCheckouts;
import dev.outpost.store.RunStore;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Plan;
import dev.outpost.workspace.Snapshot;
import dev.outpost.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A run of which no record can be read. What recovery needs is found again from its job, its workspace and its refs. */
final class DamagedRun {
    private final Host host;
    private final RunStore store;
    private final String id;
    private final Path workspace;

    DamagedRun(Host host, String id) {
        this.host = host;
        this.id = id;
        store = new RunStore(host);
        workspace = Workspace.directory(host, id);
    }

    /** As much as can be told without reaching any sandbox. */
    Result result() {
        boolean owned = store.isOwned(id);
        Failure error = store.damaged(id);
        ObjectNode run = Json.object()
                .put("id", id)
                .put("status", ResultJson.name(owned ? Status.RUNNING : Status.ABANDONED))
                .put("repository", storedJob().path("repo").asString("unknown"))
                .put("provider", storedJob().path("sandbox").asString("unknown"))
                .put("title", "(its record is damaged)")
                .put("text", "")
                .put("startCommit", "")
                .put("startedAt", startedAt().toString())
                .set(
                        "error",
                        ResultJson.error(error).put("remedy", error.advice().text()));
        run.putArray("commits");
        run.putArray("notes");
        run.set("usage", ResultJson.usage(Usage.NONE));
        run.putObject("diff").put("files", 0).put("insertions", 0).put("deletions", 0);
        return new ResultJson(owned ? run : run.put("needsRecovery", true));
    }

    Instant startedAt() {
        return store.createdAt(id);
    }

    /**
     * Stops the agent, and returns a record from which an ordinary recovery goes on. Its rules count as unknown.
     *
     * @param others the repositories of the other runs
     */
    RunRecord rebuilt(Stream<Path> others) {
        Optional<Job> job = job();
        SandboxProvider provider = provider(job);
        Locator locator = provider.locate(host, SandboxState.nameFor(id));
        boolean unfinished = store.isUnfinished(id);
        if (unfinished) {
            provider.find(host, locator).ifPresent(lease -> {
                lease.killAll();
                lease.detach();
            });
        }
        Repository repository = repository(others);
        Plan plan = plan(repository, provider, unfinished);
        RunRecord record = RunRecord.begun(
                        new Identity(startedAt().toString(), "", Identity.Role.LANDS, null, null, null),
                        plan,
                        SandboxState.planned(provider.name(), locator))
                .with(new Check(Check.Demand.UNKNOWN, null, null, null, null))
                .noted("Its record was damaged, and was made again from its workspace and its refs.");
        Optional<String> check = job.flatMap(known -> known.task().verify());
        if (check.isPresent()) {
            record = record.with(record.check().required(check.get()));
        }
        if (job.isPresent()) {
            record = record.with(record.identity().jobStored(List.of()));
        }
        record = record.collected(savedWork(repository, plan));
        return unfinished ? record.requested(record.sandbox()).acquired().workExpected() : record;
    }

    /** Removes the run with its sandbox and its workspace. Its refs stay. */
    void delete() {
        if (store.isUnfinished(id)) {
            SandboxProvider provider = provider(job());
            provider.remove(host, provider.locate(host, SandboxState.nameFor(id)));
        }
        FileTrees.delete(workspace);
        store.delete(id);
    }

    private JsonNode storedJob() {
        return Json.parseObject(store.readJob(id)).orElseGet(Json::object);
    }

    private Optional<Job> job() {
        try {
            JobDocument job = JobJson.read(
                            store.readJob(id),
                            new Source(
                                    Source.Kind.STORED_JOB,
                                    "The job of run " + id,
                                    workspace,
                                    Source.home(host.environment())))
                    .without(option -> option == Option.ENV || option == Option.ENV_FILE);
            return Optional.of(Job.builder().change(empty -> job).build());
        } catch (OutpostException missing) {
            return Optional.empty();
        }
    }

    /** The job's, else the one that the rest of the record names, else the first that has a sandbox of the run's name. */
    private SandboxProvider provider(Optional<Job> job) {
        return job.map(known -> known.options().sandboxProvider())
                .or(() -> Pattern.compile("\"provider\" ?: ?\"([\\w-]+)\"")
                        .matcher(FileTrees.readIfPresent(store.recordFile(id)))
                        .results()
                        .findFirst()
                        .map(name -> Providers.recorded(name.group(1))))
                .or(() -> Providers.installed().keySet().stream()
                        .flatMap(this::holder)
                        .findFirst())
                .orElseGet(() -> Providers.recorded(
                        store.isUnfinished(id) && Files.isDirectory(workspace) ? Providers.DEFAULT : "local"));
    }

    private Stream<SandboxProvider> holder(String name) {
        try {
            SandboxProvider provider = Providers.recorded(name);
            Optional<Lease> lease = provider.find(host, provider.locate(host, SandboxState.nameFor(id)));
            lease.ifPresent(Lease::detach);
            return lease.stream().map(found -> provider);
        } catch (OutpostException unavailable) {
            return Stream.empty();
        }
    }

    /** The agent could have written the workspace's hint, so a repository counts only if it has the run's ref. */
    private Repository repository(Stream<Path> others) {
        Stream<Path> hints = Stream.of(
                        Stream.of(storedJob().path("repo").asString("")),
                        Stream.of("tree/.git", "git-0")
                                .map(folder -> workspace.resolve(folder + "/objects/info/alternates"))
                                .filter(file -> file.toFile().length() < 1 << 12)
                                .map(file ->
                                        FileTrees.readIfPresent(file).strip().replaceFirst("/\\.git/objects$", "")))
                .flatMap(some -> some)
                .filter(path -> path.startsWith("/") && path.indexOf(0) < 0)
                .map(Path::of);
        return Stream.of(hints, Stream.of(Path.of("").toAbsolutePath()), others)
                .flatMap(some -> some)
                .distinct()
                .flatMap(this::open)
                .filter(repository -> repository.resolve(Plan.ref(id, "start")).isPresent())
                .findFirst()
                .orElseThrow(
                        () -> new OutpostException(
                                ErrorCode.RECORD_DAMAGED,
                                "Nothing of run " + id
                                        + " is running now. Its record is damaged, and no known repository has its refs.",
                                "If it had work that did not land, run this command in its repository.\nOtherwise delete it: ‹outpost prune --include-unlanded›"));
    }

    private Stream<Repository> open(Path directory) {
        try {
            return Stream.of(ExposedCheckouts.open(host, directory));
        } catch (OutpostException noRepository) {
            return Stream.empty();
        }
    }

    /** Whatever the mode was, the work is kept for the branch that is checked out, and lands only on request. */
    private Plan plan(Repository repository, SandboxProvider provider, boolean unfinished) {
        String start = repository.resolve(Plan.ref(id, "start")).orElseThrow();
        boolean onHost = provider.capabilities().placement() == Placement.HOST;
        boolean hasTree = Files.isDirectory(workspace.resolve("tree/.git"));
        boolean inPlace = unfinished && (Files.isDirectory(workspace.resolve("git-0")) || (onHost && !hasTree));
        Placement placement = onHost ? Placement.HOST : hasTree || inPlace ? Placement.MOUNTED : Placement.REMOTE;
        String target = repository.branch().orElse(inPlace ? Branch.DETACHED : null);
        return new Plan(
                id,
                placement,
                inPlace ? BranchMode.Kind.CURRENT : BranchMode.Kind.INTEGRATE,
                false,
                target,
                start,
                List.of(Part.of(
                        "", repository, inPlace ? requireNonNull(target) : Plan.jobBranch(id, repository), start)));
    }

    /** What had been collected before. A commit that Outpost made of the files has the agent's last one as its first parent. */
    private static Work savedWork(Repository repository, Plan plan) {
        String work = repository.resolve(plan.ref("work")).orElse(plan.base());
        boolean files = repository
                .git()
                .text("log", "-1", "--no-show-signature", "--format=%ae %s", work, "--")
                .equals("outpost@localhost Uncommitted work");
        String tip = files ? repository.resolve(work + "^").orElse(work) : work;
        return new Work(
                Map.of("", new Snapshot(tip, tip, work, null, false, List.of(), List.of(), List.of())),
                null,
                History.commits(repository, plan.base(), tip).stream()
                        .map(commit -> new History.Entry(commit.oid(), "(not stored)"))
                        .toList(),
                History.size(repository, plan.base(), tip),
                false);
    }
}
