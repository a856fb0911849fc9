package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Threads;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.support.Await;
import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import dev.outpost.support.cloud.CloudStandIn;
import dev.outpost.tests.cloud.Cloud;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Kills the owner and all its children at random moments, and at times the first recovery too. {@code recover} must be all that the user needs. */
@Tag("engine")
@Tag("full")
class CrashSoakTest extends Scenario {
    private static final int KILLS = Integer.getInteger("soak.kills", 300);
    private static final int FIRST_SEED = Integer.getInteger("soak.seed", 1);
    private static final int FILES = 1000;

    /** It prints a line for each thing that it has made, and no such thing may be lost. */
    private static final String AGENT = """
            set -e
            for part in 1 2; do
              mkdir -p part$part
              for file in $(seq %d); do echo "$part $file" > part$part/$file; done
              seq 30000 > part$part/long
              git add part$part
              git commit -qm Part$part --allow-empty -- part$part
              echo made:part$part
            done
            echo loose > loose; echo made:loose
            """.formatted(FILES);

    /** The moment in a landing when Git has begun to write the user's files. */
    private static final String WRITING = "writing";

    /** A kill comes a random time after one of these, up to so many milliseconds. */
    private static final List<Moment> MOMENTS = List.of(
            new Moment("starting", 800),
            new Moment("agent", 600),
            new Moment("fetching", 400),
            new Moment("fetching", 400),
            new Moment("landing", 400),
            new Moment("landing", 400),
            new Moment(WRITING, 60),
            new Moment(WRITING, 60),
            new Moment("cleaning up", 400));

    private record Moment(String phase, int longest) {}

    /** Those with the checkout's files on this machine come up more often, since they have more modes. */
    private static final List<String> PROVIDERS = List.of(
            "LOCAL",
            "LOCAL",
            "LOCAL",
            "DOCKER",
            "DOCKER",
            "PODMAN",
            "DOCKER_ISOLATED",
            "PODMAN_ISOLATED",
            "KUBERNETES",
            "VERCEL",
            "DAYTONA");

    private CloudStandIn cloud;

    static IntStream seeds() {
        return IntStream.range(FIRST_SEED, FIRST_SEED + KILLS);
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void nothingIsLostAndNothingIsLeftToDoByHand(int seed) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        String where = pick(random, PROVIDERS);
        List<String> flags = prepare(where);
        boolean remote = !List.of("LOCAL", "DOCKER", "PODMAN").contains(where);
        String mode = pick(
                random,
                remote
                        ? List.of("--branch-mode=integrate", "--branch=side")
                        : List.of(
                                "--branch-mode=integrate",
                                "--branch=side",
                                "--branch-mode=current",
                                "--branch-mode=current",
                                "--in-place"));
        List<String> command = new ArrayList<>(List.of("run", mode, "--command=" + AGENT));
        command.addAll(flags);
        if (random.nextBoolean()) {
            command.add("--verify=test -f part2/long");
        }
        user.sh("echo mine >> README.md; echo untracked > notes");

        String heard = kill(command, random);
        Result run = runs().list().get(0);
        if (random.nextInt(4) == 0) {
            try (Cli.Started first = new Cli(user).start("recover", run.id())) {
                Threads.sleep(Duration.ofMillis(300 + random.nextInt(1500)));
                first.killWithChildren();
                first.await();
            }
        }
        new Cli(user).run("recover", run.id()).expect(0);

        run = runs().get(run.id());
        String story = where + " " + mode + "\n" + heard + "\n" + run.toJson();
        assertThat(runs().needingRecovery()).as(story).isEmpty();
        assertThat(
                        user.sh(
                                "git fsck --no-dangling; find .git -name '*.lock' -o -name 'tmp_outpost*'; tail -1 README.md; cat notes"))
                .as(story)
                .isEqualTo("mine\nuntracked");
        if (!mode.equals("--in-place")) {
            assertThat(user.sh("git status --porcelain | grep -vx '?? loose'"))
                    .as(story)
                    .isEqualTo(" M README.md\n?? notes");
        }
        for (String made : Pattern.compile("made:(\\w+)")
                .matcher(heard)
                .results()
                .map(match -> match.group(1))
                .toList()) {
            String file = made.equals("loose") ? made : made + "/long";
            assertThat(user.sh("{ git show %s:%s || git show side:%<s || cat %<s; } 2>/dev/null | tail -1"
                            .formatted(run.recoveryRef().orElse("main"), file)))
                    .as(story)
                    .isEqualTo(made.equals("loose") ? "loose" : "30000");
        }
        finish(run, mode, story);
    }

