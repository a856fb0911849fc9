package dev.outpost.tests.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.result.Result;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** What managed clusters do, and the lab's does not. A wrapper around {@code kubectl} gives their answers. */
class OtherClustersTest extends ClusterFixture {
    @Test
    void onOpenShiftThePodRunsAsAUserOfTheNamespace() {
        beforeKubectl("""
        case $* in *' create '*)
          pod=$(cat)
          case $pod in *'"runAsUser":1000650000'*) printf %s "$pod" | $kubectl "$@"; exit; esac
          echo 'Error from server (Forbidden): pods "p" is forbidden: unable to validate against any security context' \\
            'constraint: [provider restricted-v2: .containers[0].runAsUser: Invalid value: 1000: must be in the ranges:' \\
            '[1000650000, 1000659999]]' >&2
          exit 1
        esac""");

        assertThat(user.outpost()
                        .dispatch(job(stock(), "id -u; id -un").build())
                        .text())
                .isEqualTo("1000650000\noutpost");
    }

    @Test
    void aPodAsksAutopilotForItsLargestDiskAndKarpenterToLeaveItAndOutlastsConflictsOverAQuota() {
        beforeKubectl("""
        case $* in
          *--dry-run*) $kubectl "$@" | sed 's|"annotations": {|&"autopilot.gke.io/resource-adjustment": "{}",|'; exit ;;
          *' create '*)
            cat >~/pod.json
            if mkdir ~/first 2>/dev/null || mkdir ~/second 2>/dev/null; then
              echo 'Error from server (Conflict): Operation cannot be fulfilled on resourcequotas "q": the object has been modified' >&2
              exit 1
            fi
            # The lab's node may have less to give.
            sed s/10Gi/1Gi/g ~/pod.json | $kubectl "$@"; exit
        esac""");

        assertThat(user.outpost().dispatch(job(stock(), COMMIT).build()).integratedInto())
                .contains("main");
        assertThat(user.home().resolve("pod.json"))
                .content()
                .contains("\"requests\":{\"ephemeral-storage\":\"10Gi\"}", "\"karpenter.sh/do-not-disrupt\":\"true\"");
    }

    @Test
    void aTemplatesUserIsKeptAndSharedMemoryHasRoomForABrowser() {
        Path template = user.home().resolve("pod.yaml");
        FileTrees.write(
                template,
                "---\n{apiVersion: v1, kind: Pod, spec: {securityContext: {runAsUser: 2345, runAsGroup: 6789}}}");

        Result result = user.outpost()
                .dispatch(job(stock().podTemplate(template), "head -c 80000000 /dev/zero >/dev/shm/big; id")
                        .build());

        assertThat(result.text()).startsWith("uid=2345(outpost) gid=6789");
    }
}
