package dev.outpost;

import dev.outpost.cache.PreparedEnvironment;
import dev.outpost.cache.RunCache;
import dev.outpost.delivery.PushDelivery;
import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.gate.CheckGate;
import dev.outpost.gate.FileGuard;
import dev.outpost.gate.PendingFilesGuard;
import dev.outpost.gate.ReviewGate;
import dev.outpost.gate.SecretGuard;
import dev.outpost.gate.SizeGuard;
import dev.outpost.git.Repository;
import dev.outpost.io.Cancellation;
import dev.outpost.job.Job;
import dev.outpost.job.SandboxOptions;
import dev.outpost.landing.Delivery;
import dev.outpost.landing.Gate;
import dev.outpost.lifecycle.Features;
import dev.outpost.lifecycle.MemberOptions;
import dev.outpost.policy.Notification;
import dev.outpost.policy.OutagePolicy;
import dev.outpost.project.ProjectFeatures;
import dev.outpost.project.devcontainer.Devcontainer;
import dev.outpost.provider.Host;
import dev.outpost.provider.Placement;
import dev.outpost.resource.EgressPolicy;
import dev.outpost.resource.OwnInstructions;
import dev.outpost.resource.SuppliedFiles;
import dev.outpost.sandbox.PreparedAgent;
import dev.outpost.sandbox.Resource;
import dev.outpost.store.OwnedRun;
import dev.outpost.turn.TurnPolicy;
import dev.outpost.workspace.Plan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The gates, deliveries, resources and policies that every run has. */
final class BuiltInFeatures implements Features {
    @Override
    public List<Resource> resources(Host host, SandboxOptions options, Plan plan, Use use) {
        List<Resource> resources = new ArrayList<>();
        resources.add(egress(host, options, use));
        if (options.document().has(Option.PREPARE)) {
            resources.add(new PreparedEnvironment(host, options, steps -> forPreparing(host, steps)));
        }
        options.caches().forEach(cache -> resources.add(new RunCache(host, options, plan, cache)));
        resources.add(new SuppliedFiles(host, options));
        if (options.document().flag(Option.OWN_INSTRUCTIONS)
                && options.placement() != Placement.HOST
                && !(use instanceof Use.OnlyGates)) {
            resources.add(new OwnInstructions(host));
        }
        resources.addAll(ProjectFeatures.resources(
                options, Path.of(plan.root().location().root())));
        return resources;
    }

    /** No cache, since an agent may have added to it. */
    private static List<Resource> forPreparing(Host host, SandboxOptions options) {
        return Stream.concat(
                        Stream.of(new EgressPolicy(host, options, null, false), new SuppliedFiles(host, options)),
                        Devcontainer.in(options).stream())
                .toList();
    }

    @Override
    public SandboxOptions complete(OwnedRun run, SandboxOptions options, Cancellation cancellation) {
        return ProjectFeatures.complete(run, options, cancellation);
    }

    private static EgressPolicy egress(Host host, SandboxOptions options, Use use) {
        if (!(use instanceof Use.Task task)) {
            return new EgressPolicy(host, options, null, use instanceof Use.Open);
        }
        // Making a fallback's policy refuses a rule under which it could not work.
        List<EgressPolicy> policies = task.agents().stream()
                .map(agent -> new EgressPolicy(host, options, agent, false))
                .toList();
        boolean onlyAFallbackIsBrokered = task.agents().get(0).brokering().isEmpty()
                && task.agents().stream().anyMatch(agent -> agent.brokering().isPresent());
        return onlyAFallbackIsBrokered ? new EgressPolicy(host, options, null, true) : policies.get(0);
    }

    @Override
    public TurnPolicy policy(Host host, Job job, PreparedAgent agent, MemberOptions.Membership membership) {
        return new OutagePolicy(host, job, agent, membership);
    }

    @Override
    public Optional<Consumer<String>> epilogue(Host host, JobDocument job) {
        return job.text(Option.NOTIFY).map(script -> new Notification(host, script));
    }

    @Override
    public List<Gate> gates(OwnedRun run, JobDocument job, @Nullable String score, Gate.@Nullable Site site) {
        List<Gate> gates = new ArrayList<>(List.of(
                new CheckGate(run, job, score, site),
                new SecretGuard(run),
                new FileGuard(run, job),
                new PendingFilesGuard(run)));
        if (job.has(Option.MAX_DIFF)) {
            gates.add(new SizeGuard(run, job.count(Option.MAX_DIFF)));
        }
        if (job.flag(Option.REVIEW)) {
            gates.add(new ReviewGate());
        }
        return gates;
    }

    @Override
    public Optional<Delivery> delivery(Host host, JobDocument job, Repository repository, Plan plan, Use use) {
        if (job.flag(Option.REVIEW)) {
            ReviewGate.requirePossible(plan, use);
        }
        return job.pushes() ? Optional.of(PushDelivery.ofRun(host, job, repository, plan, use)) : Optional.empty();
    }
}
