package dev.outpost.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Measures what many runs cost: the memory of detached ones, and the time to list old ones. Each method says whether its target is met. */
record ManyRuns(Tools tools) {
    private static final int SMALL = 100;

    boolean detachedBatch() {
        SampleRepository repository = SampleRepository.create(tools.scratch(), SMALL);
        try (PeakMemory memory = new PeakMemory(tools.scratch())) {
            List<String> words = new ArrayList<>(List.of("batch", "--detach", "--name", "many"));
            words.addAll(tools.briefs(200));
            tools.command(repository, words, SampleRepository.COMMIT_ONE_FILE);
            Programs.run(repository.root(), tools.outpost(), "wait", "many");
            return report("A detached batch of 200, four at once", memory, repository, 200, 300);
        }
    }

    /** No agent ends before the last run has been handed over, so all fifty are alive at once. */
    boolean detachedRuns() {
        try {
            return fiftyRuns();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean fiftyRuns() throws IOException {
        SampleRepository repository = SampleRepository.create(tools.scratch(), SMALL);
        Path gate = Files.createTempDirectory(tools.scratch(), "gate");
        Path settings = Files.createDirectories(tools.scratch().resolve("config/outpost"))
                .resolve("config.toml");
        Files.writeString(settings, "max-running = 4\n");
        try (PeakMemory memory = new PeakMemory(tools.scratch())) {
            List<String> wait = new ArrayList<>(List.of(tools.outpost(), "wait"));
            for (int number = 0; number < 50; number++) {
                String printed = tools.command(
                        repository,
                        List.of("run", "--detach", "--mount", gate + ":/gate:ro"),
                        "until [ -e /gate/open ]; do sleep 1; done; " + SampleRepository.COMMIT_ONE_FILE);
                wait.add(printed.lines().findFirst().orElseThrow());
            }
            Files.createFile(gate.resolve("open"));
            Programs.run(repository.root(), wait.toArray(String[]::new));
            return report("50 runs detached one by one, `max-running = 4`", memory, repository, 50, 1000);
        } finally {
            Files.delete(settings);
        }
    }

    private static boolean report(String work, PeakMemory memory, SampleRepository repository, int runs, int target) {
        boolean met = memory.megabytes() > 0 && memory.megabytes() < target && repository.landed() == runs;
        System.out.printf(
                "| %s | %d MB, landed %d of %d | | | | %d MB, %s |%n",
                work, memory.megabytes(), repository.landed(), runs, target, met ? "met" : "MISSED");
        return met;
    }

    /** Lists a state directory that holds this many copies of one real run's record. */
    Contender listing(int records) {
        RecordedState state = RecordedState.of(tools, records);
        AtomicInteger fullPages = new AtomicInteger();
        Runnable list = () -> fullPages.addAndGet(state.outpost("runs").contains("These are the newest") ? 1 : 0);
        return new Contender(() -> new Contender.Attempt(list, fullPages::get));
    }
}
