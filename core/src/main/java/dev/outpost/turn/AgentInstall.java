package dev.outpost.turn;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.agent.driver.AgentDriver;
import dev.outpost.document.Option;
import dev.outpost.io.Exits;
import dev.outpost.io.Program;
import dev.outpost.io.Scripts;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Command;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Placement;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.sandbox.CommandPrefix;
import dev.outpost.store.EventLog;
import dev.outpost.workspace.Guest;
import java.io.ByteArrayInputStream;
import java.util.function.UnaryOperator;

/** Gives the sandbox what an agent needs: its CLI and its files. */
public final class AgentInstall {
    private static final String FIND = Scripts.load(AgentInstall.class, "find-agent.sh");
    private static final String INSTALL = Scripts.load(AgentInstall.class, "install.sh");
    private static final String WITH_AGENT = Scripts.load(AgentInstall.class, "with-agent.sh");
    private static final String USE_AN_IMAGE = "Use an image that has it (outpost image build)";

    private final Guest guest;
    private final SandboxOptions options;
    private final String executable;
    private final String prefix;

    private AgentInstall(Guest guest, SandboxOptions options, String executable) {
        this.guest = guest;
        this.options = options;
        this.executable = executable;
        prefix = guest.lease().directory() + "/agents/" + executable;
    }

    /**
     * Installs a missing CLI where that is allowed. The sandbox remembers it, so a later call only looks.
     *
     * @return what to apply to a command so that it finds the CLI
     */
    public static UnaryOperator<Command> ensure(
            Guest guest, AgentDriver driver, SandboxOptions options, EventLog events) {
        UnaryOperator<Command> withCli = driver.executable()
                .map(executable -> new AgentInstall(guest, options, executable).provide(driver, events))
                .orElse(UnaryOperator.identity());
        Lease lease = guest.lease();
        driver.files()
                .forEach((path, content) ->
                        lease.upload(new ByteArrayInputStream(content.getBytes(UTF_8)), lease.home() + "/" + path));
        return withCli;
    }

    private UnaryOperator<Command> provide(AgentDriver driver, EventLog events) {
        String source = run(Command.shell(FIND, prefix, executable)).text();
        if (source.equals("image")) {
            return UnaryOperator.identity();
        }
        if (!source.equals("prefix")) {
            String npmPackage = installable(driver);
            if (!source.equals("npm")) {
                throw missing(", and no npm to install it with.", USE_AN_IMAGE + ", or one with Node and npm.");
            }
            events.notice("The sandbox has no " + executable + " command. Installing " + npmPackage + " with npm.");
            install(npmPackage);
        }
        return command -> CommandPrefix.around(command, WITH_AGENT, prefix);
    }

    private String installable(AgentDriver driver) {
        Placement placement = options.placement();
        String npmPackage = driver.npmPackage()
                .orElseThrow(() -> missing(".", "Install it first, or in a setup step: ‹--setup SH›"));
        if (placement == Placement.HOST) {
            throw missing(", and Outpost installs nothing on the host.", "Install it: npm install -g " + npmPackage);
        }
        if (placement == Placement.MOUNTED) {
            throw missing(".", USE_AN_IMAGE + ", or let Outpost install it in a remote sandbox: ‹--isolated›");
        }
        if (!options.document().flag(Option.BOOTSTRAP)) {
            throw missing(", and bootstrap is off.", USE_AN_IMAGE + ", or leave out ‹--no-bootstrap›.");
        }
        return npmPackage;
    }

    private void install(String npmPackage) {
        Program.Exit exit = run(Command.shell(INSTALL, prefix, npmPackage, executable));
        if (!exit.ok()) {
            throw new OutpostException(
                    ErrorCode.TOOL_MISSING,
                    "The installation of " + npmPackage + " " + Exits.describe(exit.status(), exit.error()),
                    USE_AN_IMAGE + ", or name a registry that the sandbox reaches: ‹--env npm_config_registry=URL›");
        }
    }

    /** In the home directory, where nothing of the repository's has a say. */
    private Program.Exit run(Command command) {
        return guest.script(command.in(guest.lease().home()).with(options.environment()));
    }

    private OutpostException missing(String why, String remedy) {
        return new OutpostException(
                ErrorCode.TOOL_MISSING, "The sandbox has no " + executable + " command" + why, remedy);
    }
}
