package dev.outpost.bench;

import dev.outpost.Outpost;
import dev.outpost.result.Result;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** A repository with a state directory of its own. */
record RecordedState(Tools tools, SampleRepository repository, Path state) {
    /** It holds this many copies of one real run's record. */
    static RecordedState of(Tools tools, int records) {
        try {
            RecordedState made = new RecordedState(
                    tools,
                    SampleRepository.create(tools.scratch(), 100),
                    Files.createTempDirectory(tools.scratch(), "state"));
            made.outpost("run", "--sandbox", "local", "--command", SampleRepository.COMMIT_ONE_FILE);
            Result run = made.run("last");
            Path runs = made.state.resolve("runs");
            String record = Files.readString(runs.resolve(run.id()).resolve("record.json"));
            for (int number = 1; number < records; number++) {
                String id = UUID.randomUUID().toString().replace("-", "").substring(0, 10);
                Path folder = Files.createDirectory(runs.resolve(id));
                Files.createFile(folder.resolve("owner"));
                Files.writeString(
                        folder.resolve("record.json"),
                        record.replace(run.id(), id)
                                .replace(
                                        run.startedAt().toString(),
                                        run.startedAt().minusSeconds(number).toString()));
            }
            return made;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Result run(String name) {
        return Outpost.create(Map.of("OUTPOST_HOME", state.toString())).runs().get(name);
    }

    ProcessBuilder command(String... words) {
        ProcessBuilder command = new ProcessBuilder(Stream.concat(Stream.of(tools.outpost()), Stream.of(words))
                        .toList())
                .directory(repository.root().toFile());
        command.environment().put("OUTPOST_HOME", state.toString());
        return command;
    }

    String outpost(String... words) {
        return Programs.run(command(words));
    }
}
