package dev.outpost.store;

import dev.outpost.git.Repository;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.io.Lock;
import dev.outpost.io.Sha256;
import dev.outpost.job.BranchMode;
import dev.outpost.provider.Host;
import dev.outpost.provider.Locator;
import dev.outpost.provider.Placement;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Status;
import dev.outpost.state.Format1;
import dev.outpost.state.Identity;
import dev.outpost.state.RunRecord;
import dev.outpost.state.SandboxState;
import dev.outpost.state.Step;
import dev.outpost.workspace.Part;
import dev.outpost.workspace.Plan;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectWriter;

/** The state directory: one folder for each run, and the locks of each repository. */
public final class RunStore {
    private final Path home;
    private final File runs;

    public RunStore(Host host) {
        home = host.stateDirectory();
        runs = home.resolve("runs").toFile();
    }

    /** Made when first needed, which takes a new JVM about a tenth of a second. */
    private static final class Format {
        static final ObjectWriter WRITER =
                Json.MAPPER.writerFor(RunRecord.class).withDefaultPrettyPrinter();
    }

    /** Gets ready to save a record, so that a process can do that while it reads its arguments. */
    public static void prepare() {
        // Jackson studies each type when it first meets a value of it.
        Part part = new Part("", new Repository.Location("", "", ""), 0, "", "", null, null, null);
        json(RunRecord.begun(
                new Identity("", "", Identity.Role.LANDS, null, null, List.of("")),
                new Plan(newId(), Placement.HOST, BranchMode.Kind.NAMED, false, null, "", List.of(part)),
                SandboxState.planned("", Locator.of("sample", Map.of("", "")))));
    }

    public static String newId() {
        return UUID.randomUUID().toString().replace("-", "").substring(0, 10);
    }

    /** Whether the text has the form of a whole id. */
    public static boolean isId(String text) {
        return text.matches("[0-9a-f]{10}");
    }

    public Path directory(String id) {
        return home.resolve("runs").resolve(id);
    }

    /** Becomes the run's owner, unless a live process is. */
    public Optional<Lock> own(String id) {
        return Lock.tryAcquire(ownerFile(id));
    }

    static byte[] json(RunRecord record) {
        return Format.WRITER.writeValueAsBytes(record);
    }

    /** Only {@link OwnedRun} writes a record. Returns what was written. */
    byte[] save(RunRecord record) {
        // An empty file marks the few runs that are worth reading in the search for abandoned ones.
        Path mark = unfinishedMark(record.id());
        if (record.nextStep() != Step.NOTHING && !Files.exists(mark)) {
            FileTrees.write(mark, "");
        }
        byte[] json = json(record);
        FileTrees.replace(recordFile(record.id()), json);
        try (OutputStream copy = new FileOutputStream(copyFile(record.id()).toFile())) {
            copy.write(json);
        } catch (IOException e) {
            // The record itself is saved, and the next save writes the copy again.
        }
        if (record.nextStep() == Step.NOTHING) {
            FileTrees.delete(mark);
        }
        return json;
    }

    public void saveJob(String id, JsonNode job) {
        FileTrees.replace(directory(id).resolve("job.json"), Json.MAPPER.writeValueAsBytes(job));
    }

    public String readJob(String id) {
        return FileTrees.readIfPresent(directory(id).resolve("job.json"));
    }

    /** The record is deleted first, so that a run that is half deleted is no run. */
    public void delete(String id) {
        FileTrees.delete(recordFile(id));
        FileTrees.delete(directory(id));
    }

    /** In no order. Every command lists them, so this and {@link #isUnfinished} use the file calls that cost least. */
    public List<String> ids() {
        String[] names = runs.list();
        // Only the other call says why a folder cannot be listed.
        return names != null
                ? List.of(names)
                : FileTrees.list(home.resolve("runs")).stream()
                        .map(Path::toString)
                        .toList();
    }

    public List<String> unfinishedWithoutOwner() {
        return ids().stream().filter(id -> isUnfinished(id) && !isOwned(id)).toList();
    }

    public boolean isOwned(String id) {
        return Lock.isHeld(ownerFile(id));
    }

    /** The run that {@link RunLookup} finds, as {@link #observe} gives it. */
    public RunRecord find(String run) {
        return observe(new RunLookup(this, Path.of("")).id(run)).orElseThrow(() -> noSuchRun(run));
    }

    /** Marks the owner's work after the run's end, such as a notification, during which others may already act on the run. */
    public Lock holdEpilogue(String id) {
        return Lock.acquire(directory(id).resolve("epilogue"));
    }

    /** Whether the run's owner has done all that it will. */
    public boolean isSettled(String id) {
        return !isOwned(id) && !Lock.isHeld(directory(id).resolve("epilogue"));
    }

    /** For a run whose record cannot be read. The owner's file is made first and never written. */
    public Instant createdAt(String id) {
        return Instant.ofEpochMilli(ownerFile(id).toFile().lastModified());
    }

    Path indexFile() {
        return home.resolve("index");
    }

