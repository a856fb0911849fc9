package dev.outpost.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.outpost.io.FileTrees;
import dev.outpost.support.Lab;
import dev.outpost.support.Scratch;
import dev.outpost.testkit.model.Gate;
import dev.outpost.testkit.model.ScriptedModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * A new user's steps, in order, in a clone of the last commit. The commands are read from the clone's README. Maven has
 * the cache of the one that runs this test.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("engine")
class ReadmeIT {
    /** The first is what runs this test. The second logs in to a real account. */
    private static final List<String> LEFT_OUT = List.of("mvn verify", "claude setup-token");

    private Scratch scratch;
    private List<String> blocks;

    @BeforeAll
    void cloneTheRepository(@TempDir Path directory) {
        assumeTrue(Files.exists(Lab.root().resolve(".git")), "These sources are not a Git checkout");
        scratch = new Scratch(directory);
        // No class-data archive is made in the background, in a home that is about to be deleted.
        scratch.environment().put("CI", "true");
        scratch.environment().put("URL", "file://" + Lab.root());
        scratch.environment().put("TMPDIR", scratch.directory().toString());
        scratch.environment().put("MAVEN_OPTS", "-Dmaven.repo.local=" + System.getProperty("localRepository"));
        scratch.sh(
                "git config --global safe.directory '*'; git clone -q \"$URL\" '../the clone'; ln -s '../the clone' ~/outpost; git config --global --remove-section user");
        blocks = Pattern.compile("(?s)```sh\n(.*?)```")
                .matcher(FileTrees.readIfPresent(scratch.directory().resolve("the clone/README.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
        assertThat(blocks)
                .as("The README's blocks of commands, each of which needs a test here")
                .hasSize(2);
    }

    @Test
    @Order(1)
    void theFirstCommandsBuildOnceForTwoCallersAndMendTheDemosLink() {
        String output = scratch.sh("""
                cd '../the clone'
                ./outpost --version > ../version 2> ../log &
                (
                %s
                ) 2>> ../log.readme || { cat ../log.readme; exit 1; }
                wait $!
                """.formatted(commands(0)));

        assertThat(output).contains("Fix the link to the guide");
        assertThat(scratch.sh("cat ../outpost-demo-*/README.md")).contains("docs/guide.md");
        assertThat(scratch.sh("cat ../version")).startsWith("outpost ");
        assertThat(scratch.sh("cat ../log ../log.readme")).containsOnlyOnce("Building Outpost");
        assertThat(scratch.sh("git -C '../the clone' status --porcelain")).isEmpty();
    }

    /** Without a network the product's recipe cannot be built here. The lab built it, and this recipe starts from that. */
    @Test
    @Order(2)
    void theSetUpBuildsAnImageAndTheFirstRunPrintsWhatTheReadmeShows() {
        String image = "outpost-readme-" + UUID.randomUUID();
        Path clone = scratch.home().resolve("outpost");
        FileTrees.write(clone.resolve(".outpost/Dockerfile"), "FROM " + Lab.agentImage() + "\n");
        FileTrees.write(scratch.home().resolve(".config/outpost/config.toml"), "[docker]\nimage = \"" + image + "\"\n");
        Gate discount = Gate.closed();
        discount.open();

        try (ScriptedModel model = ShopModel.start(discount)) {
            ShopModel.logIn(scratch, model);
            String output = scratch.sh("cd ~/outpost\n" + commands(1).replace("=...", "=" + ShopModel.TOKEN)
                    + "\necho \"$PATH\" > ~/.path; pwd > ~/.directory");
            assertThat(output).contains("Built " + image);
            String path = scratch.environment().put("PATH", scratch.sh("cat ~/.path"));

            new Walkthrough(scratch).follow(clone.resolve("README.md"));

            scratch.environment().put("PATH", path);
            assertThat(scratch.sh("git -C ~/shop log -1 --format=%s main")).isEqualTo("Add discount codes");
            assertThat(model.requests()).hasSize(2).allSatisfy(request -> {
                assertThat(request.key()).contains(ShopModel.TOKEN);
                assertThat(request.body()).doesNotContain(ShopModel.TOKEN);
            });
        } finally {
            scratch.sh("docker rmi --no-prune " + image + " || :");
        }
    }

    @Test
    @Order(3)
    void theLauncherThenWorksThroughALinkAndNeedsMavenOnlyWhenTheSourcesChange() {
        scratch.sh("""
                mkdir ../bin
                ln -s '../the clone/outpost' ../bin/outpost
                printf '#!/bin/sh\\nexit 1\\n' > ../bin/mvn
                chmod +x ../bin/mvn
                """);
        scratch.environment().merge("PATH", scratch.directory() + "/bin:", (path, bin) -> bin + path);

        assertThat(scratch.sh("outpost --version 2>&1")).matches("outpost \\S+");
        assertThat(scratch.sh("echo >> '../the clone/cli/pom.xml'; outpost providers --json || echo $?"))
                .contains("could not be built")
                .endsWith("\n3");
    }

    private String commands(int block) {
        return blocks.get(block)
                .lines()
                .filter(line -> !LEFT_OUT.contains(line.replaceFirst(" +#.*", "")))
                .collect(Collectors.joining("\n"));
    }
}
