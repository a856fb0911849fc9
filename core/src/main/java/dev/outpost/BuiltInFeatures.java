package dev.outpost;

import dev.outpost.cache.RunCache;
import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.gate.CheckGate;
import dev.outpost.gate.SecretGuard;
import dev.outpost.gate.SettingsGuard;
import dev.outpost.job.SandboxOptions;
import dev.outpost.landing.Gate;
import dev.outpost.lifecycle.Features;
import dev.outpost.provider.Host;
import dev.outpost.resource.CacheResource;
import dev.outpost.resource.EgressPolicy;
import dev.outpost.resource.SuppliedFiles;
import dev.outpost.sandbox.Resource;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Plan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The gates and resources that every run has. */
final class BuiltInFeatures implements Features {
    @Override
    public List<Resource> resources(Host host, SandboxOptions options, Plan plan, Use use) {
        List<Resource> resources = new ArrayList<>();
        resources.add(new EgressPolicy(
                host, options, use instanceof Use.Task task ? task.agent() : null, use instanceof Use.Open));
        RunCache.of(host, options, plan).forEach(cache -> resources.add(new CacheResource(cache)));
        resources.add(new SuppliedFiles(host, options));
        return resources;
    }

    @Override
    public List<Gate> gates(OwnedRun run, JobDocument job, @Nullable String score, Gate.@Nullable Site site) {
        return List.of(
                new CheckGate(run, job.text(Option.VERIFY).orElse(null), score, site),
                new SecretGuard(run),
                new SettingsGuard(run));
    }
}
