package dev.outpost.store;

import static java.util.Objects.requireNonNull;

import dev.outpost.document.JobDocument;
import dev.outpost.document.JobVariables;
import dev.outpost.document.Option;
import dev.outpost.document.SuppliedFile;
import dev.outpost.document.Value;
import dev.outpost.document.Variable;
import dev.outpost.io.FileTrees;
import dev.outpost.provider.Placement;
import dev.outpost.state.SecretState;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Tells a run's owner the secrets that it must mask, and records them by name for later owners. */
public final class RunSecrets {
    private static final int MOST_FILES_IN_A_FOLDER = 100;

    private final OwnedRun run;
    private final Secrets secrets;

    public RunSecrets(OwnedRun run) {
        this.run = run;
        secrets = run.secrets();
    }

    /** The variables and files that the sandbox is about to be given. */
    public void give(JobDocument job, List<String> copies) {
        List<SecretState.Secret> given = add(job, copies);
        run.remember(record -> record.with(record.secrets().alsoGiven(given, copies)));
        if (run.plan().placement() == Placement.HOST) {
            secrets.addLikely(run.host().environment());
        }
        addFromHost();
    }

    /** Further variables of the host's that the sandbox or its services are about to be given. */
    public void givePassedOn(Map<String, String> variables) {
        List<SecretState.Secret> given = variables.entrySet().stream()
                .map(variable ->
                        secrets.addVariable(variable.getKey(), variable.getValue(), SecretState.Origin.PASSED_ON))
                .toList();
        run.remember(record -> record.with(record.secrets().alsoGiven(given, List.of())));
    }

    /** No later owner needs to know a credential that is not in the sandbox, such as a brokered one. */
    public void giveCredentials(Collection<String> credentials, boolean outside) {
        List<SecretState.Secret> given = credentials.stream()
                .map(value -> secrets.addCredential(value, run.host().environment()))
                .toList();
        if (!outside) {
            run.remember(record -> record.with(record.secrets().alsoGiven(given, List.of())));
        }
    }

    /** For a later owner: finds the values again in the job's files and in the environment, as far as they are still there. */
    public void recall(JobDocument job) {
        add(job, List.of());
        addFromHost();
        secrets.addLikely(run.host().environment());
    }

    /** The names of the secrets with at least this much care whose values this process does not know. */
    public List<String> unknown(SecretState.Care least) {
        return run.record().secrets().given().stream()
                .filter(secret -> secret.care().compareTo(least) >= 0 && !secrets.knows(secret))
                .map(SecretState.Secret::name)
                .distinct()
                .toList();
    }

    private void addFromHost() {
        for (SecretState.Secret secret : run.record().secrets().given()) {
            run.host()
                    .variable(secret.name())
                    .filter(secret::hasValue)
                    .ifPresent(value -> secrets.addVariable(secret.name(), value, secret.origin()));
        }
    }

    private List<SecretState.Secret> add(JobDocument job, List<String> copies) {
        List<SecretState.Secret> added = new ArrayList<>();
        for (Variable variable : JobVariables.of(job)) {
            added.add(secrets.addVariable(
                    variable.name(),
                    requireNonNull(variable.value()),
                    variable.passedOn() ? SecretState.Origin.PASSED_ON : SecretState.Origin.SET));
        }
        for (Value item : job.values(Option.FILE)) {
            Path file = Path.of(((SuppliedFile) item.content()).host());
            added.addAll(secrets.addFile(file, String.valueOf(file.getFileName())));
        }
        job.text(Option.MCP)
                .map(Path::of)
                .ifPresent(file -> added.addAll(secrets.addFile(file, String.valueOf(file.getFileName()))));
        Path root = Path.of(run.plan().root().location().root());
        for (String copy : Stream.concat(run.record().secrets().copies().stream(), copies.stream())
                .distinct()
                .toList()) {
            List<Path> files = Files.isDirectory(root.resolve(copy))
                    ? FileTrees.list(root.resolve(copy))
                    : List.of(root.resolve(copy));
            if (files.size() <= MOST_FILES_IN_A_FOLDER) {
                files.forEach(file ->
                        added.addAll(secrets.addFile(file, root.relativize(file).toString())));
            }
        }
        return added;
    }
}
