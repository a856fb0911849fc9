package dev.outpost.sandbox;

import dev.outpost.io.HostFailures;
import dev.outpost.io.Program;
import dev.outpost.io.Scripts;
import dev.outpost.io.Sizes;
import dev.outpost.provider.Command;
import dev.outpost.provider.Placement;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Guest;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Asks the sandbox why a command failed, where the command's own words would send the user the wrong way. */
public final class FailureCauses {
    private static final String SCRIPT = Scripts.load(FailureCauses.class, "failure-causes.sh");
    private static final Set<ErrorCode> OF_A_COMMAND = Set.of(
            ErrorCode.AGENT_FAILED,
            ErrorCode.SETUP_FAILED,
            ErrorCode.CHECK_FAILED,
            ErrorCode.SCORE_FAILED,
            ErrorCode.TOOL_MISSING);
    private static final Pattern KILLED = Pattern.compile("SIGKILL|\\b[Kk]illed\\b|\\b137\\b");
    private static final Pattern NOT_FOUND = Pattern.compile(
            "(?<![\\w.+-])([\\w.+-]{1,60})['’]?: (?:(?:command )?not found|No such file or directory)|has no ([\\w.+-]{1,60}) command");

    /** In kB. A program that meets a full disk often deletes what it had written, so its word counts for more room. */
    private static final long FULL = 1 << 10;

    private static final long NEARLY_FULL = 1 << 20;

    private final OutpostException failure;
    private final Placement placement;
    private final Map<String, String> facts = new HashMap<>();

    private FailureCauses(OutpostException failure, Placement placement) {
        this.failure = failure;
        this.placement = placement;
    }

    /** Returns the failure with its real cause, or as it is. */
    public static OutpostException explain(
            OutpostException failure, OwnedRun run, Guest guest, Map<String, String> environment) {
        if (!OF_A_COMMAND.contains(failure.code())) {
            return failure;
        }
        String missing = NOT_FOUND
                .matcher(failure.message())
                .results()
                .map(match -> Objects.requireNonNullElse(match.group(1), match.group(2)))
                .reduce("", (earlier, later) -> later);
        FailureCauses causes = new FailureCauses(failure, run.plan().placement());
        try {
            new Guest(new Fetching(run.host()).impatient(guest.lease()), guest.directory())
                    .script(Command.shell(SCRIPT, missing).with(environment))
                    .text()
                    .lines()
                    .map(line -> line.split(" ", 2))
                    .filter(fields -> fields.length == 2)
                    .forEach(fields -> causes.facts.put(fields[0], fields[1]));
        } catch (OutpostException | UncheckedIOException silent) {
            return failure;
        }
        return causes.memory()
                .or(causes::disk)
                .or(() -> causes.loginPath(missing))
                .or(() -> causes.hiddenTool(missing, run))
                .orElse(failure);
    }

    private Optional<OutpostException> memory() {
        if (placement == Placement.HOST
                || number("killed", 0) == 0
                || !KILLED.matcher(failure.message()).find()) {
            return Optional.empty();
        }
        // Without a limit, the kernel shows a word or a number beyond any machine.
        long limit = number("memory", Long.MAX_VALUE);
        boolean limited = limit < 1L << 50;
        return Optional.of(because(
                ErrorCode.OUT_OF_MEMORY,
                "The sandbox ran out of memory" + (limited ? " at its limit of " + Sizes.format(limit) : "") + ".",
                limited
                        ? "Give it more: ‹--memory SIZE›"
                        : "Give its engine or its machine more, or run fewer jobs at once."));
    }

    private Optional<OutpostException> disk() {
        long least = HostFailures.isFullDisk(failure.message()) ? NEARLY_FULL : FULL;
        boolean workspace = number("workspace", Long.MAX_VALUE) < least;
        if (!workspace && number("home", Long.MAX_VALUE) >= least) {
            return Optional.empty();
        }
        return Optional.of(
                placement == Placement.HOST || (workspace && placement == Placement.MOUNTED)
                        ? because(
                                ErrorCode.HOST_FAILED,
                                "No space is left on this machine's disk.",
                                HostFailures.FREE_SPACE)
                        : because(
                                ErrorCode.SANDBOX_DISK_FULL,
                                "No space is left on the sandbox's disk.",
                                "Give it a larger disk, or free some space where its engine keeps it."));
    }

    private Optional<OutpostException> loginPath(String command) {
        return Optional.ofNullable(facts.get("login")).map(path -> {
            String folder = path.substring(0, Math.max(1, path.lastIndexOf('/')));
            return because(
                    failure.code(),
                    command + " is in " + folder
                            + ", which only a login shell has on its PATH. Outpost's commands read no profile.",
                    (placement == Placement.HOST
                                    ? "Add that folder to your PATH."
                                    : "Add that folder to the image's PATH with an ENV line.")
                            + " Or run the command as: bash -lc 'COMMAND'");
        });
    }

    /** Only that provider has the host's tools, and not all of them. */
    private Optional<OutpostException> hiddenTool(String command, OwnedRun run) {
        return Optional.of(command)
                .filter(name -> !name.isEmpty()
                        && failure.code() != ErrorCode.TOOL_MISSING
                        && run.record().sandbox().provider().equals("bubblewrap"))
                .flatMap(name -> Program.find(run.host().environment(), name))
                .filter(file -> !file.startsWith("/usr") && !file.startsWith("/bin"))
                .map(file -> because(
                        failure.code(),
                        command + " is at " + file + ", which the sandbox does not see.",
                        "Show it: ‹--tool " + command + "›"));
    }

    private OutpostException because(ErrorCode code, String cause, String remedy) {
        return new OutpostException(code, cause + " " + failure.message(), remedy, failure.getCause());
    }

    private long number(String key, long otherwise) {
        String value = facts.getOrDefault(key, "");
        return value.matches("[0-9]{1,18}") ? Long.parseLong(value) : otherwise;
    }
}
