package dev.outpost.cli.command;

import dev.outpost.Outpost;
import dev.outpost.cli.option.JobFlags;
import dev.outpost.cli.output.GroupSummary;
import dev.outpost.cli.output.Progress;
import dev.outpost.cli.output.Terminal;
import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.document.Source;
import dev.outpost.io.Program;
import dev.outpost.job.Job;
import dev.outpost.json.GroupResultJson;
import dev.outpost.provider.Placement;
import dev.outpost.result.GroupResult;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.run.Groups;
import dev.outpost.run.Run;
import dev.outpost.run.Runs;
import dev.outpost.settings.JobResolver;
import dev.outpost.store.RunStore;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What a command has of the process that it runs in. */
public record Invocation(Map<String, String> environment, Path directory, Terminal terminal, Signals signals) {
    Outpost outpost() {
        return Outpost.create(environment);
    }

    /** The source of what was typed. */
    Source source() {
        return new Source(Source.Kind.FLAGS, "", directory, Source.home(environment));
    }

    Runs runs() {
        return outpost().runs().in(directory);
    }

    Groups groups() {
        return outpost().groups().in(directory);
    }

    /** The group with this name. A run's whole id is never taken for one. */
    Optional<GroupResult> group(String name) {
        return RunStore.isId(name) ? Optional.empty() : groups().find(name);
    }

    /** Prints how a group stands, as the command's result. */
    void show(GroupResult group) {
        terminal().result(() -> GroupResultJson.of(group), () -> GroupSummary.inFull(group, directory));
    }

    /** Says in one line on stderr that runs need recovery, if any do. */
    public void mentionAbandonedRuns() {
        List<Result> waiting;
        try {
            waiting = runs().needingRecovery();
        } catch (OutpostException unusable) {
            // A command that needs the state directory says what is wrong with it. The others work without.
            return;
        }
        if (!waiting.isEmpty()) {
            String id = waiting.get(0).id();
            terminal.say(
                    waiting.size() == 1
                            ? "Run " + id + " was abandoned: its process died. To save its work: outpost recover " + id
                            : waiting.size()
                                    + " runs were abandoned: their processes died (see outpost runs). To save them and carry on: outpost recover --all --resume");
        }
    }

    /** The job that these layers come to, over the settings or the job that they resume. */
    Job resolve(JobDocument... given) {
        return JobFlags.job(new JobResolver(outpost().host()).withSettings(List.of(given), directory));
    }

    /** Prints the commands from a file in the checkout that are about to run on the host. */
    Job announce(Job job) {
        if (job.options().placement() == Placement.HOST) {
            Stream.of(Option.SETUP, Option.COMMAND, Option.ACP, Option.VERIFY)
                    .flatMap(option -> job.document().values(option).stream())
                    .filter(step -> step.source().isUntrusted())
                    .forEach(step -> terminal.say(Path.of(step.source().place()).getFileName()
                            + " runs this on your machine: " + step.text()));
        }
        return job;
    }

    /** Runs a step that must not be cut short. A signal interrupts it, and the library stops where that is safe. */
    <T> T finish(String finishing, Supplier<T> step) {
        signals.defer(finishing);
        signals.onSignal(Thread.currentThread()::interrupt);
        return step.get();
    }

    /** Runs the job with its progress on stderr. A signal cancels it, and the work is saved before this returns. */
    Result dispatch(Job job) {
        try (Progress progress = Progress.on(terminal)) {
            signals.defer("saving the work");
            Run run = outpost().start(job.toBuilder().listener(progress).build());
            if (run.isOwnedHere()) {
                signals.worksOn(run.id());
                signals.onSignal(run::cancel);
            } else {
                signals.onlyWaits();
            }
            return run.await();
        }
    }

    /** The user's Git in a directory, unmoved by the variables that a surrounding hook or rebase exports. */
    Program git(Path checkout, String... arguments) {
        Map<String, String> own = new HashMap<>(environment);
        own.keySet()
                .removeIf(name -> name.matches("GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|NAMESPACE|.*OBJECT_DIR.*)"));
        return new Program(
                        own,
                        Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
                .in(checkout);
    }
}
