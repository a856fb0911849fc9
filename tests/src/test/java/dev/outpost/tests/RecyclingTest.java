package dev.outpost.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.outpost.Outpost;
import dev.outpost.event.Phase;
import dev.outpost.io.FileTrees;
import dev.outpost.job.Job;
import dev.outpost.result.ErrorCode;
import dev.outpost.run.Retention;
import dev.outpost.run.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A run in a large repository gets the files of an earlier one, and must not be able to tell. */
class RecyclingTest extends Scenario {
    /** Everything that can be seen of a tree, but for times and inode numbers. */
    private static final String DESCRIBE = """
            find . -name .git -printf 'git %p\\n' -prune -o -type d -printf '%p %y %m\\n' -o -printf '%p %y %m %n %l\\n' | sort
            find . -name .git -prune -o -type f -exec cksum {} + | sort
            git status --porcelain --ignored; git ls-files -v | cksum
            """;

    @BeforeEach
    void makeItLarge() {
        user.sh("""
                for folder in a b c d e f g h; do
                  mkdir -p src/$folder; for file in $(seq 100 229); do echo "$folder $file" > src/$folder/$file; done
                done
                ln -s src/a link; echo 'ignored*' > .gitignore; git add .; git commit -qm Large
                """);
    }

    @Tag("engine")
    @Test
    void nothingThatAnAgentDidReachesTheNextRun() {
        String fresh = fresh(job(Engine.DOCKER, DESCRIBE));
        String birth = birthOfAnUntouchedFile();
        // Each forgery keeps the file's size, inode and time, and comes within a second of the checkout.
        failure(ErrorCode.AGENT_FAILED, job(Engine.DOCKER, """
                forge() { cp -p $1 /tmp/time; printf X | dd of=$1 conv=notrunc status=none; touch -r /tmp/time $1; }
                forge README.md; forge src/h/100; forge src/a/100; git update-index --assume-unchanged src/a/100
                forge src/a/101; git update-index --skip-worktree src/a/101
                echo secret > ignored; echo secret > src/a/ignored; mkdir src/a/empty; mkfifo src/a/fifo
                git init -q src/b; git -C src/b config core.fsmonitor 'touch /tmp/ran'
                chmod 600 src/b/100; ln src/b/101 /outpost/workspace/hard; touch -d 2001-01-01 src/b/102
                mv src/c src/swap; mv src/d src/c; mv src/swap src/d
                mv src/e /tmp/e; ln -s /etc src/e; rm link; ln -s /etc link
                rm src/f/100; mkdir src/f/100; echo secret > src/f/100/inner
                chmod 1777 src/g; chmod 500 src/f; chmod 700 .; exit 1
                """));

        assertThat(spares()).hasSize(1);
        assertThat(run(job(Engine.DOCKER, DESCRIBE)).text()).isEqualTo(fresh);
        assertThat(run(job(Engine.DOCKER, "find . -type f ! -newermt 2002-01-01"))
                        .text())
                .isEmpty();
        assertThat(birthOfAnUntouchedFile()).isEqualTo(birth);
    }

