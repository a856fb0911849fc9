package dev.outpost.store;

import dev.outpost.result.CheckState;
import dev.outpost.result.Commit;
import dev.outpost.result.DiffSummary;
import dev.outpost.result.Failure;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.result.Usage;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A {@link Result} over a record that nothing else holds. */
final class RecordedResult implements Result {
    private final RunRecord record;

    RecordedResult(RunRecord record) {
        this.record = record;
    }

    @Override
    public String id() {
        return record.id();
    }

    @Override
    public Status status() {
        return record.status;
    }

    @Override
    public Path repository() {
        return Path.of(record.plan.root().location().root());
    }

    @Override
    public String provider() {
        return record.provider;
    }

    @Override
    public Optional<String> agent() {
        return Optional.ofNullable(record.agent);
    }

    @Override
    public String title() {
        return record.title;
    }

    @Override
    public Instant startedAt() {
        return Instant.parse(record.startedAt);
    }

    @Override
    public Optional<Instant> finishedAt() {
        return Optional.ofNullable(record.finishedAt).map(Instant::parse);
    }

    @Override
    public String startCommit() {
        return record.plan.base();
    }

    @Override
    public String branch() {
        return record.plan.root().branch();
    }

    @Override
    public Optional<String> integratedInto() {
        return Optional.ofNullable(record.integratedInto);
    }

    @Override
    public List<Commit> commits() {
        return List.copyOf(record.commits);
    }

    @Override
    public DiffSummary diff() {
        return record.diff;
    }

    @Override
    public String text() {
        return record.text;
    }

    @Override
    public Optional<String> answer() {
        return Optional.ofNullable(record.answer);
    }

    @Override
    public Usage usage() {
        return record.usage.toUsage();
    }

    @Override
    public Optional<String> verify() {
        return Optional.ofNullable(record.check).filter(script -> !script.isEmpty());
    }

    @Override
    public CheckState check() {
        if (!record.hasCheck()) {
            return CheckState.NONE;
        }
        return record.hasPassed() ? CheckState.PASSED : CheckState.NOT_PASSED;
    }

    @Override
    public Optional<String> recoveryRef() {
        return Optional.ofNullable(record.recoveryRef);
    }

    @Override
    public boolean keptUncommitted() {
        return record.keptUncommitted;
    }

    @Override
    public List<String> notes() {
        return List.copyOf(record.notes);
    }

    @Override
    public Optional<Failure> error() {
        return Optional.ofNullable(record.error);
    }

    @Override
    public boolean needsRecovery() {
        return record.needsRecovery();
    }

    @Override
    public Optional<String> resumes() {
        return Optional.ofNullable(record.resumes);
    }

    @Override
    public String toString() {
        return "Run " + id() + ": " + status();
    }
}
