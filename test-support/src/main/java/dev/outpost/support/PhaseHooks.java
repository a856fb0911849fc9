package dev.outpost.support;

import dev.outpost.Outpost;
import dev.outpost.event.Event;
import dev.outpost.event.Phase;
import dev.outpost.job.Job;
import dev.outpost.provider.Host;
import dev.outpost.provider.Locator;
import dev.outpost.provider.SandboxProvider;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Holds a run up at a phase while the test acts, which a listener cannot do. The action runs before the phase's first
 * command in the sandbox, so a phase that has no command cannot be held.
 *
 * <p>Register it as an extension. It then fails the test if an action failed or never ran.
 */
public final class PhaseHooks implements AfterEachCallback {
    private final List<Hook> hooks = new CopyOnWriteArrayList<>();

    /** Runs the first action when the phase first begins, the second when it begins again, and so on. */
    public Job.Builder at(Phase phase, Job.Builder job, Runnable... actions) {
        return job.sandboxProvider(at(phase, job.build().options().sandboxProvider(), actions));
    }

    /** The same for a provider. If several runs share it, each action still runs only once. */
    public SandboxProvider at(Phase phase, SandboxProvider provider, Runnable... actions) {
        Hook hook = new Hook(phase, actions);
        hooks.add(hook);
        return Wrappers.wrapLeases(provider, (host, locator) -> (method, arguments, call) -> {
            if (method.equals("start")) {
                hook.runIfDue(host, locator);
            }
            return call.proceed();
        });
    }

    @Override
    public void afterEach(ExtensionContext context) {
        hooks.forEach(Hook::verify);
    }

    private static final class Hook {
        private final Phase phase;
        private final Queue<Runnable> waiting;
        private int done;
        private @Nullable Throwable failure;

        Hook(Phase phase, Runnable... actions) {
            this.phase = phase;
            waiting = new ArrayDeque<>(List.of(actions));
        }

        synchronized void runIfDue(Host host, Locator locator) {
            try {
                if (!waiting.isEmpty() && timesBegun(host, locator) > done) {
                    done++;
                    waiting.remove().run();
                }
            } catch (RuntimeException | AssertionError e) {
                // Thrown from here, it would look like a failed command, which Outpost may try again.
                failure = e;
            }
        }

        /** A run writes each event to its log before it goes on. */
        private int timesBegun(Host host, Locator locator) {
            AtomicInteger times = new AtomicInteger();
            String run = locator.name().split("-", -1)[1];
            Outpost.create(host.environment()).runs().log(run, event -> {
                if (event instanceof Event.PhaseStarted started && started.phase() == phase) {
                    times.incrementAndGet();
                }
            });
            return times.get();
        }

        synchronized void verify() {
            if (failure != null) {
                throw new AssertionError("The action at " + phase + " failed", failure);
            }
            if (!waiting.isEmpty()) {
                throw new AssertionError("An action at " + phase + " never ran");
            }
        }
    }
}
