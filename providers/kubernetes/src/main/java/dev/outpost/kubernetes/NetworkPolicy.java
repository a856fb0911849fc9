package dev.outpost.kubernetes;

import dev.outpost.provider.shell.HostProgram;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Cuts a pod's network off before anything untrusted runs there. A cluster accepts a policy whether or not it enforces any, so this
 * proves from inside that what the pod could reach has become unreachable.
 */
record NetworkPolicy(Pod pod) {
    private static final String PROBE = Manifest.load("probe.sh");
    private static final Duration TIME_TO_TAKE_EFFECT = Duration.ofSeconds(20);

    /** One probe may fail because the node is busy. */
    private static final int PROOFS = 2;

    void denyAll() {
        JsonNode metadata = pod.state().pod().path("metadata");
        boolean deniedAlready = checkOthers(metadata.path("labels"));
        List<String> reached = probe(List.of());
        if (reached.isEmpty() && !deniedAlready) {
            throw refusal(
                    "The pod reaches neither the cluster's API nor a name server, so nothing shows whether a NetworkPolicy binds it.",
                    "Give the namespace a NetworkPolicy that denies all egress by default, in a cluster that enforces it.");
        }
        Kubectl.require(
                "create the pod's NetworkPolicy", pod.kubectl().change(manifest(metadata), "create", "--filename=-"));
        Instant deadline = Instant.now().plus(TIME_TO_TAKE_EFFECT);
        for (int proofs = 0; !reached.isEmpty() && proofs < PROOFS; ) {
            List<String> still = probe(reached);
            proofs = still.isEmpty() ? proofs + 1 : 0;
            if (!still.isEmpty() && Instant.now().isAfter(deadline)) {
                throw refusal(
                        "The cluster does not enforce network policies: under one that denies all, the pod still reaches "
                                + String.join(", ", still) + ".",
                        "Turn enforcement on in the cluster's network plugin, and keep hostNetwork out of the pod template.");
            }
            if (!still.isEmpty()) {
                Pod.pause(500);
            }
        }
    }

    /** Policies add up, so what another allows stays open. Returns whether one denies this pod's egress already. */
    private boolean checkOthers(JsonNode labels) {
        List<JsonNode> binding = Kubectl.json(Kubectl.require(
                        "list the namespace's network policies",
                        pod.kubectl().ask("get", "networkpolicies", "--output=json")))
                .path("items")
                .valueStream()
                .filter(policy -> selects(policy.at("/spec/podSelector"), labels))
                .filter(policy -> texts(policy.at("/spec/policyTypes")).contains("Egress"))
                .toList();
        for (JsonNode policy : binding) {
            if (!policy.at("/spec/egress").isEmpty()) {
                throw refusal(
                        "The NetworkPolicy " + policy.at("/metadata/name").asString("")
                                + " would give the pod a way around the egress rule.",
                        "Make it leave out pods with the label app.kubernetes.io/managed-by=outpost, or choose another namespace.");
            }
        }
        return !binding.isEmpty();
    }

    static boolean selects(JsonNode selector, JsonNode labels) {
        return selector.path("matchLabels")
                        .propertyStream()
                        .allMatch(label -> labels.path(label.getKey()).equals(label.getValue()))
                && selector.path("matchExpressions").valueStream().allMatch(rule -> {
                    JsonNode value = labels.path(rule.path("key").asString(""));
                    boolean listed =
                            !value.isMissingNode() && texts(rule.path("values")).contains(value.asString());
                    return switch (rule.path("operator").asString("")) {
                        case "In" -> listed;
                        case "NotIn" -> !listed;
                        case "DoesNotExist" -> value.isMissingNode();
                        default -> !value.isMissingNode();
                    };
                });
    }

    private static List<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asString).toList();
    }

    /** The pod owns it, so the cluster deletes it once the pod is gone, and no sooner. */
    private String manifest(JsonNode podsMetadata) {
        ObjectNode policy = JsonMapper.shared()
                .createObjectNode()
                .put("apiVersion", "networking.k8s.io/v1")
                .put("kind", "NetworkPolicy");
        policy.putObject("metadata")
                .put("name", pod.name())
                .putArray("ownerReferences")
                .addObject()
                .put("apiVersion", "v1")
                .put("kind", "Pod")
                .put("name", pod.name())
                .put("uid", podsMetadata.path("uid").asString(""));
        policy.withObject("/spec/podSelector/matchLabels").put(Manifest.LABEL, pod.name());
        policy.withArray("/spec/policyTypes").add("Ingress").add("Egress");
        return policy.toString();
    }

    private List<String> probe(List<String> addresses) {
        HostProgram.Exit exit = pod.kubectl()
                .ask(Stream.concat(
                                Stream.of(
                                        "exec",
                                        pod.name(),
                                        "--container=" + Manifest.CONTAINER,
                                        "--",
                                        "/bin/sh",
                                        "-c",
                                        PROBE,
                                        "probe"),
                                addresses.stream())
                        .toArray(String[]::new));
        if (exit.status() == 127) {
            throw new OutpostException(
                    ErrorCode.TOOL_MISSING,
                    "The pod's image lacks git or timeout.",
                    "Choose an image with sh, git, tar and the core utilities.");
        }
        return Kubectl.require("probe the pod's network", exit).lines().toList();
    }

    private static OutpostException refusal(String message, String remedy) {
        return new OutpostException(ErrorCode.UNSUPPORTED, message, remedy + " Or leave the egress rule out.");
    }
}
