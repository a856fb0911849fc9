package dev.outpost.cli.command;

import dev.outpost.Outpost;
import dev.outpost.cli.option.JobFlags;
import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.io.FileTrees;
import dev.outpost.io.Json;
import dev.outpost.io.Scripts;
import dev.outpost.job.GroupOptions;
import dev.outpost.job.Job;
import dev.outpost.job.SandboxOptions;
import dev.outpost.job.Speculation;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.run.CallerAccess;
import dev.outpost.run.Run;
import dev.outpost.run.RunFilter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Real runs of a scripted agent in several states, on the host unless a sandbox is named. Their made-up spending stays out of the user's records. */
final class ServedDemo {
    private static final String CHECK = "sh check.sh";

    private final Invocation invocation;
    private final Path repository;
    private final Outpost outpost;
    private final Job defaults;

    ServedDemo(Invocation invocation, Path top, JobDocument given) {
        this.invocation = invocation;
        repository = top.resolve("shop");
        Map<String, String> environment = new HashMap<>(invocation.environment());
        if (!given.has(Option.SANDBOX)) {
            // The user has not chosen the host, so no real agent that the form names may find a credential there.
            environment.keySet().retainAll(Set.of("PATH", "LANG", "LC_ALL", "TMPDIR", "TZ"));
            environment.put("HOME", top.toString());
        }
        environment.put("OUTPOST_HOME", top.resolve("state").toString());
        environment.put("XDG_CONFIG_HOME", top.resolve("config").toString());
        outpost = Outpost.create(environment);
        JobDocument scripted = JobDocument.EMPTY
                .with(Option.SANDBOX, "local")
                .with(Option.ACP, Scripts.text(ServedDemo.class, "scripted-agent.sh"))
                .with(Option.ACP_NAME, "scripted")
                .with(Option.PRICE, "scripted=3/0.3/15")
                .with(Option.VERIFY, CHECK)
                .with(Option.BRANCH_MODE, "integrate");
        defaults = JobFlags.job(given.over(scripted));
    }

    void serve() {
        FileTrees.write(repository.resolve("src/cart.js"), """
                /** The price of everything in the cart, in cents. */
                export function total(items) {
                  let sum = 0;
                  for (const item of items) {
                    sum += item.price * item.count;
                  }
                  return sum;
                }
                """);
        FileTrees.write(repository.resolve("check.sh"), """
                if grep -n toFixed src/*.js; then echo 'FAILED: prices must stay whole cents'; exit 1; fi
                echo 'Prices are whole cents.'
                """);
        DemoRepository.fill(repository, invocation);
        invocation
                .terminal()
                .say("Made a scratch repository in " + repository
                        + "\nScripted agents are at work in it. That takes a few seconds.");
        CallerAccess access = outpost.callerAccess(List.of(repository), defaults);
        try {
            invocation.finish("saving the work", () -> work(access));
            new Serving(invocation, outpost, access).http(new Serving.Http("127.0.0.1", 0, null, false));
        } finally {
            outpost.runs()
                    .list(RunFilter.all().withCondition(run -> !run.status().hasEnded()))
                    .forEach(run -> outpost.runs().cancel(run.id()));
        }
    }

    private Run work(CallerAccess access) {
        Function<String, Job> held = brief ->
                access.job(Json.object().put("brief", brief).put("review", true).toString());
        outpost.dispatch(access.job(
                Json.object().put("brief", "Fix the broken link in the README.").toString()));
        SandboxOptions options = held.apply("-").options();
        GroupOptions.Builder pages = GroupOptions.builder(options).name("help-pages");
        Stream.of("shipping", "returns", "payment")
                .forEach(topic -> pages.task(
                        topic, held.apply("Write a help page on " + topic + ".").task()));
        outpost.batch(pages.build());
        GroupOptions.Builder candidates = GroupOptions.builder(options).name("simpler-total");
        Stream.of("reduce", "helper")
                .forEach(way -> candidates.task(
                        way,
                        held.apply("Simplify the cart's total. Try: " + way).task()));
        outpost.speculate(Speculation.of(candidates.build())
                .withScore("echo $((100 - $(wc -l <src/cart.js)))")
                .integrating());
        try {
            outpost.dispatch(held.apply("Round the cart's total."));
        } catch (OutpostException e) {
            if (e.code() != ErrorCode.CHECK_FAILED) {
                throw e;
            }
        }
        outpost.dispatch(held.apply("Let a discount code lower the cart's total."));
        return outpost.detach(held.apply("Write the release notes."));
    }
}