    @Test
    void aFoldersAttributesAreShed() {
        run(at(Phase.COLLECTING, job(Where.MOUNTED, "true"), () -> {
            try {
                attributes(FileTrees.list(user.state().resolve("workspaces")).get(0))
                        .write("left", ByteBuffer.wrap(new byte[] {1}));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            user.sh("touch ../marked");
        }));

        assertThat(user.directory().resolve("marked")).exists();
        assertThatCode(() -> assertThat(attributes(spares().get(0)).list()).isEmpty())
                .doesNotThrowAnyException();
    }

    @Tag("engine")
    @Test
    void theTreeFollowsTheUsersCommitsAttributesAndSettings() {
        run(job(Engine.DOCKER, COMMIT));
        for (String change : List.of(
                "git rm -qr src/a link; echo now > src/a; mkdir link; echo x > link/x; chmod +x src/b/100; git add .",
                "echo 'src/c/* text eol=crlf' > .gitattributes; git add .gitattributes",
                "git rm -q .gitattributes",
                "echo 'src/d/* text eol=crlf' > .git/info/attributes")) {
            user.sh("for n in $(seq 130); do echo $n > src/h/more-$n; done; git add src/h; " + change
                    + "; git commit -q --allow-empty -m Change");
            assertThat(spares()).isNotEmpty();
            assertThat(run(job(Engine.DOCKER, DESCRIBE)).text())
                    .as(change)
                    .isEqualTo(fresh(job(Engine.DOCKER, DESCRIBE)));
        }
    }

    @Test
    void copiesAndPendingEditsStayOutOfTheSpareAndOfLaterRuns() {
        user.sh("echo secret > src/a/ignored; echo secret > untracked; echo pending > src/b/100");
        Job.Builder copying =
                job(Where.MOUNTED, "cat src/a/ignored src/b/100; ls").copy("src/a/ignored");

        assertThat(run(copying.includeUncommitted(true)).text())
                .startsWith("secret\npending\n")
                .contains("untracked");
        assertThat(user.sh("grep -rl secret ../state/spares || true")).isEmpty();
        assertThat(spares()).hasSize(1);
        user.sh("echo other > src/a/ignored");
        assertThat(run(copying.includeUncommitted(false)).text())
                .startsWith("other\nb 100\n")
                .doesNotContain("untracked");
        assertThat(spares()).hasSize(1);
    }

    @Tag("engine")
    @Test
    void submodulesAndLfsFilesAreAsInANewTree() {
        user.sh("""
                git init -q ../library; cd ../library; echo one > file; git add .; git commit -qm One; cd ../repo
                git submodule -q add ../library library; git lfs install >/dev/null; git lfs track '*.bin' >/dev/null
                echo content > src/h/large.bin; git add .; git commit -qm More; mv .git/lfs/objects ../unfetched
                """);
        assertThat(run(job(Engine.DOCKER, "cat src/h/large.bin; echo two > library/file; touch library/new"))
                        .text())
                .startsWith("version https://git-lfs");
        user.sh("rm -rf .git/lfs/objects; mv ../unfetched .git/lfs/objects");

        Job.Builder look = job(Engine.DOCKER, DESCRIBE + "cat library/file src/h/large.bin");
        assertThat(run(look).text()).endsWith("one\ncontent").isEqualTo(fresh(look));
        assertThat(spares()).hasSize(1);
    }

    @Test
    void sparesAreBoundedAndPruned() {
        user.environment().put("OUTPOST_SPARE_TREES", "2");
        List<Sandbox> open = Stream.generate(() ->
                        user.outpost().open(job(Where.MOUNTED, "true").build().options()))
                .limit(3)
                .toList();
        open.forEach(Sandbox::close);
        assertThat(spares()).hasSize(2);

        user.outpost().runs().prune(Retention.standard());
        assertThat(spares()).isEmpty();

        user.environment().put("OUTPOST_SPARE_TREES", "many");
        assertThat(failure(ErrorCode.INVALID_INPUT, job(Where.MOUNTED, "true")).message())
                .contains("OUTPOST_SPARE_TREES");
    }

    private String fresh(Job.Builder job) {
        Map<String, String> environment = new HashMap<>(user.environment());
        environment.put("OUTPOST_SPARE_TREES", "0");
        return Outpost.create(environment).dispatch(job.build()).text();
    }

    /** The same answer twice shows that the file was not written again. */
    private String birthOfAnUntouchedFile() {
        return run(job(Engine.DOCKER, "stat -c '%i %y' src/h/200")).text();
    }

    private List<Path> spares() {
        return FileTrees.list(user.state().resolve("spares"));
    }

    private static UserDefinedFileAttributeView attributes(Path holder) {
        return Files.getFileAttributeView(holder.resolve("tree/src/a"), UserDefinedFileAttributeView.class);
    }
}
