package dev.outpost.workspace;

import static java.util.Objects.requireNonNull;

import dev.outpost.git.Quarantine;
import dev.outpost.git.Repository;
import dev.outpost.io.FileTrees;
import dev.outpost.io.HostFailures;
import dev.outpost.io.Lines;
import dev.outpost.io.Program;
import dev.outpost.provider.Command;
import dev.outpost.provider.Host;
import dev.outpost.provider.Placement;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The way out: Git in the sandbox packs what is new, and the host checks it and stores it under the run's ref. */
public final class Collector {
    private static final int HEADER_LIMIT = 16 << 20;

    private final Host host;
    private final Plan plan;
    private final Map<String, String> variables;

    public Collector(Host host, Plan plan) {
        this(host, plan, Map.of());
    }

    private Collector(Host host, Plan plan, Map<String, String> variables) {
        this.variables = variables;
        this.host = host;
        this.plan = plan;
    }

    /** For when no agent is at work. It then makes the agent's unreadable files readable, so that they are saved too. */
    public Collector betweenTurns() {
        return plan.inPlace() ? this : new Collector(host, plan, Map.of("OUTPOST_MAY_CHMOD", "1"));
    }

    /**
     * Brings the work back. A transfer that fails changes nothing on the host. The agent may be running.
     *
     * @param earlier what the last call returned, which is not sent again
     * @return what each part holds, by its path
     */
    public Map<String, Snapshot> collect(Guest guest, Map<String, Snapshot> earlier) {
        return collect(guest, earlier, () -> {});
    }

    /** The same, with an action for the moment when all has arrived and is yet to be checked, if there is one. */
    public Map<String, Snapshot> collect(Guest guest, Map<String, Snapshot> earlier, Runnable arrived) {
        Map<String, Snapshot> collected = fetch(guest, earlier, plan.id(), arrived);
        pin(collected);
        return collected;
    }

    /** The same for a process that does not own the run. No ref changes, so the objects are safe only while the reader works. */
    public void peek(Guest guest, Map<String, Snapshot> earlier, Consumer<Map<String, Snapshot>> reader) {
        String transfer = UUID.randomUUID().toString();
        try {
            reader.accept(fetch(guest, earlier, transfer, () -> {}));
        } finally {
            plan.parts().forEach(part -> Quarantine.release(part.open(host.environment()), transfer));
        }
    }

    /** Commits the uncommitted files of work that is already on the host, and returns the work as it then is. */
    public Map<String, Snapshot> commitRest(Map<String, Snapshot> collected, String message, CommitMarks marks) {
        Repository repository = plan.root().open(host.environment());
        Snapshot old = requireNonNull(collected.get(""));
        List<String> paths = plan.root().uncommitted(repository, old);
        String tip = Quarantine.make(
                repository,
                plan.id(),
                List.of(old.work()),
                writer -> marks.apply(
                        writer,
                        writer.commit(writer.overlay(old.head(), old.work(), paths), message, old.head()),
                        List.of(old.head())));
        return withTip(collected, tip, tip, null);
    }

    /** Marks the commits beyond the kept ones in work that is already on the host, and returns the work as it then is. */
    public Map<String, Snapshot> mark(Map<String, Snapshot> collected, CommitMarks marks, List<String> kept) {
        Snapshot old = requireNonNull(collected.get(""));
        String tip = Quarantine.make(
                plan.root().open(host.environment()),
                plan.id(),
                List.of(old.work(), old.tip()),
                writer -> marks.apply(writer, old.tip(), kept));
        return tip.equals(old.tip())
                ? collected
                : withTip(collected, old.head().equals(old.tip()) ? tip : old.head(), tip, old.index());
    }

    private Map<String, Snapshot> withTip(
            Map<String, Snapshot> collected, String head, String tip, @Nullable String index) {
        Repository repository = plan.root().open(host.environment());
        Snapshot old = requireNonNull(collected.get(""));
        String work = old.extra()
                        || !head.equals(tip)
                        || !repository.changedPaths(tip, old.work()).isEmpty()
                ? Quarantine.make(
                        repository,
                        plan.id(),
                        List.of(tip, old.work()),
                        writer -> writer.commit(old.work() + "^{tree}", "Uncommitted work", tip, old.work()))
                : tip;
        Map<String, Snapshot> changed = new HashMap<>(collected);
        changed.put("", new Snapshot(head, tip, work, index, old.extra(), old.nested(), old.ignored(), old.unsaved()));
        pin(changed);
        return changed;
    }

    private Map<String, Snapshot> fetch(Guest guest, Map<String, Snapshot> earlier, String transfer, Runnable arrived) {
        Map<String, Snapshot> collected = new HashMap<>(earlier);
        for (Part part : WorkspaceScripts.innermostFirst(plan)) {
            fetch(guest, part, collected, transfer, part.path().isEmpty() ? arrived : () -> {})
                    .ifPresent(snapshot -> collected.put(part.path(), snapshot));
        }
        return collected;
    }

