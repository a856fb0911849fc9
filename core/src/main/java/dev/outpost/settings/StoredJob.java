package dev.outpost.settings;

import dev.outpost.catalog.Agents;
import dev.outpost.document.DocumentReader;
import dev.outpost.document.JobDocument;
import dev.outpost.document.JobJson;
import dev.outpost.document.JobVariables;
import dev.outpost.document.Option;
import dev.outpost.document.Source;
import dev.outpost.document.Variable;
import dev.outpost.job.BranchMode;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.state.Check;
import dev.outpost.state.RunRecord;
import dev.outpost.state.SandboxState;
import dev.outpost.state.SecretState;
import dev.outpost.store.OwnedRun;
import dev.outpost.store.RunStore;
import dev.outpost.store.Secrets;
import dev.outpost.workspace.Plan;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The job that is kept beside a run's record, from which a later command continues that run. */
public final class StoredJob {
    private static final Set<Option> OF_THE_WORK = Set.of(
            Option.PROTECT,
            Option.MAX_DIFF,
            Option.AUTHOR,
            Option.RUN_TRAILER,
            Option.PUSH,
            Option.PR,
            Option.PR_BASE,
            Option.FORGE);

    private final Host host;
    private final RunRecord record;
    private final Source source;

    public StoredJob(Host host, RunRecord record) {
        this.host = host;
        this.record = record;
        source = new Source(
                Source.Kind.STORED_JOB, "The job of run " + record.id(), repository(), Source.home(host.environment()));
    }

    /** Saves all that holds no secret and can be made again. The record says what is missing. */
    public static void save(OwnedRun run, JobDocument job) {
        Secrets secrets = run.secrets();
        Map<Option, String> obstacles = JobJson.obstacles(job, secrets::holdsSecret);
        // These four are meant for one run. The default branch mode depends on the provider, which may change.
        JobDocument kept = job.without(option -> option == Option.RESUME
                        || option == Option.NAME
                        || option == Option.CONTINUE_CONVERSATION
                        || option == Option.NO_VERIFY)
                .with(Option.REPO, run.plan().root().location().root());
        if (run.plan().mode() == BranchMode.Kind.INTEGRATE) {
            kept = kept.with(Option.BRANCH_MODE, "integrate");
        }
        if (obstacles.remove(Option.BRIEF) != null) {
            kept = kept.with(Option.BRIEF, secrets.mask(job.text(Option.BRIEF).orElseThrow()));
        }
        run.store()
                .saveJob(
                        run.id(),
                        JobJson.write(
                                kept.without(option -> option != Option.SANDBOX && obstacles.containsKey(option))));
        run.remember(record -> record.with(record.identity()
                .jobStored(obstacles.keySet().stream().map(Option::key).toList())));
    }

    public Path repository() {
        return Path.of(record.plan().root().location().root());
    }

    /** False for a run of format 1. */
    public boolean isKnown() {
        return record.identity().unstored() != null;
    }

    /** Says what a run of format 1 does not tell, or one whose record was made again. */
    public String unknownRules() {
        if (isKnown()) {
            return "The job of run " + record.id()
                    + " has no check, but one that held a secret would not have been stored.";
        }
        boolean checkIsKnown =
                record.check().demand() == Check.Demand.NONE || record.check().script() != null;
        return "Run " + record.id() + " was recorded without its job, so its " + (checkIsKnown ? "" : "check, ")
                + "allowed hosts, setup steps, variables, files and limits are unknown.";
    }

    /** The job, without the variables and env files that can no longer be had. */
    public JobDocument read() {
        JobDocument job = asStored();
        job = job.withItems(
                Option.ENV_FILE,
                job.values(Option.ENV_FILE).stream()
                        .filter(file -> Files.isReadable(Path.of(file.text())))
                        .toList());
        // The host may have another value under the name of one that the user set. The agent must not get that.
        return job.withItems(
                Option.ENV,
                job.values(Option.ENV).stream()
                        .filter(item -> ((Variable) item.content()).value() != null
                                || variables()
                                        .anyMatch(secret -> secret.name().equals(item.text()) && isOnHost(secret)))
                        .toList());
    }

    /** What the job says of its work once the agent has ended: its guards, its commits' marks and its delivery. */
    public static JobDocument forTheWork(OwnedRun run) {
        StoredJob job = new StoredJob(run.host(), run.record());
        return !job.isKnown() || run.store().readJob(run.id()).isEmpty()
                ? JobDocument.EMPTY
                : job.asStored().withoutTables().without(option -> !OF_THE_WORK.contains(option));
    }

    private JobDocument asStored() {
        if (!isKnown()) {
            return inferred();
        }
        String json = new RunStore(host).readJob(record.id());
        if (json.isEmpty()) {
            throw new OutpostException(
                    ErrorCode.HOST_FAILED,
                    "The job of run " + record.id() + " is missing.",
                    "Take its work as it is: ‹outpost land --no-verify " + record.id() + "›");
        }
        return JobJson.read(json, source);
    }

    private Stream<SecretState.Secret> variables() {
        return record.secrets().given().stream().filter(secret -> secret.origin() != SecretState.Origin.OTHER);
    }

    private boolean isOnHost(SecretState.Secret variable) {
        String value = host.environment().get(variable.name());
        return value != null && (variable.origin() == SecretState.Origin.PASSED_ON || variable.hasValue(value));
    }

