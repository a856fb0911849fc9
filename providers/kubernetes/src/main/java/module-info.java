/** Runs sandboxes as pods in a Kubernetes cluster. */
module dev.outpost.kubernetes {
    requires transitive dev.outpost;
    requires tools.jackson.databind;

    exports dev.outpost.kubernetes;

    provides dev.outpost.provider.SandboxProviderFactory with
            dev.outpost.kubernetes.KubernetesProviderFactory;
}
