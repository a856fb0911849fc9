package dev.outpost.bench;

import dev.outpost.Outpost;
import dev.outpost.job.Job;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.bubblewrap.BubblewrapSandboxProvider;
import dev.outpost.provider.docker.DockerSandboxProvider;
import dev.outpost.run.Sandbox;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs the races and prints a Markdown table. Exits with 1 if a target is missed or a commit of Outpost's is lost. */
public final class Bench {
    private static final int SMALL = 100;
    private static final int AT_ONCE = 16;

    private final Tools tools;
    private boolean missed;

    private Bench(Tools tools) {
        this.tools = tools;
    }

    /** Arguments: the outpost command, Sandcastle's script, the image, a scratch directory, and the races unless all. */
    public static void main(String[] args) {
        Bench bench = new Bench(new Tools(args[0], args[1], args[2], Path.of(args[3])));
        Map<String, Runnable> races = new LinkedHashMap<>();
        races.put("small", bench::small);
        races.put(
                "warm",
                () -> bench.warm(
                        "`dispatch` in a warm JVM",
                        DockerSandboxProvider.builder().image(args[2]).build(),
                        1.5));
        races.put("bubblewrap", bench::bubblewrap);
        races.put("turn", bench::turn);
        races.put("batch", bench::batch);
        races.put("floors", bench::floors);
        races.put("large", bench::large);
        races.put("huge", bench::huge);
        races.put("cache", () -> List.of(1, 10).forEach(bench::cache));
        races.put("prepared", () -> List.of(1, 10).forEach(bench::prepared));
        races.put("detached", () -> bench.missed |= !new ManyRuns(bench.tools).detachedBatch());
        races.put("queued", () -> bench.missed |= !new ManyRuns(bench.tools).detachedRuns());
        races.put("listing", bench::listing);
        races.put("gateway", () -> GatewaySpeed.measure(bench.tools));
        races.put("server", () -> bench.missed |= !ServerLoad.measure(bench.tools));
        List<String> chosen = args.length > 4 ? List.of(args).subList(4, args.length) : List.copyOf(races.keySet());
        if (!races.keySet().containsAll(chosen)) {
            System.err.println("The races are: " + String.join(" ", races.keySet()));
            System.exit(2);
        }
        System.out.println("| Work | Outpost | Against | Its time | Ratio | Target |\n|---|---|---|---|---|---|");
        chosen.stream().map(races::get).forEach(Runnable::run);
        System.exit(bench.missed ? 1 : 0);
    }

    private void small() {
        againstBoth("`outpost run`, 100 files", SMALL, 15, 0.5, "integrate");
    }

    private void large() {
        againstBoth("`outpost run`, 20,000 files", 20_000, 7, 0.2, "integrate", "current");
    }

    private void againstBoth(String work, int files, int rounds, double target, String... modes) {
        List<Contender> outposts = Stream.of(modes)
                .map(mode -> Contender.on(
                        one(files),
                        repository -> tools.outpostRun(repository, "--image", tools.image(), "--branch-mode", mode)))
                .toList();
        Contender peer = Contender.on(one(files), repository -> tools.sandcastle(repository, 1));
        Contender bare = Contender.on(one(files), tools::dockerRun);
        Contender.race(
                2,
                rounds,
                Stream.concat(outposts.stream(), Stream.of(peer, bare)).toArray(Contender[]::new));
        for (int i = 0; i < modes.length; i++) {
            report(work + ", `" + modes[i] + "`", outposts.get(i), "Sandcastle", peer, 1, target);
        }
        report("", outposts.get(modes.length - 1), "`docker run`", bare, 1, Double.POSITIVE_INFINITY);
    }

    private void bubblewrap() {
        Contender outpost = Contender.on(
                one(SMALL),
                repository -> tools.outpostRun(repository, "--sandbox", "bubblewrap", "--branch-mode", "integrate"));
        Contender peer = Contender.on(one(SMALL), repository -> tools.sandcastle(repository, 1));
        Contender.race(2, 15, outpost, peer);
        report("`outpost run` on bubblewrap", outpost, "Sandcastle on Docker", peer, 1, 0.35);
        warm("`dispatch` on bubblewrap in a warm JVM", BubblewrapSandboxProvider.create(), 0.6);
    }

    private void huge() {
        Contender huge = Contender.on(one(200_000), tools::outpostRun);
        Contender large = Contender.on(one(20_000), tools::outpostRun);
        Contender.race(2, 5, huge, large);
        report("`outpost run`, 200,000 files", huge, "Outpost, 20,000 files", large, 1, 12);
    }

    private void cache(int scale) {
        SampleRepository repository = SampleRepository.create(tools.scratch(), SMALL);
        List<String> run = List.of("run", "--cache", "large:~/large");
        tools.command(repository, run, "cd ~/large && " + fill(scale));
        againstNone("A cache", scale, repository, run, "mktemp -p ~/large && test -f ~/large/1/xaa");
    }

    private void prepared(int scale) {
        SampleRepository repository = SampleRepository.create(tools.scratch(), SMALL);
        Programs.run(
                repository.root(), "sh", "-c", "echo large >.gitignore && git add .gitignore && git commit -qm Ignore");
        againstNone(
                "A prepared environment",
                scale,
                repository,
                List.of("run", "--prepare", "mkdir large && cd large && " + fill(scale)),
                "mktemp -p large && test -f large/1/xaa");
    }