    public static OutpostException noSuchRun(String start) {
        return new OutpostException(
                ErrorCode.INVALID_INPUT, "There is no run '" + start + "'.", "List them with: ‹outpost runs›");
    }

    /** The record as it is stored, for its owner. If it is damaged, its copy takes its place. */
    public Optional<RunRecord> read(String id) {
        Optional<RunRecord> record = parse(id, recordFile(id));
        if (record.isPresent() || !Files.exists(recordFile(id))) {
            return record;
        }
        return Optional.of(parse(id, copyFile(id)).orElseThrow(() -> damaged(id)));
    }

    private static Optional<RunRecord> parse(String id, Path file) {
        try {
            JsonNode json = Json.MAPPER.readTree(FileTrees.readIfPresent(file));
            int format = json.path("format").asInt(0);
            if (format > RunRecord.FORMAT) {
                throw new OutpostException(
                        ErrorCode.UNSUPPORTED, "Run " + id + " was recorded by a later Outpost.", "Upgrade this one.");
            }
            if (!json.path("plan").isObject()
                    || (format == RunRecord.FORMAT && !json.path("outcome").isObject())) {
                return Optional.empty();
            }
            return Optional.of(
                    format == RunRecord.FORMAT
                            ? Json.MAPPER.treeToValue(json, RunRecord.class)
                            : Json.MAPPER.treeToValue(json, Format1.class).migrated());
        } catch (JacksonException e) {
            return Optional.empty();
        }
    }

    public boolean isDamaged(String id) {
        try {
            read(id);
            return false;
        } catch (OutpostException e) {
            return e.code() == ErrorCode.RECORD_DAMAGED;
        }
    }

    /** Whether the run had something left to do when its record was last saved. */
    public boolean isUnfinished(String id) {
        return new File(runs, id + "/unfinished").exists();
    }

    /** The record as others see it: a run that says it is running and has no owner is abandoned. */
    public Optional<RunRecord> observe(String id) {
        Optional<RunRecord> record = read(id);
        if (record.isEmpty() || record.get().status() != Status.RUNNING || isOwned(id)) {
            return record;
        }
        // Its owner may have finished between the two looks.
        return read(id).map(last -> last.status() == Status.RUNNING ? last.abandoned() : last);
    }

    /** The lock under which a repository's branches move. */
    public Lock awaitLanding(Repository repository) {
        return Lock.acquire(locks(repository).resolve("landing"));
    }

    /** The lock under which a name in this repository is looked up and taken. */
    public Lock awaitNames(Repository repository) {
        return Lock.acquire(locks(repository).resolve("names"));
    }

    /**
     * Reserves a branch or a checkout for one run.
     *
     * @param what how a message names it, which also tells one from another
     */
    public Lock claim(Repository repository, String what, String id) {
        Path file = locks(repository).resolve(Sha256.of(what).substring(0, 16));
        Path ownerFile = file.resolveSibling(file.getFileName() + ".owner");
        // A second lock makes the claim and its owner's name appear together.
        Lock turn = Lock.acquire(locks(repository).resolve("claims"));
        try (turn) {
            String owner = FileTrees.readIfPresent(ownerFile);
            if (!Lock.isHeld(file)
                    && !owner.isEmpty()
                    && isUnfinished(owner)
                    && observe(owner)
                            .filter(last ->
                                    last.needsRecovery() && last.nextStep().compareTo(Step.RELEASE) < 0)
                            .isPresent()) {
                throw new OutpostException(
                        ErrorCode.BUSY,
                        "Run " + owner + " was interrupted while it used " + what
                                + ", and its agent may still be at work.",
                        "Recover it first: ‹outpost recover " + owner + "›");
            }
            Lock claim = Lock.tryAcquire(file)
                    .orElseThrow(() -> new OutpostException(
                            ErrorCode.BUSY,
                            "Run " + owner + " is using " + what + ".",
                            "Wait for it, or run beside it: ‹--branch-mode integrate›"));
            try {
                FileTrees.write(ownerFile, id);
            } catch (RuntimeException e) {
                claim.close();
                throw e;
            }
            return claim;
        }
    }

    private Path unfinishedMark(String id) {
        return directory(id).resolve("unfinished");
    }

    Path logFile(String id) {
        return directory(id).resolve("events.jsonl");
    }

    private Path copyFile(String id) {
        return directory(id).resolve("record.copy");
    }

    public Path recordFile(String id) {
        return directory(id).resolve("record.json");
    }

    private Path ownerFile(String id) {
        return directory(id).resolve("owner");
    }

    private Path locks(Repository repository) {
        return home.resolve("repositories")
                .resolve(Sha256.of(repository.location().commonDirectory()).substring(0, 16));
    }

    public OutpostException damaged(String id) {
        return new OutpostException(
                ErrorCode.RECORD_DAMAGED,
                "The run record " + recordFile(id) + " is damaged.",
                "Stop the run and save its work: ‹outpost recover " + id + "›");
    }
}
