package dev.outpost.store;

import dev.outpost.io.HostFailures;
import dev.outpost.json.ResultJson;
import dev.outpost.result.Result;
import dev.outpost.state.RunRecord;
import dev.outpost.state.TaskState;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Lets a process hold many runs at once. A long reply is left on disk, and read when a result is asked for it. Thread-safe. */
public final class ShortRecords {
    private static final int LONGEST_REPLY = 4000;

    private final RunStore store;
    private final Set<String> shortened = ConcurrentHashMap.newKeySet();

    public ShortRecords(RunStore store) {
        this.store = store;
    }

    /** As {@link RunStore#observe}. It must never be saved. */
    public Optional<RunRecord> observe(String id) {
        // Whether a run that has not finished is abandoned does not show in its file.
        return SettledRecords.get(
                        store.recordFile(id),
                        () -> store.observe(id),
                        record -> record.outcome().finishedAt() != null
                                && record.task().text().length() <= LONGEST_REPLY)
                .map(record -> {
                    TaskState task = record.task();
                    if (task.text().length() <= LONGEST_REPLY) {
                        return record;
                    }
                    shortened.add(id);
                    TaskState start = task.replied(task.text().substring(0, LONGEST_REPLY) + " [...]");
                    return record.with(task.answer() == null ? start : start.answered("null"));
                });
    }

    public Result result(RunRecord record) {
        String id = record.id();
        return shortened.contains(id)
                ? ResultJson.withReplyFrom(
                        record.result(),
                        () -> HostFailures.guard(() -> store.read(id).map(RunRecord::result)))
                : record.result();
    }
}
