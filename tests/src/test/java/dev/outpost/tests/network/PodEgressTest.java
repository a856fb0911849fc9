package dev.outpost.tests.network;

import dev.outpost.kubernetes.KubernetesSandboxProvider;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.result.Result;
import dev.outpost.support.Await;
import dev.outpost.support.Lab;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** The lab's stand-in for a network plugin enforces the policies. */
class PodEgressTest extends EgressContract {
    @Override
    SandboxProvider provider() {
        return KubernetesSandboxProvider.create(Lab.agentImage());
    }

    @Override
    List<String> flags() {
        return List.of("--image", Lab.agentImage(), "--sandbox", "kubernetes");
    }

    @Override
    String interfaces() {
        return "eth0 lo";
    }

    @AfterEach
    void thePolicyGoesWithThePod() {
        List<String> names =
                user.outpost().runs().list().stream().map(Result::id).toList();
        Await.until(
                "no policy is left",
                () -> names.stream().noneMatch(user.sh("kubectl get networkpolicies -o name")::contains));
    }
}
