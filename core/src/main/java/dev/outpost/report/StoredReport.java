package dev.outpost.report;

import dev.outpost.document.Option;
import dev.outpost.io.Json;
import dev.outpost.provider.Host;
import dev.outpost.result.Result;
import dev.outpost.run.RunReport;
import dev.outpost.state.Check;
import dev.outpost.state.RunRecord;
import dev.outpost.state.Step;
import dev.outpost.store.Chain;
import dev.outpost.store.CheckLog;
import dev.outpost.store.RunStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;

/** A {@link RunReport} from the records, the stored jobs and the logs of the checks. */
public final class StoredReport implements RunReport {
    private final List<Step> steps;
    private final PullRequestText text;

    private record StoredStep(Result run, String brief, List<Check> checks) implements Step {}

    private record StoredCheck(
            String command, String commit, Instant startedAt, Duration duration, OptionalInt exitStatus, String output)
            implements Check {}

    public StoredReport(Host host, Chain chain) {
        RunStore store = new RunStore(host);
        steps = chain.runs().stream().map(record -> step(store, record)).toList();
        text = new PullRequestText(
                steps.subList(steps.size() - chain.sameWork().runs().size(), steps.size()));
    }

    /** The report of a run whose record cannot be read. */
    public StoredReport(Result damaged) {
        steps = List.of(new StoredStep(damaged, damaged.title(), List.of()));
        text = new PullRequestText(steps);
    }

    private static Step step(RunStore store, RunRecord record) {
        String brief = Json.parseObject(store.readJob(record.id()))
                .map(job -> job.path(Option.BRIEF.key()).asString(""))
                .orElse(record.identity().title());
        return new StoredStep(
                record.result(),
                brief,
                CheckLog.read(store, record.id()).stream()
                        .map(StoredReport::check)
                        .toList());
    }

    private static Check check(CheckLog.Entry entry) {
        return new StoredCheck(
                entry.command(),
                entry.commit(),
                Instant.parse(entry.start()),
                Duration.ofMillis(entry.millis()),
                entry.status() == null ? OptionalInt.empty() : OptionalInt.of(entry.status()),
                entry.output());
    }

    @Override
    public List<Step> steps() {
        return steps;
    }

    @Override
    public String title() {
        return text.title();
    }

    @Override
    public String markdown() {
        return text.markdown();
    }
}
