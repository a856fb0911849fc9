package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.result.Result;
import dev.outpost.run.RunFilter;
import dev.outpost.support.Cli;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Listing and finding runs. */
class OverviewTest extends Scenario {
    private Cli.Outcome succeeded(String... arguments) {
        return cli(arguments).expect(0);
    }

    @Test
    void aRunAndItsResumptionsAreOneRowAndFiltersNarrowTheList() {
        local("test -e half || { touch half; exit 1; }; " + COMMIT, "Mend it", "--branch=topic")
                .expect(1);
        String resumed = succeeded("run", "--resume", "topic", "--json")
                .json()
                .path("id")
                .asString();
        local("exit 1", "Give up", "--name=hopeless").expect(1);
        user.sh("git clone -q . ../other");
        local("true", "Elsewhere", "--repo=../other").expect(0);

        assertThat(succeeded("runs").out().lines())
                .hasSize(6)
                .anySatisfy(row -> assertThat(row).contains(resumed + " (2 runs)", "succeeded", "topic", "Mend it"));
        assertThat(succeeded("runs", "--json").json()).hasSize(4);
        assertThat(succeeded("runs", "--status=failed").out())
                .contains("hopeless")
                .doesNotContain("Mend it");
        assertThat(succeeded("runs", "--repo=../other", "--json").json().findValuesAsString("title"))
                .containsExactly("Elsewhere");
        assertThat(succeeded("runs", "--limit=1").out())
                .contains("Elsewhere", "For older ones")
                .doesNotContain("Give up");
        assertThat(succeeded("runs", "--since=1h", "--json").json()).hasSize(4);
        assertThat(succeeded("runs", "--since=2999-01-01").out()).contains("no runs");
        assertThat(new Cli(user).run("runs", "--status=done").expect(2).err()).contains("queued");

        assertThat(succeeded("show", "last").out())
                .as("the last in this repository")
                .contains("Give up");
        assertThat(new Cli(user).in(user.home()).run("show", "last").out()).contains("Elsewhere");
        assertThat(succeeded("logs", "topic").out().lines())
                .allMatch(line -> line.matches("(\\S+ )?\\d\\d:\\d\\d:\\d\\d .*"))
                .anyMatch(line -> line.endsWith(resumed));
    }

    @Test
    void theIndexIsOnlyACacheOfTheRecords() {
        String id = run(job(Where.LOCAL, "true")).id();
        user.sh("""
                cd ../state/runs
                for n in $(seq 10 39); do
                  mkdir 00000000$n
                  sed "s/%1$s/00000000$n/g; s/\\"startedAt\\" : \\"..../\\"startedAt\\" : \\"19$n/" %1$s/record.json > 00000000$n/record.json
                done
                """.formatted(id));
        Supplier<List<String>> newest = () -> runs().list(RunFilter.all().withLimit(3)).stream()
                .map(Result::id)
                .toList();

        assertThat(newest.get()).containsExactly(id, "0000000039", "0000000038");
        assertThat(user.state().resolve("index")).content().hasLineCount(31);
        user.sh("cd ../state; rm -r runs/0000000039; sed -i '/0000000038/s/ / torn/' index");
        assertThat(newest.get()).containsExactly(id, "0000000038", "0000000037");
        assertThat(succeeded("runs").out().lines()).hasSize(24);
    }
}
