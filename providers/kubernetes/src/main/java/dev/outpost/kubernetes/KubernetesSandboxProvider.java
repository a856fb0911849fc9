package dev.outpost.kubernetes;

import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Diagnosis;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Locator;
import dev.outpost.provider.Placement;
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
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs each sandbox as one bare pod, through the user's {@code kubectl} and its credentials. Pods meet the restricted Pod
 * Security Standard and get no service-account token. A pod's disk ends with it.
 */
public final class KubernetesSandboxProvider implements SandboxProvider {
    private static final Capabilities CAPABILITIES =
            Capabilities.of(Placement.REMOTE, "pod", Capabilities.Feature.LIVE_INPUT, Capabilities.Feature.TERMINAL);

    private final Map<String, String> place;
    private final ObjectNode wanted;
    private final @Nullable Path template;
    private final Duration startTimeout;

    private KubernetesSandboxProvider(Builder builder) {
        place = Map.copyOf(builder.place);
        wanted = builder.pod.deepCopy();
        template = builder.template;
        startTimeout = builder.startTimeout;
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
    public Locator locate(Host host, String name) {
        return Locator.of(name, Kubectl.pin(host, place));
    }

    @Override
    public Lease acquire(Host host, SandboxSpec spec) {
        spec.refuseMounts("A pod");
        if (spec.allowed().isPresent()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "The kubernetes provider cannot enforce an egress rule.",
                    "Drop the rule, and give the namespace a NetworkPolicy.");
        }
        Pod pod = pod(host, spec.locator());
        pod.start(Manifest.of(pod.kubectl(), wanted, template, spec), startTimeout);
        return new PodLease(pod);
    }

    /** A pod that does not run has no disk: it has ended for good, or has not begun. */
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
            String manifest = Manifest.of(kubectl, wanted, template, spec);
            Kubectl.require("create a pod", kubectl.send(manifest, "create", "--dry-run=server", "--filename=-"));
            findings.add(
                    Diagnosis.ok("The cluster would admit the pod. Only a run shows whether its image can be pulled."));
        } catch (OutpostException e) {
            findings.add(Diagnosis.failed(e.message(), e.remedy()));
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
        private static final Pattern SIZE = Pattern.compile("(?i)([1-9]\\d*(?:\\.\\d+)?)([mg])[ib]?");
        private static final Pattern USER = Pattern.compile("([1-9]\\d{0,9}):(\\d{1,10})");

        private final Map<String, String> place = new HashMap<>();
        private final ObjectNode pod = Manifest.base();
        private @Nullable Path template;
        private Duration startTimeout = Duration.ofMinutes(10);

        private Builder() {}

        /** Default: the current one. */
        public Builder context(String context) {
            check(context.matches("\\P{Cntrl}+"), context, "a context", "See: kubectl config get-contexts");
            place.put(Kubectl.CONTEXT, context);
            return this;
        }

        /** Default: the context's. */
        public Builder namespace(String namespace) {
            place.put(Kubectl.NAMESPACE, objectName(namespace, "a namespace"));
            return this;
        }

        /** It is pulled only if the node lacks it. */
        public Builder image(String image) {
            check(image.matches("\\p{Graph}+"), image, "an image", "Write it as REGISTRY/NAME:TAG.");
            Manifest.container(pod).put("image", image);
            return this;
        }

        /** The limit, which is also the request unless that is set. */
        public Builder cpus(double cpus) {
            return resource("limits", "cpu", cores(cpus));
        }

        public Builder cpuRequest(double cpus) {
            return resource("requests", "cpu", cores(cpus));
        }

        /** The limit, such as {@code 512m} or {@code 4g}, which is also the request unless that is set. */
        public Builder memory(String size) {
            return resource("limits", "memory", bytes(size));
        }

        public Builder memoryRequest(String size) {
            return resource("requests", "memory", bytes(size));
        }

        /** The limit on ephemeral storage, which holds the workspace. A pod that exceeds it is evicted. */
        public Builder disk(String size) {
            return resource("limits", "ephemeral-storage", bytes(size));
        }

        /** Such as the cluster's class for gVisor or Kata Containers. */
        public Builder runtimeClass(String name) {
            pod.withObject("/spec").put("runtimeClassName", objectName(name, "a runtime class"));
            return this;
        }

        /** Adds a label that the node must have. */
        public Builder nodeSelector(String label, String value) {
            pod.withObject("/spec/nodeSelector").put(label, value);
            return this;
        }

        /** Adds the name of a secret in the namespace with which the node pulls the image. */
        public Builder pullSecret(String name) {
            String checked = objectName(name, "a secret's name");
            pod.withArray("/spec/imagePullSecrets").addObject().put("name", checked);
            return this;
        }

        /** As {@code uid:gid}, in numbers, and not root. Default: {@code 1000:1000}. */
        public Builder user(String user) {
            Matcher ids = USER.matcher(user);
            check(ids.matches(), user, "a user other than root", "Write uid:gid in numbers, such as 1000:1000.");
            Manifest.runAs(pod, ids.group(1), ids.group(2));
            return this;
        }

        /**
         * A file with a pod in YAML or JSON, read at each start. Outpost's own fields and this builder's are laid over it.
         * The agent runs in the container named {@code sandbox}.
         */
        public Builder podTemplate(Path file) {
            template = file.toAbsolutePath();
            return this;
        }

        /** How long a pod may wait for a node and its image. Default: 10 minutes. */
        public Builder startTimeout(Duration timeout) {
            check(
                    timeout.toSeconds() >= 1 && timeout.toDays() < 365,
                    timeout.toSeconds(),
                    "a usable number of seconds for a pod to start",
                    "Give 1 or more, and less than a year.");
            startTimeout = timeout;
            return this;
        }

        public KubernetesSandboxProvider build() {
            return new KubernetesSandboxProvider(this);
        }

        private Builder resource(String bound, String name, String quantity) {
            Manifest.container(pod).withObject("/resources/" + bound).put(name, quantity);
            return this;
        }

        private static String cores(double cpus) {
            check(cpus >= 0.001 && Double.isFinite(cpus), cpus, "a number of CPUs", "Write 2 or 0.5.");
            return Math.round(cpus * 1000) + "m";
        }

        /** Kubernetes would read 512m as half a byte. */
        private static String bytes(String size) {
            Matcher parts = SIZE.matcher(size);
            check(parts.matches(), size, "a size", "Write 512m or 4g.");
            return parts.group(1) + parts.group(2).toUpperCase(Locale.ROOT) + "i";
        }

        private static String objectName(String name, String what) {
            check(name.matches("[a-z0-9][a-z0-9.-]*"), name, what, "Use lower-case letters, digits and hyphens.");
            return name;
        }

        private static void check(boolean valid, Object value, String what, String remedy) {
            if (!valid) {
                throw new OutpostException(ErrorCode.INVALID_INPUT, "'" + value + "' is not " + what + ".", remedy);
            }
        }
    }
}
