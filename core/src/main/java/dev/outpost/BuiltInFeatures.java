/** The gates and resources that every run has. */
final class BuiltInFeatures implements Features {
    @Override
    public List<Resource> resources(Host host, SandboxOptions options, Plan plan, Use use) {
        List<Resource> resources = new ArrayList<>();
        resources.add(new EgressPolicy(host, options, use instanceof Use.Task task ? task.agent() : null, use instanceof Use.Open));
        RunCache.of(host, options, plan).forEach(cache -> resources.add(new CacheResource(cache)));
        resources.add(new SuppliedFiles(host, options));
        return resources;
    }

    @Override
    public List<Gate> gates(OwnedRun run, JobDocument job, @Nullable String score, Gate.@Nullable Site site) {
        return List.of(new CheckGate(run, job.text(Option.VERIFY).orElse(null), score, site), new SecretGuard(run), new SettingsGuard(run));
    }
}
