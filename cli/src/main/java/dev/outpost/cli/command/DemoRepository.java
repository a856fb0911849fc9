package dev.outpost.cli.command;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Program;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Path;

/** The scratch repository of a demo. */
final class DemoRepository {
    private DemoRepository() {}

    /** The repository has its own identity and no hooks or signing, so it works whatever the user's Git settings are. */
    static void fill(Path repository, Invocation invocation) {
        FileTrees.write(
                repository.resolve("README.md"), "# Shop\n\nTo get started, read [the guide](docs/giude.md).\n");
        FileTrees.write(repository.resolve("docs/guide.md"), "# Guide\n\nOpen the shop at nine.\n");
        for (String[] arguments : new String[][] {
            {"init", "--quiet", "--initial-branch=main", "--template="},
            {"config", "user.name", "Outpost demo"},
            {"config", "user.email", "demo@example.com"},
            {"config", "commit.gpgsign", "false"},
            {"config", "core.hooksPath", "/dev/null"},
            {"add", "--force", "."},
            {"commit", "--quiet", "--message=Add a README and a guide"}
        }) {
            Program.Exit exit = invocation.git(repository, arguments).run();
            if (!exit.ok()) {
                throw new OutpostException(
                        ErrorCode.HOST_FAILED,
                        "git " + arguments[0] + " failed in the scratch repository: "
                                + exit.error().strip(),
                        "Check Git with: outpost doctor");
            }
        }
    }
}
