package dev.outpost.project;

import dev.outpost.document.Option;
import dev.outpost.event.Phase;
import dev.outpost.io.Cancellation;
import dev.outpost.io.FileTrees;
import dev.outpost.job.SandboxOptions;
import dev.outpost.project.compose.Services;
import dev.outpost.project.devcontainer.Devcontainer;
import dev.outpost.sandbox.Resource;
import dev.outpost.sandbox.SlowStep;
import dev.outpost.store.OwnedRun;
import dev.outpost.store.RunSecrets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The resources for a job's devcontainer, services and inner engine. */
public final class ProjectFeatures {
    private ProjectFeatures() {}

    /** Refuses what cannot work, and allocates nothing. */
    public static List<Resource> resources(SandboxOptions options, Path root) {
        List<Resource> resources = new ArrayList<>();
        Optional<Devcontainer> devcontainer =
                Devcontainer.isWanted(options, root) ? Devcontainer.in(options) : Optional.empty();
        devcontainer.ifPresent(resources::add);
        Services.Wanted services = services(options);
        if (!services.files().isEmpty()) {
            resources.add(new Services(options, services));
        }
        if (options.document().flag(Option.INNER_ENGINE)) {
            resources.add(new InnerEngine(options));
        }
        return resources;
    }

    static Services.Wanted services(SandboxOptions options) {
        return Devcontainer.in(options)
                .map(Devcontainer::services)
                .orElseGet(() -> Services.Wanted.of(options.document()));
    }

    /** Builds the job's devcontainer, if it has one. */
    public static SandboxOptions complete(OwnedRun run, SandboxOptions options, Cancellation cancellation) {
        if (Devcontainer.in(options).isPresent()
                || !Devcontainer.isWanted(options, run.repository().root())) {
            return options;
        }
        run.events().phase(Phase.PREPARING);
        Project project =
                Project.of(run, options, run.store().directory(run.id()).resolve("devcontainer"));
        SlowStep slow = new SlowStep(run.events(), () -> "Still building the devcontainer.");
        try (slow) {
            SandboxOptions whole = cancellation.unlessStopped(() -> Devcontainer.build(project));
            new RunSecrets(run)
                    .givePassedOn(Devcontainer.in(whole).orElseThrow().fromTheHost());
            return whole;
        } finally {
            FileTrees.delete(project.scratch());
        }
    }
}