    /** Returns the flags that choose the provider. */
    private List<String> prepare(String provider) {
        return switch (provider) {
            case "LOCAL" -> Where.LOCAL.flags();
            case "KUBERNETES" -> List.of("--sandbox=kubernetes", "--image=" + Lab.image());
            case "VERCEL", "DAYTONA" -> {
                Cloud vendor = Cloud.valueOf(provider);
                cloud = vendor.standIn();
                user.environment().putAll(cloud.environment());
                FileTrees.write(
                        user.home().resolve(".config/outpost/config.toml"),
                        "[" + vendor.word() + "]\napi-url = '" + cloud.url() + "'");
                yield List.of("--sandbox=" + vendor.word());
            }
            default -> Engine.valueOf(provider).flags();
        };
    }

    @AfterEach
    void noRemoteSandboxIsLeft() {
        try (CloudStandIn used = cloud) {
            Await.until(
                    "the cloud has no sandbox",
                    () -> used == null || used.sandboxes().isEmpty());
        }
        for (Result run : runs().list()) {
            if (run.provider().equals("kubernetes")) {
                Await.until(
                        "the pod is gone",
                        () -> user.sh("kubectl get pod --ignore-not-found -o name outpost-" + run.id())
                                .isEmpty());
            }
        }
    }

    /** Returns what the owner had printed. A run that ends before its moment has come is replaced by another. */
    private String kill(List<String> command, Random random) {
        Moment moment = pick(random, MOMENTS);
        for (int longest = moment.longest(); ; longest = longest / 3 + 1) {
            user.sh("cp -a ../repo ../fresh");
            try (Cli.Started owner = new Cli(user).start(command.toArray(String[]::new))) {
                String awaited = longest < 20 ? "fetching" : moment.phase();
                while (owner.isAlive() && !hasBegun(awaited, owner.err())) {
                    Threads.sleep(Duration.ofMillis(2));
                }
                Threads.sleep(Duration.ofMillis(random.nextInt(longest)));
                owner.killWithChildren();
                Cli.Outcome outcome = owner.await();
                if (outcome.status() == 137) {
                    return outcome.err();
                }
                outcome.expect(0);
            }
            user.sh("cd ..; rm -rf repo state; mv fresh repo");
        }
    }

    private boolean hasBegun(String phase, String printed) {
        return phase.equals(WRITING)
                ? printed.contains("] cleaning up")
                        || Files.exists(user.repository().resolve("part1"))
                : printed.contains("] " + phase);
    }

    /** The commands that Outpost offers bring the job to its end. */
    private void finish(Result recovered, String mode, String story) {
        Result run = recovered;
        if (run.status() != Status.SUCCEEDED) {
            Cli.Outcome resumed = new Cli(user).run("run", "--resume", run.id(), "--json");
            assertThat(resumed.status()).as(story + "\n" + resumed).isZero();
            run = runs().get(resumed.json().path("id").asString());
        }
        String branch = mode.equals("--branch=side") ? "side" : "main";
        assertThat(user.sh(
                        "git ls-tree -r " + branch + " | grep -c part; git diff --name-only HEAD; tail -1 README.md"))
                .as(story + "\n" + run.toJson())
                .isEqualTo(2 * (FILES + 1) + "\nREADME.md\nmine");
    }
}