    /** Makes 500 MB in 25,000 files, so many times. */
    private static String fill(int scale) {
        return "for folder in $(seq " + 250 * scale
                + "); do mkdir $folder && head -c 2000000 /dev/urandom | split -b 20000 - $folder/x; done";
    }

    private void againstNone(String what, int scale, SampleRepository repository, List<String> run, String addOne) {
        Contender with = Contender.on(
                () -> repository, same -> tools.command(same, run, addOne + " && " + SampleRepository.COMMIT_ONE_FILE));
        Contender without = Contender.on(one(SMALL), tools::outpostRun);
        Contender.race(2, 9, with, without);
        report(
                String.format(Locale.ROOT, "%s of %,d MB in %,d files", what, 500 * scale, 25_000 * scale),
                with,
                "None",
                without,
                1,
                2);
        Programs.run(repository.root(), tools.outpost(), "cache", "clear");
    }

    private void listing() {
        Contender many = new ManyRuns(tools).listing(10_000);
        Contender few = new ManyRuns(tools).listing(100);
        Contender.race(2, 15, many, few);
        report("`outpost runs`, 10,000 records", many, "100 records", few, 1, 2);
    }

    private void warm(String work, SandboxProvider provider, double target) {
        Outpost library = Outpost.create();
        SampleRepository repository = SampleRepository.create(tools.scratch(), SMALL);
        Job job = Job.of(
                Tools.task(),
                tools.options(repository).toBuilder().sandboxProvider(provider).build());
        Contender outpost = Contender.on(() -> repository, same -> library.dispatch(job));
        Contender bare = Contender.on(one(SMALL), tools::dockerRun);
        Contender.race(10, 21, outpost, bare);
        report(work, outpost, "`docker run`", bare, 1, target);
    }

    private void turn() {
        SampleRepository mounted = SampleRepository.create(tools.scratch(), SMALL);
        SampleRepository repository = SampleRepository.create(tools.scratch(), SMALL);
        String container = tools.dockerStart(mounted);
        try (Sandbox sandbox = Outpost.create().open(tools.options(repository))) {
            // A turn's commits come back to a ref, and are merged when the caller asks.
            AtomicInteger collected = new AtomicInteger();
            Contender outpost = new Contender(() -> new Contender.Attempt(
                    () -> collected.set(sandbox.dispatch(Tools.task()).commits().size()), collected::get));
            Contender bare = Contender.on(() -> mounted, same -> tools.dockerExec(container));
            Contender.race(10, 21, outpost, bare);
            report("A further turn in an open sandbox", outpost, "`docker exec`", bare, 1, 3);
        } finally {
            tools.dockerRemove(container);
        }
    }

    /** Each attempt gets a new repository, since a merge that failed may be left half done. */
    private void batch() {
        Supplier<SampleRepository> fresh = () -> SampleRepository.create(tools.scratch(), SMALL);
        Contender outpost = Contender.on(fresh, repository -> tools.outpostBatch(repository, AT_ONCE));
        Contender peer = Contender.on(fresh, repository -> tools.sandcastle(repository, AT_ONCE));
        Contender.race(1, 5, outpost, peer);
        report("`outpost batch --parallel 16`", outpost, "Sandcastle", peer, AT_ONCE, 0.55);
    }

    /** Parts of a run that no tuning of its steps removes. They commit nothing. */
    private void floors() {
        Contender engine = Contender.on(one(SMALL), repository -> tools.engineCalls(repository, 1));
        Contender start = Contender.on(one(SMALL), repository -> tools.outpostRun(repository, "--print-job"));
        Contender peer = Contender.on(one(SMALL), repository -> tools.sandcastle(repository, 1));
        Contender bare = Contender.on(one(SMALL), tools::dockerRun);
        Contender.race(2, 15, engine, start, peer, bare);
        reportFloor("The three engine calls of a run", engine, "`docker run`", bare, 1);
        reportFloor("The three engine calls of a run", engine, "Sandcastle", peer, 1);
        reportFloor("The JVM's start, up to `outpost run --print-job`", start, "Sandcastle", peer, 1);

        Contender engineBatch = Contender.on(one(SMALL), repository -> tools.engineCalls(repository, AT_ONCE));
        Contender peerBatch = Contender.on(
                () -> SampleRepository.create(tools.scratch(), SMALL),
                repository -> tools.sandcastle(repository, AT_ONCE));
        Contender.race(0, 3, engineBatch, peerBatch);
        reportFloor("The engine calls of 16 runs at once", engineBatch, "Sandcastle", peerBatch, AT_ONCE);
    }

    private static void reportFloor(String work, Contender floor, String name, Contender other, int commits) {
        System.out.printf(
                Locale.ROOT,
                "| %s | %s | %s | %s | %.2f | |%n",
                work,
                floor.describe(0),
                name,
                other.describe(commits),
                floor.median() / other.median());
    }

    private Supplier<SampleRepository> one(int files) {
        SampleRepository repository = SampleRepository.create(tools.scratch(), files);
        return () -> repository;
    }

    private void report(String work, Contender outpost, String name, Contender other, int commits, double target) {
        double ratio = outpost.median() / other.median();
        boolean met = ratio <= target && outpost.alwaysLanded(commits);
        missed |= !met;
        System.out.println("| "
                + String.join(
                        " | ",
                        work,
                        work.isEmpty() ? "" : outpost.describe(commits),
                        name,
                        other.describe(commits),
                        String.format(Locale.ROOT, "%.2f", ratio),
                        Double.isInfinite(target) ? "" : target + (met ? ", met" : ", MISSED"))
                + " |");
    }
}