    /** What the record of a run of format 1 shows of its job. */
    private JobDocument inferred() {
        SandboxState sandbox = record.sandbox();
        Plan plan = record.plan();
        Map<String, Object> keys = new HashMap<>(Map.of("sandbox", sandbox.provider()));
        Optional.ofNullable(record.task().agent())
                .filter(Agents.NAMES::contains)
                .ifPresent(agent -> keys.put("agent", agent));
        Optional.ofNullable(record.check().script()).ifPresent(script -> keys.put("verify", script));
        if (plan.mode() != BranchMode.Kind.CURRENT) {
            keys.putAll(
                    plan.mode() == BranchMode.Kind.NAMED
                            ? Map.of("branch", plan.root().branch())
                            : Map.of("branch-mode", "integrate"));
        }
        if (sandbox.network() != SandboxState.Network.OWN) {
            keys.put("egress", sandbox.network() == SandboxState.Network.GATEWAY ? "model-only" : "deny-all");
        }
        Map<String, Object> table = new HashMap<>();
        sandbox.details().forEach((key, value) -> {
            if (sandbox.provider().matches("docker|podman") && key.matches("image|user|isolated|networks")) {
                table.put(
                        key,
                        key.equals("isolated")
                                ? Boolean.valueOf(value)
                                : key.equals("networks") ? List.of(value.split(" ")) : value);
            }
        });
        return DocumentReader.read(keys, source).withTable(sandbox.provider(), table, source);
    }

    /**
     * The job that continues this one. It has a brief only if one was given. Settings count where this job says nothing: for
     * another agent or provider, and for a run of format 1.
     */
    JobDocument under(
            List<JobDocument> overrides,
            Supplier<List<JobDocument>> settings,
            BiFunction<List<JobDocument>, List<JobDocument>, JobDocument> merge) {
        List<JobDocument> given =
                overrides.stream().map(JobVariables::withFilesRead).toList();
        JobDocument stored = read().without(option -> option == Option.BRIEF || option == Option.SLASH_COMMAND);
        boolean otherAgent = differs(given, stored, Option.AGENT);
        List<JobDocument> below = new ArrayList<>();
        if (!isKnown()) {
            // A weaker check in the settings would let the work land around the one that it failed.
            settings.get()
                    .forEach(layer -> below.add(layer.without(
                            option -> option == Option.VERIFY && record.check().isRequired())));
        } else if (otherAgent || differs(given, stored, Option.SANDBOX)) {
            settings.get()
                    .forEach(layer -> below.add(layer.withTable(stored.providerName(), Map.of())
                            .without(option -> !otherAgent || (option != Option.AGENT && !option.isAgentSetting()))));
        }
        below.add(stored);
        JobDocument job = merge.apply(below, given)
                .with(Option.RESUME, record.id())
                .with(Option.REPO, repository().toString());
        if (record.check().isRequired() && !job.has(Option.VERIFY) && !job.flag(Option.NO_VERIFY)) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    isKnown() ? "The check of run " + record.id() + " is not known." : unknownRules(),
                    "Give the check again: ‹--verify SH›");
        }
        return withAllVariables(job, given);
    }

    /** Refuses a resumption that does not replace each option that could not be stored. */
    void requireUnstored(List<JobDocument> given) {
        for (Option option : unstored()) {
            if (given.stream().noneMatch(layer -> layer.options().stream().anyMatch(option::goesWith))) {
                throw new OutpostException(
                        ErrorCode.INVALID_INPUT, whyUnstored(option), "Give it again: ‹--" + option.key() + "›");
            }
        }
    }

    /** Refuses if the stored job is too little to make a sandbox for the gates. A resumed run can be given the rest. */
    void requireSandbox() {
        for (Option option : unstored()) {
            if (option == Option.SANDBOX || option == Option.SETUP || option == Option.PREPARE) {
                throw new OutpostException(
                        ErrorCode.UNCHECKED,
                        whyUnstored(option),
                        "Give it again, to check and land the work: ‹outpost run --resume " + record.id() + " --"
                                + option.key() + (option == Option.SANDBOX ? " NAME" : " SH")
                                + "›\nOr land it unchecked: ‹outpost land --no-verify " + record.id() + "›");
            }
        }
    }

    private List<Option> unstored() {
        return Objects.requireNonNullElse(record.identity().unstored(), List.<String>of()).stream()
                .map(key -> Option.named(key).orElseThrow())
                .toList();
    }

    private String whyUnstored(Option option) {
        boolean object = option == Option.SANDBOX || option == Option.AGENT;
        return "The '" + option.key() + "' of run " + record.id()
                + (object ? " was a Java object that cannot be made again" : " holds a secret")
                + ", so it is not stored.";
    }

    private static boolean differs(List<JobDocument> given, JobDocument stored, Option option) {
        return given.stream()
                .anyMatch(layer -> layer.has(option) && !layer.texts(option).equals(stored.texts(option)));
    }

    /** Adds the variables that this job has lost and the host still has, and asks for the rest by name. */
    private JobDocument withAllVariables(JobDocument job, List<JobDocument> given) {
        Set<String> present = new HashSet<>(JobVariables.values(job).keySet());
        // An env file's value is not the one that overrode it.
        JobVariables.named(asStored()).forEach(variable -> present.remove(variable.name()));
        given.forEach(layer -> present.addAll(JobVariables.values(layer).keySet()));
        JobVariables.named(job).forEach(variable -> present.add(variable.name()));
        JobDocument whole = job;
        List<String> missing = new ArrayList<>();
        for (SecretState.Secret variable :
                variables().filter(secret -> present.add(secret.name())).toList()) {
            if (isOnHost(variable)) {
                whole = whole.plus(Option.ENV, variable.name());
            } else {
                missing.add(variable.name());
            }
        }
        if (!missing.isEmpty()) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "Run " + record.id() + " had " + String.join(", ", missing) + ", and the value is not stored.",
                    "Export it, and pass it on: "
                            + missing.stream()
                                    .map(name -> "‹--env " + name + "›")
                                    .collect(Collectors.joining(" ")));
        }
        return whole;
    }
}
