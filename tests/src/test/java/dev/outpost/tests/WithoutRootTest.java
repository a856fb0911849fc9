package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.Result;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Root may read and write any file, so only an ordinary user, such as the lab's, meets the modes of files. */
@Tag("engine")
class WithoutRootTest extends Scenario {
    static Stream<Target> hostAndDocker() {
        return Stream.of(Where.LOCAL, Engine.DOCKER);
    }

    @ParameterizedTest
    @MethodSource("hostAndDocker")
    void workArrivesBesideReadOnlyFilesAndAnIgnoredFolderThatNobodyMayEnter(Target where) {
        user.sh("""
                printf 'data\\ncache\\n' > .gitignore; git add .; git commit -qm ignore
                mkdir -m 0 data; echo mine > mine.txt; chmod a-w mine.txt README.md
                """);

        run(current(where, COMMIT + "; echo more >> README.md; mkdir -p cache/a; chmod -R a-w cache")
                .verify("grep -q new new.txt"));

        assertThat(user.sh("git status --porcelain; tail -1 README.md; stat -c %u new.txt; chmod 700 data"))
                .isEqualTo(" M README.md\n?? mine.txt\nmore\n" + user.sh("id -u"));
        assertThat(subjects("main")).isEqualTo("Add new,ignore,first");
    }

    @Test
    void aFolderThatCannotBeWrittenLeavesTheCheckoutWholeUntilTheUserMendsIt() {
        user.sh("mkdir z; echo old > z/file; git add .; git commit -qm z; chmod a-w z");
        String before = checkout();

        Result stopped = resultOf(failure(
                ErrorCode.CONFLICT, current(Where.LOCAL, COMMIT + "; echo loose > a.txt; echo agent > z/file")));

        assertThat(checkout()).isEqualTo(before);
        user.sh("chmod u+w z");
        runs().land(stopped.id());
        assertThat(user.sh("cat a.txt new.txt z/file")).isEqualTo("loose\nnew\nagent");
    }

    @Test
    void aRunInPlaceWorksBesideAnIgnoredFolderThatNobodyMayEnter() {
        user.sh("echo data > .gitignore; git add .; git commit -qm ignore; mkdir -m 0 data");

        run(inPlace(Engine.DOCKER, COMMIT));

        assertThat(user.sh("git status --porcelain; chmod 700 data")).isEmpty();
        assertThat(subjects("main")).isEqualTo("Add new,ignore,first");
    }

    @ParameterizedTest
    @MethodSource("hostAndDocker")
    void yourUnreadableFilesAreNamedAndTheAgentsComeBack(Target where) {
        user.sh(
                "echo mine > locked.txt; mkdir vault; echo mine > vault/a; chmod 0 locked.txt vault; echo open > open.txt");

        Result run = run(current(
                        where,
                        "test -f open.txt; " + COMMIT
                                + "; echo loose > loose.txt; echo x > secret.txt; mkdir shut; echo x > shut/x; chmod 0 secret.txt shut")
                .verify("test -f new.txt"));
        run(job(where, "echo more > more.txt; echo y > second.txt; chmod 0 second.txt")
                .autoCommit(true)
                .verify("test -f more.txt"));

        assertThat(run.notes())
                .contains("You cannot read these, so they are left out: vault/, locked.txt.")
                .noneMatch(note -> note.contains("Git could not read"));
        assertThat(user.sh("cat secret.txt shut/x; git show main:second.txt")).isEqualTo("x\nx\ny");
        assertThat(user.sh("chmod 700 locked.txt vault; cat new.txt loose.txt more.txt locked.txt vault/a"))
                .isEqualTo("new\nloose\nmore\nmine\nmine");
    }
}
