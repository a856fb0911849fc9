package dev.outpost.kubernetes;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** What the cluster said of a pod at one moment. The node is missing if the pod does not exist. */
record PodState(String name, JsonNode pod) {
    private static final Set<String> NO_IMAGE = Set.of("ErrImageNeverPull", "InvalidImageName");
    private static final Set<String> PULL_FAILED = Set.of("ErrImagePull", "ImagePullBackOff");

    /** The node keeps trying a pull. That mends an outage or its own throttling, and none of these. */
    private static final Pattern PULL_REFUSED = Pattern.compile(
            "(?i)not ?found|manifest unknown|denied|unauthorized|forbidden|authentication required|no basic auth|no such host|no match for platform|no matching manifest|x509");

    private static final String RUN_AGAIN = "Run the job again.";

    boolean running() {
        return container().has("running") && ending().isEmpty();
    }

    /** Why the pod runs no more, or is about to stop. */
    Optional<OutpostException> ending() {
        JsonNode status = pod.path("status");
        JsonNode terminated = container().path("terminated");
        if (pod.isMissingNode()) {
            return lost("was deleted.", RUN_AGAIN);
        }
        if (status.has("reason")) {
            return lost(
                    "was stopped: " + reason(status),
                    switch (status.path("reason").asString("")) {
                        case "DeadlineExceeded" -> "Allow more time with ‹--timeout›.";
                        case "Evicted" -> "Raise the provider's disk or memory setting, and run the job again.";
                        default -> RUN_AGAIN;
                    });
        }
        Optional<JsonNode> disruption = condition("DisruptionTarget", "True");
        if (disruption.isPresent()) {
            return lost("was stopped: " + reason(disruption.get()), RUN_AGAIN);
        }
        if (pod.path("metadata").has("deletionTimestamp")) {
            return lost("was deleted.", RUN_AGAIN);
        }
        if (!terminated.isMissingNode()) {
            return terminated(terminated);
        }
        return status.path("phase").asString("").equals("Failed")
                ? lost("failed: " + others("terminated"), "Check the pod template.")
                : Optional.empty();
    }

    /** Why the pod will not start, however long one waits. */
    Optional<OutpostException> obstacle() {
        return ending().or(() -> states().map(state -> state.path("waiting"))
                .flatMap(waiting -> obstacle(waiting).stream())
                .findFirst());
    }

    /** The pull that the node is still trying. */
    Optional<OutpostException> failedPull() {
        return states().map(state -> state.path("waiting"))
                .filter(waiting -> PULL_FAILED.contains(waiting.path("reason").asString("")))
                .findFirst()
                .flatMap(waiting -> failure(
                        ErrorCode.IMAGE_MISSING,
                        "did not get its image in time: " + reason(waiting),
                        "Check that the nodes reach the registry, or raise start-seconds."));
    }

    /** What a pod that has not started is waiting for. */
    String delay() {
        return condition("PodScheduled", "False").map(PodState::reason).orElseGet(() -> others("waiting"));
    }

    private Optional<OutpostException> obstacle(JsonNode waiting) {
        String reason = waiting.path("reason").asString("");
        String what = "cannot start: " + reason(waiting);
        if (NO_IMAGE.contains(reason)
                || (PULL_FAILED.contains(reason) && PULL_REFUSED.matcher(what).find())) {
            return failure(ErrorCode.IMAGE_MISSING, what, "Check the image's name, and the pull-secrets setting.");
        }
        return reason.equals("CreateContainerConfigError")
                ? failure(ErrorCode.INVALID_INPUT, what, "Check the pod template.")
                : Optional.empty();
    }

    private Optional<OutpostException> terminated(JsonNode terminated) {
        int status = terminated.path("exitCode").asInt(0);
        String what = "stopped with status " + status + ": " + reason(terminated);
        if (what.contains("OOM")) {
            return lost(what, "Raise the provider's memory setting.");
        }
        return status == 127 || what.contains("\"/bin/sh\"")
                ? failure(ErrorCode.TOOL_MISSING, what, "Choose an image with sh, git, tar and the core utilities.")
                : lost(what, RUN_AGAIN);
    }

    private JsonNode container() {
        return pod.at("/status/containerStatuses")
                .valueStream()
                .filter(status -> status.path("name").asString("").equals(Manifest.CONTAINER))
                .map(status -> status.path("state"))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    private Stream<JsonNode> states() {
        return Stream.of("/status/initContainerStatuses", "/status/containerStatuses")
                .flatMap(list -> pod.at(list).valueStream())
                .map(status -> status.path("state"));
    }

    private String others(String kind) {
        return states().filter(state -> state.has(kind))
                .map(state -> reason(state.path(kind)))
                .findFirst()
                .orElse(pod.at("/status/phase").asString("Pending"));
    }

    private Optional<JsonNode> condition(String type, String status) {
        return pod.at("/status/conditions")
                .valueStream()
                .filter(condition -> condition.path("type").asString("").equals(type)
                        && condition.path("status").asString("").equals(status))
                .findFirst();
    }

    private static String reason(JsonNode holder) {
        String message = holder.path("message").asString("").strip();
        return holder.path("reason").asString("") + (message.isEmpty() ? "" : ": " + message);
    }

    private Optional<OutpostException> lost(String what, String remedy) {
        return failure(ErrorCode.SANDBOX_LOST, what, remedy);
    }

    private Optional<OutpostException> failure(ErrorCode code, String what, String remedy) {
        return Optional.of(new OutpostException(code, "The pod " + name + " " + what, remedy));
    }
}
