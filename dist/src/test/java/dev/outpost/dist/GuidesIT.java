package dev.outpost.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outpost.io.FileTrees;
import dev.outpost.support.Await;
import dev.outpost.support.Lab;
import dev.outpost.support.Scratch;
import dev.outpost.testkit.model.Gate;
import dev.outpost.testkit.model.ScriptedModel;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows each guide as an ordinary user with an empty home, with the archive, Docker and the real Claude Code. */
@Tag("engine")
class GuidesIT {
    private final Gate discount = Gate.closed();
    private Scratch user;
    private ScriptedModel model;

    @BeforeEach
    void setUpAsTheReadmeSays(@TempDir Path directory) {
        user = Archive.unpack(directory, "tools");
        model = ShopModel.start(discount);
        ShopModel.logIn(user, model);
        user.environment().merge("PATH", user.environment().get("INSTALLED") + "/bin:", (path, bin) -> bin + path);
        user.environment().put("SOURCES", Lab.root().toString());
        user.sh("ln -s \"$SOURCES\" ~/outpost; rm ~/.gitconfig");
        user.environment().remove("OUTPOST_HOME");
        FileTrees.write(
                user.home().resolve(".config/outpost/config.toml"), "[docker]\nimage = \"" + Lab.agentImage() + "\"\n");
    }

    @AfterEach
    void stop() {
        model.close();
        user.sh("rm ~/outpost");
    }

    private static Path guide(String name) {
        return Lab.root().resolve("docs/guide-" + name + ".md");
    }

    @Test
    void aDayWithOutpost() {
        new Walkthrough(user)
                .before(
                        "outpost runs",
                        () -> Await.until(
                                "the agent asks the model",
                                () -> !model.requests().isEmpty()))
                .before("outpost batch", discount::open)
                .follow(guide("day"));

        assertThat(user.sh("git -C ~/day-shop show main:src/discount.js")).contains("Math.floor");
    }

    /** Without a network the recipe that init writes cannot be built here. The lab built it, and this one starts from that. */
    @Test
    void yourOwnProject() {
        try {
            new Walkthrough(user)
                    .before(
                            "outpost image build",
                            () -> FileTrees.write(
                                    user.home().resolve("my-shop/.outpost/Dockerfile"),
                                    "FROM " + Lab.agentImage() + "\n"))
                    .follow(guide("project"));

            assertThat(user.sh("git -C ~/my-shop show main:src/cart.js")).contains("item.count ?? 1");
        } finally {
            user.sh("outpost cache clear --all; docker rmi --no-prune outpost-agent-my-shop || :");
        }
    }

    /** This build has made the jars. */
    @Test
    void outpostInsideAService() {
        discount.open();

        new Walkthrough(user).without("mvn ").follow(guide("service"));

        assertThat(user.sh("git -C ~/service-shop log --format=%s main"))
                .isEqualTo("Add discount codes\nAdd shipping\nStart");
    }
}
