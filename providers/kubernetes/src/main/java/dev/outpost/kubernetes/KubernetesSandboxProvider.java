package dev.outpost.kubernetes;

import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Diagnosis;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Locator;
import dev.outpost.provider.Placement;
import dev.outpost.provider.ProviderTable;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.provider.shell.HostProgram;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Runs each sandbox as one bare pod, through the user's {@code kubectl} and its credentials. Pods meet the restricted Pod
 * Security Standard and get no service-account token. A pod's disk ends with it.
 */
public final class KubernetesSandboxProvider implements SandboxProvider {
    private static final Capabilities CAPABILITIES = Capabilities.of(
            Placement.REMOTE,
            "pod",
            Capabilities.Feature.LIVE_INPUT,
            Capabilities.Feature.TERMINAL,
            Capabilities.Feature.EGRESS_GATEWAY);

    static final int START_SECONDS = 600;

    private final ProviderTable table;

    KubernetesSandboxProvider(ProviderTable table) {
        this.table = table;
    }

    /** Uses this image, in the current context and its namespace. */
    public static KubernetesSandboxProvider create(String image) {
        return builder().image(image).build();
    }

    public static Builder builder() {
        return new Builder();
    }

    @Override
    public String name() {
        return "kubernetes";
    }

    @Override
    public Capabilities capabilities() {
        return CAPABILITIES;
    }

    @Override
    public Optional<Map<String, Object>> settings() {
        return Optional.of(table.values());
    }

    @Override
    public Locator locate(Host host, String name) {
        Map<String, String> place = new HashMap<>();
        table.text("context").ifPresent(context -> place.put(Kubectl.CONTEXT, context));
        table.text("namespace").ifPresent(namespace -> place.put(Kubectl.NAMESPACE, namespace));
        return Locator.of(name, Kubectl.pin(host, place));
    }

    @Override
    public Lease acquire(Host host, SandboxSpec spec) {
        spec.refuseMounts("A pod");

        Pod pod = pod(host, spec.locator());
        Duration startTimeout =
                Duration.ofSeconds(table.integer("start-seconds").orElse(START_SECONDS));
        pod.start(Manifest.of(pod.kubectl(), table, spec), startTimeout, spec.isCutOff());
        return new PodLease(pod);
    }

    /** Only a running pod has a disk to recover. One that has ended cannot be started again. */
    @Override
    public Optional<Lease> find(Host host, Locator locator) {
        Pod pod = pod(host, locator);
        return pod.state().running() ? Optional.of(new PodLease(pod)) : Optional.empty();
    }

    @Override
    public void remove(Host host, Locator locator) {
        pod(host, locator).delete();
    }

    @Override
    public List<Diagnosis> diagnose(Host host) {
        List<Diagnosis> findings = new ArrayList<>();
        try {
            Locator locator = locate(host, "outpost-doctor");
            Kubectl kubectl = new Kubectl(host, locator.details());
            String version = Kubectl.json(Kubectl.require("reach the cluster", kubectl.ask("get", "--raw=/version")))
                    .path("gitVersion")
                    .asString("");
            findings.add(Diagnosis.ok("Kubernetes " + version + " answers in the context "
                    + locator.details().getOrDefault(Kubectl.CONTEXT, "of this pod") + "."));
            requireRole(kubectl);
            findings.add(Diagnosis.ok("You may create, read, enter and delete pods in the namespace "
                    + locator.details().getOrDefault(Kubectl.NAMESPACE, "of this pod") + "."));
            SandboxSpec spec =
                    SandboxSpec.builder(locator, Duration.ofMinutes(1)).build();
            String manifest = Manifest.of(kubectl, table, spec);
            Kubectl.require("create a pod", kubectl.send(manifest, "create", "--dry-run=server", "--filename=-"));
            findings.add(
                    Diagnosis.ok("The cluster would admit the pod. Only a run shows whether its image can be pulled."));
        } catch (OutpostException e) {
            findings.add(Diagnosis.failed(e));
        }
        return findings;
    }

    private static void requireRole(Kubectl kubectl) {
        for (String right : List.of("create pods", "get pods", "delete pods", "create pods --subresource=exec")) {
            HostProgram.Exit answer = kubectl.ask(("auth can-i " + right).split(" "));
            if (answer.output().startsWith("no")) {
                throw new OutpostException(
                        ErrorCode.AUTHENTICATION_FAILED,
                        "You may not " + right + " in the namespace.",
                        Kubectl.GRANT_ROLE);
            }
            Kubectl.require("check your rights", answer);
        }
    }

    private static Pod pod(Host host, Locator locator) {
        return new Pod(new Kubectl(host, locator.details()), locator.name());
    }

    /** Builds a {@link KubernetesSandboxProvider}. It needs an image, here or in the pod template. */
    public static final class Builder {
        private ProviderTable table = ProviderTable.of("kubernetes", KubernetesProviderFactory.KEYS);

        private Builder() {}

        /** Default: the current one. */
        public Builder context(String context) {
            return set("context", context);
        }

        /** Default: the context's. */
        public Builder namespace(String namespace) {
            return set("namespace", namespace);
        }

        /** It is pulled only if the node lacks it. */
        public Builder image(String image) {
            return set("image", image);
        }

        /** The limit, which is also the request unless that is set. */
        public Builder cpus(double cpus) {
            return set("cpus", cpus);
        }

        public Builder cpuRequest(double cpus) {
            return set("cpu-request", cpus);
        }

        /** The limit, such as {@code 512m} or {@code 4g}, which is also the request unless that is set. */
        public Builder memory(String size) {
            return set("memory", size);
        }

        public Builder memoryRequest(String size) {
            return set("memory-request", size);
        }

        /** The limit on ephemeral storage, which holds the workspace. A pod that exceeds it is evicted. */
        public Builder disk(String size) {
            return set("disk", size);
        }

        /** Such as the cluster's class for gVisor or Kata Containers. */
        public Builder runtimeClass(String name) {
            return set("runtime-class", name);
        }

        /** Adds a label that the node must have. */
        public Builder nodeSelector(String label, String value) {
            table = table.adding("node-selector", label + "=" + value);
            return this;
        }

        /** Adds the name of a secret in the namespace with which the node pulls the image. */
        public Builder pullSecret(String name) {
            table = table.adding("pull-secrets", name);
            return this;
        }

        /** As {@code uid:gid}, in numbers, and not root. Default: the template's, the one that OpenShift allows, else {@code 1000:1000}. */
        public Builder user(String user) {
            return set("user", user);
        }

        /**
         * A file with a pod in YAML or JSON, read at each start. Outpost's own fields and this builder's are laid over it.
         * The agent runs in the container named {@code sandbox}.
         */
        public Builder podTemplate(Path file) {
            return set("pod-template", file.toAbsolutePath().toString());
        }

        /** How long a pod may wait for a node and its image, rounded down to whole seconds. Default: 10 minutes. */
        public Builder startTimeout(Duration timeout) {
            return set("start-seconds", Math.min(timeout.toSeconds(), Integer.MAX_VALUE));
        }

        public KubernetesSandboxProvider build() {
            return new KubernetesSandboxProvider(table);
        }

        private Builder set(String key, Object value) {
            table = table.with(key, value);
            return this;
        }
    }
}
