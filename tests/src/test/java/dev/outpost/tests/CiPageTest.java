package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.support.Cli;
import dev.outpost.support.Lab;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs the last step of docs/ci.md as it is written. It needs the lab's {@code jq}. */
@Tag("engine")
class CiPageTest extends Scenario {
    @Test
    void theCommitsOfARunThatSucceededOutliveTheRunnerWithoutAPush() {
        String page = FileTrees.readIfPresent(Lab.root().resolve("docs/ci.md"));
        int start = page.indexOf("outpost recover --all");
        user.sh("git clone -q . ../origin; mkdir ../out");
        local(COMMIT, "--branch=agent/7").expect(0);
        new Cli(user).install();

        user.sh("OUT=../out\n" + page.substring(start, page.indexOf("```", start)));

        assertThat(user.sh("cd ../origin; git fetch -q ../out/*.bundle HEAD; git show FETCH_HEAD:new.txt"))
                .isEqualTo("new");
    }
}
