package dev.outpost.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.outpost.provider.ProviderTable;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.provider.shell.HostProgram;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToLongFunction;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A pod's description: what every sandbox needs and what the user chose, laid over the user's template. */
final class Manifest {
    static final String CONTAINER = "sandbox";
    static final String LABEL = "dev.outpost.sandbox";
    static final String DIRECTORY = "/outpost";
    static final String HOME = DIRECTORY + "/home";
    static final String DEFAULT_USER = "1000:1000";

    /** The disk ends with the pod, so it outlives the run's limit by this much, for the work to be collected. */
    private static final Duration GRACE = Duration.ofMinutes(5);

    private Manifest() {}

    /** The pod that the settings describe, without its name and its deadline. */
    private static ObjectNode fromSettings(ProviderTable table) {
        ObjectNode pod = (ObjectNode) Kubectl.json(load("pod.json"));
        container(pod).putArray("command").add("/bin/sh").add("-c");
        container(pod).putArray("args").add(load("main.sh").replaceAll("(?m)^#.*\\n", ""));
        table.text("image").ifPresent(image -> container(pod).put("image", image));

        resource(pod, "limits", "cpu", table.number("cpus").map(Manifest::cores));
        resource(pod, "requests", "cpu", table.number("cpu-request").map(Manifest::cores));
        resource(pod, "limits", "memory", table.text("memory").map(Manifest::bytes));
        resource(pod, "requests", "memory", table.text("memory-request").map(Manifest::bytes));
        resource(pod, "limits", "ephemeral-storage", table.text("disk").map(Manifest::bytes));
        table.text("runtime-class").ifPresent(name -> pod.withObject("/spec").put("runtimeClassName", name));
        for (String selector : table.texts("node-selector")) {
            String[] label = selector.split("=", 2);
            pod.withObject("/spec/nodeSelector").put(label[0], label[1]);
        }
        for (String secret : table.texts("pull-secrets")) {
            pod.withArray("/spec/imagePullSecrets").addObject().put("name", secret);
        }
        return pod;
    }

    private static void resource(ObjectNode pod, String bound, String name, Optional<String> quantity) {
        quantity.ifPresent(
                value -> container(pod).withObject("/resources/" + bound).put(name, value));
    }

    private static String cores(double cpus) {
        return Math.round(cpus * 1000) + "m";
    }

    /** Turns 512m into 512Mi, since Kubernetes would read it as half a byte. */
    private static String bytes(String size) {
        return size.toUpperCase(Locale.ROOT).replaceFirst("[IB]$", "") + "i";
    }

    static ObjectNode container(JsonNode pod) {
        return (ObjectNode) pod.at("/spec/containers")
                .valueStream()
                .filter(container -> container.path("name").asString("").equals(CONTAINER))
                .findFirst()
                .orElseThrow();
    }

    /** Java and SSH take the home from /etc/passwd, which only root could edit, so the pod mounts one of its own. */
    static void runAs(ObjectNode pod, String uid, String gid) {
        container(pod)
                .withObject("/securityContext")
                .put("runAsUser", Long.parseLong(uid))
                .put("runAsGroup", Long.parseLong(gid));
        pod.withObject("/metadata/annotations")
                .put(
                        "dev.outpost.accounts",
                        "root:x:0:0::/root:/bin/sh\noutpost:x:" + uid + ":" + gid + "::" + HOME + ":/bin/sh\n");
    }

    static String of(Kubectl kubectl, ProviderTable table, SandboxSpec spec) {
        String name = spec.locator().name();
        ObjectNode pod = fromSettings(table);
        pod.withObject("/metadata").put("name", name);
        pod.withObject("/metadata/labels").put(LABEL, name).put("dev.outpost.run", name.replaceFirst("^outpost-", ""));
        Duration deadline = spec.lifetime().plus(Collections.min(List.of(GRACE, spec.lifetime())));
        pod.withObject("/spec").put("activeDeadlineSeconds", Math.min(deadline.toSeconds() + 1, Integer.MAX_VALUE));

        ObjectNode whole = table.text("pod-template")
                .map(template -> layOver(kubectl, Path.of(template), pod))
                .orElse(pod);
        ObjectNode container = container(whole);
        if (!container.has("image")) {
            throw new OutpostException(
                    ErrorCode.IMAGE_MISSING,
                    "The kubernetes provider has no image.",
                    "Name one that the cluster can pull, or that its nodes have: ‹--image IMAGE›");
        }
        // Kubernetes would insist on pulling a "latest" that the node has.
        container.putIfAbsent("imagePullPolicy", container.stringNode("IfNotPresent"));
        addSharedMemory(whole);
        Optional<String> chosenUser = table.text("user").or(() -> userOfTemplate(whole));
        String[] ids = chosenUser.orElse(DEFAULT_USER).split(":", 2);
        runAs(whole, ids[0], ids[1]);
        ClusterDefaults.adapt(kubectl, whole, chosenUser.isPresent());
        return whole.toString();
    }

    private static Optional<String> userOfTemplate(JsonNode pod) {
        ToLongFunction<String> id = field -> container(pod)
                .at("/securityContext/" + field)
                .asLong(pod.at("/spec/securityContext/" + field).asLong(-1));
        long uid = id.applyAsLong("runAsUser");
        long gid = id.applyAsLong("runAsGroup");
        return uid > 0 ? Optional.of(uid + ":" + (gid < 0 ? uid : gid)) : Optional.empty();
    }

    /** A container's usual 64 MB is too little for a browser. */
    private static void addSharedMemory(ObjectNode pod) {
        ArrayNode mounts = container(pod).withArray("/volumeMounts");
        if (!mounts.findValuesAsString("mountPath").contains("/dev/shm")) {
            mounts.addObject().put("name", "outpost-shm").put("mountPath", "/dev/shm");
            pod.withArray("/spec/volumes")
                    .addObject()
                    .put("name", "outpost-shm")
                    .putObject("emptyDir")
                    .put("medium", "Memory")
                    .put("sizeLimit", "2Gi");
        }
    }

    private static ObjectNode layOver(Kubectl kubectl, Path template, ObjectNode pod) {
        String text;
        try {
            text = Files.readString(template);
        } catch (IOException e) {
            throw badTemplate(template, "cannot be read as text.");
        }
        HostProgram.Exit merged =
                kubectl.send(text, "patch", "--local", "--filename=-", "--output=json", "--patch=" + pod);
        if (merged.status() != 0) {
            throw badTemplate(template, "cannot be used:\n" + merged.errors());
        }
        if (merged.output().lines().filter("{"::equals).count() != 1) {
            throw badTemplate(template, "does not hold exactly one pod.");
        }
        return (ObjectNode) Kubectl.json(merged.output());
    }

    private static OutpostException badTemplate(Path template, String what) {
        return new OutpostException(
                ErrorCode.INVALID_INPUT,
                "The pod template " + template + " " + what,
                "Give a YAML or JSON file with \"apiVersion: v1\" and \"kind: Pod\", and no namespace.");
    }

    static String load(String name) {
        try (InputStream in = requireNonNull(Manifest.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
