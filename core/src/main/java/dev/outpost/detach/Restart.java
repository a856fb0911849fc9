package dev.outpost.detach;

import dev.outpost.group.RecordedGroups;
import dev.outpost.io.HostFailures;
import dev.outpost.io.Lock;
import dev.outpost.io.Threads;
import dev.outpost.job.Job;
import dev.outpost.json.Fault;
import dev.outpost.lifecycle.Dispatch;
import dev.outpost.recorded.LaterRecovery;
import dev.outpost.recorded.RecordedRuns;
import dev.outpost.result.Failure;
import dev.outpost.result.GroupResult;
import dev.outpost.result.Result;
import dev.outpost.run.RecoveryReport;
import dev.outpost.run.Run;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Saves all that was interrupted, as by a reboot, and on request carries on with it. One failure holds up nothing else. */
public record Restart(
        List<Result> recovered, List<Run> resumed, List<GroupResult> groups, Map<String, Failure> failures)
        implements RecoveryReport {

    public static RecoveryReport of(Dispatch dispatch, boolean resume) {
        Restart report = new Restart(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new LinkedHashMap<>());
        LaterRecovery recovery = new LaterRecovery(dispatch);
        // Two at once would resume a run twice.
        Lock turn = Lock.acquire(dispatch.host().stateDirectory().resolve("restart"));
        try (turn) {
            new RecordedRuns(dispatch)
                    .needingRecovery().stream()
                            .sorted(Comparator.comparing(Result::startedAt))
                            .forEach(run -> report.attempt(
                                    run.id(), () -> report.recovered.add(recovery.forResumption(run.id()))));
            if (resume) {
                report.resume(dispatch, recovery);
            }
        }
        return new Restart(
                List.copyOf(report.recovered),
                List.copyOf(report.resumed),
                List.copyOf(report.groups),
                Collections.unmodifiableMap(report.failures));
    }

    /** Single runs come first: a group leaves a member alone that the user has resumed. */
    private void resume(Dispatch dispatch, LaterRecovery recovery) {
        Detaching detaching = new Detaching(dispatch);
        for (String id : recovery.awaitingResumption()) {
            attempt(
                    id,
                    () -> resumed.add(detaching.start(Job.builder().resume(id).build())));
        }
        new RecordedGroups(dispatch, Path.of(""))
                .interrupted()
                .forEach(group -> attempt(
                        group.getKey(),
                        () -> groups.add(detaching.start(group.getValue().get()))));
    }

    private void attempt(String name, Runnable step) {
        if (Thread.currentThread().isInterrupted()) {
            throw Threads.interrupted();
        }
        try {
            step.run();
        } catch (RuntimeException e) {
            failures.put(name, Fault.of(HostFailures.from(e)));
        }
    }
}
