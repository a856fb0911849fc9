package dev.outpost.kubernetes;

import dev.outpost.provider.ProviderKey;
import dev.outpost.provider.ProviderKey.InRepository;
import dev.outpost.provider.ProviderSettings;
import dev.outpost.provider.ProviderTable;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxProviderFactory;
import java.util.List;

/** Makes the provider named {@code kubernetes} from its settings. */
public final class KubernetesProviderFactory implements SandboxProviderFactory {
    static final List<ProviderKey> KEYS = List.of(
            ProviderKey.text("context", "NAME", "The context of kubectl. Default: the current one.", "staging")
                    .matching("\\P{Cntrl}+", "a context", "See: kubectl config get-contexts"),
            objectName(
                    ProviderKey.text("namespace", "NAME", "The pod's namespace. Default: the context's.", "outpost"),
                    "a namespace"),
            ProviderKey.text(
                            "image",
                            "IMAGE",
                            "The pod's image, required here or in the template.",
                            "registry.example/outpost-agent:1")
                    .withFlags("--image")
                    .allowInRepository(InRepository.ANY_VALUE)
                    .matching("\\p{Graph}+", "an image", "Write it as REGISTRY/NAME:TAG."),
            cores("cpus", "The most processors to use, such as 1.5.", 1.5)
                    .withFlags("--cpus")
                    .allowInRepository(InRepository.ONLY_LOWER),
            cores("cpu-request", "The processors to reserve. Default: the limit.", 0.5),
            size("memory", "The most memory to use, such as 4g.", "4g")
                    .withFlags("--memory")
                    .allowInRepository(InRepository.ONLY_LOWER),
            size("memory-request", "The memory to reserve. Default: the limit.", "512m"),
            size("disk", "The limit on ephemeral storage, which holds the workspace.", "20g"),
            objectName(
                    ProviderKey.text(
                            "runtime-class", "NAME", "The pod's runtime class. Default: the cluster's.", "gvisor"),
                    "a runtime class"),
            ProviderKey.list("node-selector", "LABEL=VALUE", "A label that the node must have.", "pool=agents")
                    .matching("(?s)[^=]+=.*", "a node's label", "Write NAME=VALUE."),
            objectName(
                    ProviderKey.list(
                            "pull-secrets",
                            "NAME",
                            "A secret in the namespace with which the node pulls the image.",
                            "registry-login"),
                    "a secret's name"),
            ProviderKey.text(
                            "user",
                            "UID:GID",
                            "The user in the pod, who is not root. Default: the template's or the cluster's, else "
                                    + Manifest.DEFAULT_USER,
                            "2000:2000")
                    .withFlags("--user")
                    .matching(
                            "[1-9]\\d{0,9}:\\d{1,10}",
                            "a user other than root",
                            "Write uid:gid in numbers, such as 1000:1000."),
            // A relative path would be read from whichever repository is current, where an agent can write.
            ProviderKey.text(
                            "pod-template",
                            "FILE",
                            "The absolute path of a pod in YAML or JSON, over which the settings are laid.",
                            "/etc/outpost/pod.yaml")
                    .matching("/\\P{Cntrl}+", "an absolute path", "Give the pod template's whole path."),
            ProviderKey.integer(
                            "start-seconds",
                            "SECONDS",
                            "How long a pod may wait for a node and its image. Default: "
                                    + KubernetesSandboxProvider.START_SECONDS,
                            120)
                    .between(
                            1,
                            365 * 24 * 3600 - 1,
                            "a usable number of seconds for a pod to start",
                            "Give 1 or more, and less than a year."));

    @Override
    public String name() {
        return "kubernetes";
    }

    @Override
    public String purpose() {
        return "many runs on your cluster";
    }

    @Override
    public String preparation() {
        return "artifact, kubectl, image";
    }

    @Override
    public List<ProviderKey> keys() {
        return KEYS;
    }

    @Override
    public SandboxProvider create(ProviderSettings settings) {
        return new KubernetesSandboxProvider(ProviderTable.of(name(), KEYS).with(settings));
    }

    private static ProviderKey cores(String name, String help, double example) {
        return ProviderKey.number(name, "N", help, example)
                .between(0.001, Double.MAX_VALUE, "a number of CPUs", "Write 2 or 0.5.");
    }

    private static ProviderKey size(String name, String help, String example) {
        return ProviderKey.text(name, "SIZE", help, example)
                .matching("(?i)[1-9]\\d*(\\.\\d+)?[mg][ib]?", "a size", "Write 512m or 4g.");
    }

    private static ProviderKey objectName(ProviderKey key, String expected) {
        return key.matching("[a-z0-9][a-z0-9.-]*", expected, "Use lower-case letters, digits and hyphens.");
    }
}
