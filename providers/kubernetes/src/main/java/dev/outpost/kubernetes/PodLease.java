package dev.outpost.kubernetes;

import dev.outpost.provider.shell.HostTerminal;
import dev.outpost.provider.shell.ShellLease;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reaches a pod through {@code kubectl exec}, whose own exit status is ignored. */
final class PodLease extends ShellLease {
    /** A pod's processes die some seconds before its node reports why. */
    private static final Duration REPORT_DELAY = Duration.ofSeconds(6);

    private final Pod pod;
    private volatile @Nullable PodState ended;

    PodLease(Pod pod) {
        super(pod.name(), Manifest.HOME, Manifest.DIRECTORY);
        this.pod = pod;
    }

    @Override
    protected Process connect(String script) throws IOException {
        return pod.exec(false, script).start();
    }

    @Override
    protected void connectTerminal(String script) throws IOException, InterruptedException {
        HostTerminal.lendTo(pod.exec(true, script).foreground());
    }

    @Override
    protected boolean reusesConnections() {
        return true;
    }

    @Override
    protected void remove() {
        pod.delete();
    }

    @Override
    protected Optional<OutpostException> whyStopped() {
        // Remember the reason, which the cluster forgets when the pod is deleted.
        PodState state = ended;
        if (state == null) {
            try {
                state = pod.await(now -> now.ending().isPresent(), REPORT_DELAY);
            } catch (OutpostException silentCluster) {
                return Optional.empty();
            }
            if (state.ending().isPresent()) {
                ended = state;
            }
        }
        return state.ending();
    }
}