    private void pin(Map<String, Snapshot> collected) {
        for (Part part : plan.parts()) {
            Snapshot snapshot = collected.get(part.path());
            if (snapshot != null) {
                part.open(host.environment()).updateRefs(List.of("update " + plan.ref("work") + " " + snapshot.work()));
            }
        }
    }

    /** Commits what the agent left uncommitted, but not the user's pending edits that it did not touch. */
    public void commitRest(Guest guest, String message) {
        List<String> arguments = new ArrayList<>(List.of(message));
        for (Part part : WorkspaceScripts.innermostFirst(plan)) {
            arguments.addAll(List.of("./" + part.path(), part.pending().orElse("HEAD")));
        }
        guest.require(
                WorkspaceScripts.command("commit-rest.sh", arguments).with(betweenTurns().variables),
                ErrorCode.AGENT_FAILED,
                "What the agent left could not be committed: ",
                "Take the files from the recovery ref.");
    }

    private Optional<Snapshot> fetch(
            Guest guest, Part part, Map<String, Snapshot> collected, String transfer, Runnable arrived) {
        Repository repository = part.open(host.environment());
        List<String> known = new ArrayList<>(List.of(part.start()));
        part.pending().ifPresent(known::add);
        Optional.ofNullable(collected.get(part.path())).ifPresent(earlier -> known.add(earlier.work()));
        Command script = WorkspaceScripts.snapshot(plan, part, plan.inRepository() ? List.of() : known, collected)
                .with(variables);
        // A hosted sandbox's command output is a log of text, which is no way to move much.
        String packFile = guest.lease().directory() + "/pack-" + transfer;
        if (plan.placement() == Placement.REMOTE) {
            script = script.with(Map.of("OUTPOST_SPOOL", packFile));
        }
        Path spool =
                FileTrees.createPrivate(new Workspace(host, plan).directory()).resolve("incoming-" + transfer);
        try {
            Program.Exit exit;
            try (OutputStream out = new FileOutputStream(spool.toFile())) {
                exit = guest.script(script, out);
            }
            if (!exit.ok()) {
                throw new OutpostException(
                        ErrorCode.TRANSFER_FAILED,
                        "Git could not pack the work in the sandbox: " + exit.error(),
                        HostFailures.remedy(exit.error(), "Fix what Git reports."));
            }
            try (InputStream in = new BufferedInputStream(new FileInputStream(spool.toFile()))) {
                List<String> header = header(in);
                if (header.equals(List.of("gone")) && !part.path().isEmpty()) {
                    return Optional.empty();
                }
                if (header.contains("spooled")) {
                    // The header has been read to the file's end, so the pack follows it there.
                    try (OutputStream out = new FileOutputStream(spool.toFile(), true)) {
                        guest.lease().download(packFile, out);
                    }
                    guest.script(Command.of("rm", "-f", packFile));
                }
                if (Snapshot.values(header, "lfs").isEmpty()) {
                    arrived.run();
                }
                return Optional.of(store(guest, repository, known, header, in, transfer));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            FileTrees.delete(spool);
        }
    }

    private Snapshot store(
            Guest guest,
            Repository repository,
            List<String> known,
            List<String> header,
            InputStream pack,
            String transfer) {
        Snapshot snapshot = Snapshot.parse(header);
        if (!plan.inRepository() && !known.contains(snapshot.work())) {
            try (Quarantine quarantine = new Quarantine(repository, transfer)) {
                quarantine.receive(pack, snapshot.work(), known);
                for (String file : Snapshot.values(header, "lfs")) {
                    String oid = file.substring(file.lastIndexOf('/') + 1);
                    if (oid.matches("[0-9a-f]{64}") && !Files.exists(repository.lfsObject(oid))) {
                        quarantine.receiveLfs(oid, out -> guest.lease().download(file, out));
                    }
                }
                quarantine.accept();
            }
        }
        // Only the work's history was checked, and only its ref keeps anything alive.
        if (!repository.isAncestor(snapshot.tip(), snapshot.work())
                || !repository.isAncestor(snapshot.head(), snapshot.work())) {
            throw Quarantine.damaged("its commits do not belong together.");
        }
        return snapshot;
    }

    /** The lines before the pack. */
    private static List<String> header(InputStream in) throws IOException {
        List<String> lines = new ArrayList<>();
        try (Lines splitter = new Lines(1 << 16, lines::add)) {
            for (int count = 0, b; (b = in.read()) >= 0; count++) {
                if (count > HEADER_LIMIT) {
                    throw Quarantine.damaged("its header does not end.");
                }
                splitter.write(b);
                if (b == '\n' && lines.get(lines.size() - 1).equals("pack")) {
                    break;
                }
            }
        }
        return lines;
    }
}
