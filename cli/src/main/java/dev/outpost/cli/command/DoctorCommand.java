package dev.outpost.cli.command;

import dev.outpost.cli.option.JobFlags;
import dev.outpost.cli.option.RepositoryOption;
import dev.outpost.cli.output.Words;
import dev.outpost.document.Option;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.job.Job;
import dev.outpost.json.ResultJson;
import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Diagnosis;
import dev.outpost.provider.Host;
import dev.outpost.provider.Placement;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.settings.Checkout;
import dev.outpost.settings.JobResolver;
import dev.outpost.settings.SettingsFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks what a run with the same flags would need. A check that fails stops only those that depend on it. */
@Command(
        description = {
            "Check that a run can work here, and say how to fix what is missing.",
            "It checks Git, the repository, your settings, the sandbox, the agent's credential and your project's tools."
        },
        footer = {"outpost doctor", "outpost doctor --sandbox podman --agent codex"})
public final class DoctorCommand extends Subcommand {
    private final List<Check> checks = new ArrayList<>();

    /** The providers on this machine start a sandbox, and the others only to look for the job's tools. */
    private boolean sandboxWorks;

    @Mixin
    private RepositoryOption repository;

    private final JobFlags flags = JobFlags.forSetting();

    private record Check(String name, Diagnosis finding, ErrorCode code) {}

    @Override
    public void addOptions(CommandSpec command) {
        flags.addTo(command);
    }

    @Override
    public int run(Invocation invocation) {
        Host host = invocation.outpost().host();
        Optional<Checkout> checkout = repository.checkout(invocation.directory());
        GitChecks git = new GitChecks(invocation, repository.directory(invocation.directory()));
        if (check("git", git::version)) {
            check("identity", git::identity);
            if (check("repository", git::repository)) {
                check("hooks", git::hooks);
                check("signing", git::signing);
            }
        }
        check("state", () -> state(host.stateDirectory()));
        check("settings", () -> {
            SettingsFiles settings = SettingsFiles.read(host, checkout);
            Job job = JobFlags.job(new JobResolver(host)
                    .withSettings(
                            settings,
                            flags.document(invocation.source())
                                    .with(
                                            Option.REPO,
                                            repository
                                                    .directory(invocation.directory())
                                                    .toAbsolutePath()
                                                    .toString())));
            SandboxProvider provider = job.options().sandboxProvider();
            List<Diagnosis> findings = provider.diagnose(host);
            findings.forEach(finding -> check(provider.name(), () -> finding));
            sandboxWorks = provider.capabilities().placement() == Placement.HOST
                    || (provider.capabilities().has(Capabilities.Feature.LAYERS)
                            && findings.stream().allMatch(finding -> finding.level() == Diagnosis.Level.OK));
            check(job.task().agent().name(), () -> invocation.outpost().diagnose(job));
            if (findings.stream().noneMatch(finding -> finding.level() == Diagnosis.Level.FAILED)) {
                List<Diagnosis> project = invocation.outpost().diagnoseProject(job);
                project.forEach(finding -> check("project", () -> finding));
                sandboxWorks |=
                        project.stream().anyMatch(finding -> finding.message().startsWith("The sandbox has"));
            }
            return Diagnosis.ok(
                    settings.files().isEmpty()
                            ? "No settings file, so the defaults apply."
                            : settings.files().stream().map(Path::toString).collect(Collectors.joining(", ")));
        });
        invocation.terminal().result(this::document, this::text);
        return failures().isEmpty() ? 0 : 3;
    }

    private boolean check(String name, Supplier<Diagnosis> probe) {
        Check check;
        try {
            check = new Check(name, probe.get(), ErrorCode.PROVIDER_UNAVAILABLE);
        } catch (OutpostException e) {
            check = new Check(name, Diagnosis.failed(e), e.code());
        } catch (UncheckedIOException e) {
            check = new Check(name, Diagnosis.failed(e.getMessage() + ".", "Check the path."), ErrorCode.HOST_FAILED);
        }
        checks.add(check);
        return check.finding().level() != Diagnosis.Level.FAILED;
    }

    private static Diagnosis state(Path directory) {
        try {
            Files.delete(Files.createTempFile(FileTrees.createPrivate(directory), "doctor", ""));
            return Diagnosis.ok(directory.toString());
        } catch (IOException | UncheckedIOException e) {
            return Diagnosis.failed(
                    "Run records cannot be written in " + directory + ".", "Set OUTPOST_HOME to a directory of yours.");
        }
    }

    private List<Check> failures() {
        return checks.stream()
                .filter(check -> check.finding().level() == Diagnosis.Level.FAILED)
                .toList();
    }

    private ObjectNode document() {
        ObjectNode document = failures().stream()
                .findFirst()
                .map(first -> ResultJson.of(new OutpostException(
                        first.code(),
                        first.finding().message(),
                        first.finding().remedy().orElse(""))))
                .orElseGet(() -> Json.object().put("status", "succeeded"));
        ArrayNode array = document.putArray("checks");
        for (Check check : checks) {
            ObjectNode entry = array.addObject()
                    .put("name", check.name())
                    .put("level", ResultJson.name(check.finding().level()))
                    .put("message", check.finding().message());
            check.finding().remedy().ifPresent(remedy -> entry.put("remedy", remedy));
        }
        return document;
    }

    private String text() {
        StringBuilder text = new StringBuilder();
        for (Check check : checks) {
            Diagnosis finding = check.finding();
            text.append(String.format(
                    "%-8s %-11s %s\n", ResultJson.name(finding.level()), check.name(), finding.message()));
            finding.remedy()
                    .ifPresent(
                            remedy -> text.append(" ".repeat(21)).append(remedy).append('\n'));
        }
        if (!failures().isEmpty()) {
            return text + "\n" + Words.count(failures().size(), "check") + " failed.";
        }
        return text
                + (sandboxWorks
                        ? "\nReady to run."
                        : "\nNo check failed, but no sandbox was started. To try one: outpost demo, with the same flags");
    }
}
