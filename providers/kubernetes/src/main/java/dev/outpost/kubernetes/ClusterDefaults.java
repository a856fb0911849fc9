package dev.outpost.kubernetes;

import dev.outpost.provider.shell.HostProgram;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** Fits what the user left open to the cluster, as a dry run shows it. Any other refusal is left to the real request. */
final class ClusterDefaults {
    /** OpenShift admits only the user ids of the namespace, and names them when it refuses another. */
    private static final Pattern ALLOWED_USERS =
            Pattern.compile("runAsUser: Invalid value: \\d+: must be in the ranges: \\[(\\d{1,10}),");

    private static final String DISK = "ephemeral-storage";

    /** The most that GKE Autopilot gives a general-purpose pod. Unasked, it gives 1 GiB. */
    private static final String AUTOPILOT_DISK = "10Gi";

    private ClusterDefaults() {}

    static void adapt(Kubectl kubectl, ObjectNode pod, boolean userIsChosen) {
        HostProgram.Exit trial =
                kubectl.send(pod.toString(), "create", "--dry-run=server", "--output=json", "--filename=-");
        if (trial.status() != 0) {
            Matcher allowed = ALLOWED_USERS.matcher(trial.errors());
            if (!userIsChosen && allowed.find()) {
                Manifest.runAs(pod, allowed.group(1), "0");
            }
            return;
        }
        ObjectNode container = Manifest.container(pod);
        boolean autopilot =
                Kubectl.json(trial.output()).at("/metadata/annotations").has("autopilot.gke.io/resource-adjustment");
        if (autopilot && container.path("resources").findPath(DISK).isMissingNode()) {
            container.withObject("/resources/requests").put(DISK, AUTOPILOT_DISK);
            container.withObject("/resources/limits").put(DISK, AUTOPILOT_DISK);
        }
    }
}
