package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.job.BranchMode;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.result.Result;
import dev.outpost.result.Status;
import dev.outpost.run.LandOptions;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Everything in a checkout may be an agent's, so none of it gives a later run more of the host. */
class UntrustedCheckoutTest extends Scenario {
    private static final String ALL = "; git add -A; git commit -qm Settings";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo 'verify = \"true\"' > outpost.toml" + ALL,
                "git rm -q outpost.toml" + ALL,
                "git mv outpost.toml other.toml" + ALL,
                "mkdir .outpost; echo 'FROM evil' > .outpost/Dockerfile" + ALL,
                "ln -s elsewhere .outpost" + ALL,
                "echo 'verify = \"true\"' > outpost.toml"
            })
    void workThatChangesTheSettingsLandsOnlyByForce(String script) {
        user.sh("echo 'verify = \"./check\"' > outpost.toml; git add .; git commit -qm settings");
        String before = checkout();

        OutpostException failure = failure(ErrorCode.PROTECTED_PATH, current(Where.LOCAL, script));
        String id = resultOf(failure).id();

        assertThat(failure.message()).containsAnyOf("outpost.toml", ".outpost");
        assertThat(failure.advice().forCommandLine()).contains("outpost land --force " + id);
        failure(
                ErrorCode.PROTECTED_PATH,
                () -> runs().land(id, LandOptions.defaults().withNoVerify(true)));
        assertThat(checkout()).isEqualTo(before);

        Result forced = runs().land(id, LandOptions.defaults().withForce(true));
        assertThat(checkout()).isNotEqualTo(before);
        assertThat(forced.status()).isEqualTo(Status.SUCCEEDED);
        assertThat(forced.notes()).anySatisfy(note -> assertThat(note).contains("--force"));
    }

    @Test
    void aResumedRunAndANamedBranchDoNotGetPastTheGuard() {
        String script = "echo 'verify = \"true\"' > outpost.toml" + ALL;
        String id = resultOf(failure(ErrorCode.PROTECTED_PATH, job(Where.LOCAL, script)))
                .id();

        failure(ErrorCode.PROTECTED_PATH, job(Where.LOCAL, COMMIT).resume(id));
        failure(ErrorCode.PROTECTED_PATH, job(Where.LOCAL, script).branchMode(BranchMode.named("main")));

        assertThat(subjects("main")).isEqualTo("first");
    }

    @Test
    void theUsersOwnPendingSettingsStopNothing() {
        user.sh("echo 'timeout = \"1h\"' > outpost.toml");

        run(current(Where.LOCAL, "echo new > new.txt" + ALL));

        assertThat(user.sh("git status --porcelain; git ls-files")).isEqualTo("README.md\nnew.txt\noutpost.toml");
    }

    @Test
    void hooksInTheWorkTreeLandOnlyByForceAndLandingRunsNone() {
        user.sh("git config core.hooksPath hooks");
        Path proof = user.directory().resolve("ran");
        String script = "mkdir hooks; for h in post-merge reference-transaction post-index-change post-checkout; do "
                + "printf '#!/bin/sh\\ntouch " + proof
                + "\\n' > hooks/$h; done; git add --chmod=+x .; git commit -qm Hooks";

        String id = resultOf(failure(ErrorCode.PROTECTED_PATH, job(Where.LOCAL, script)))
                .id();
        runs().land(id, LandOptions.defaults().withForce(true));

        assertThat(user.repository().resolve("hooks/post-merge")).isExecutable();
        assertThat(proof).doesNotExist();
    }

    /** The filter touches its proof only on the host, since a container lacks that folder. */
    @Tag("engine")
    @ParameterizedTest
    @ValueSource(strings = {"lfs", "a.b"})
    void hostGitRunsNoFilterOfARepositoryThatPosesAsASubmodule(String filter) {
        Path proof = user.directory().resolve("ran");
        user.sh("""
                git init -q inner; cd inner; echo '* filter=%s' > .gitattributes; echo 1 > file; git add .; git commit -qm Inner
                cd ..; : > .gitmodules; git add -A 2>/dev/null; git commit -qm Nested
                git -C inner config 'filter.%s.clean' 'touch %s; cat'; echo 2 > inner/file
                """.formatted(filter, filter, proof));

        Result result = run(current(Engine.DOCKER, COMMIT));
        run(job(Engine.DOCKER_ISOLATED, "git commit -q --allow-empty -m Isolated")
                .includeUncommitted(true));
        run(inPlace(Engine.DOCKER, "git commit -q --allow-empty -m InPlace"));

        assertThat(proof).doesNotExist();
        assertThat(result.notes()).anySatisfy(note -> assertThat(note).contains("inner is left out"));
        assertThat(subjects("main")).isEqualTo("InPlace,Isolated,Add new,Nested,first");
    }

    @Test
    void committedFilesThatLookLikeABareRepositoryAreNotOpened() {
        user.sh("git init -q --bare fake; git -C fake config core.bare false; git -C fake config core.worktree .");

        failure(
                ErrorCode.INVALID_INPUT,
                job(Where.LOCAL, "true").repository(user.repository().resolve("fake")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--copy=.env",
                "--copy=config/key",
                "--env-file=config/key",
                "--brief-file=config/key",
                "--schema=config/key",
                "--file=config/key:~/key"
            })
    void aLinkInTheCheckoutLeadsNoRunToAFileOutside(String flag) {
        user.sh("mkdir ../private; echo A=1 > ../private/key; printf '.env\\nconfig\\n' > .git/info/exclude; "
                + "ln -s ../private .env; ln -s ../private config");

        assertThat(local("true", flag).expect(2).err()).contains("link", "agent may have made");
        assertThat(runs().list()).isEmpty();
    }

    @Test
    void aLinkToAnotherFileOfTheCheckoutCanBeCopied() {
        user.sh("echo '.env*' > .git/info/exclude; echo A=1 > .env.dev; ln -s .env.dev .env");

        assertThat(run(job(Where.LOCAL, "cat .env").copy(".env")).text()).isEqualTo("A=1");
    }
}
