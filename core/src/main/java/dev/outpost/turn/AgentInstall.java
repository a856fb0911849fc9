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
import dev.outpost.provider.engine.Engine;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.sandbox.CommandPrefix;
import dev.outpost.store.EventLog;
import dev.outpost.workspace.Guest;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Gives the sandbox what an agent needs: its CLI and its files. */
public final class AgentInstall {
    private static final String FIND = Scripts.load(AgentInstall.class, "find-agent.sh");
    private static final String INSTALL = Scripts.load(AgentInstall.class, "install.sh");
    private static final String WITH_AGENT = Scripts.load(AgentInstall.class, "with-agent.sh");
    private static final Pattern VERSION = Pattern.compile("(\\d{1,9})\\.(\\d{1,9})\\.(\\d{1,9})");

    /** The status of {@code install.sh} when the CLI does not start because Node is too old for it. */
    private static final int OLD_NODE = 95;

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
     * Installs a missing or outdated CLI where that is allowed. The sandbox remembers it, so a later call only looks.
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
        String pinned = driver.npmPackage().orElse("");
        Map<String, String> found = run(Command.shell(FIND, prefix, executable, pinned.replaceFirst("(?<=.)@.*", "")))
                .text()
                .lines()
                .map(line -> line.split(" ", 2))
                .filter(fields -> fields.length == 2)
                .collect(Collectors.toMap(
                        fields -> fields[0], fields -> fields[1], (first, later) -> first + " " + later));
        if (found.containsKey("image")) {
            int[] version = version(found.getOrDefault("version", ""));
            boolean outdated = version.length > 0 && Arrays.compare(version, version(pinned)) < 0;
            if (!outdated || !replace(pinned, version, found.containsKey("npm"), events)) {
                return UnaryOperator.identity();
            }
        } else if (!found.containsKey("prefix")) {
            String npmPackage = installable(driver);
            if (!found.containsKey("npm")) {
                throw missing(", and no npm to install it with.", USE_AN_IMAGE + ", or one with Node and npm.");
            }
            events.notice("The sandbox has no " + executable + " command. Installing " + npmPackage + " with npm.");
            install(npmPackage);
        }
        return command -> CommandPrefix.around(command, WITH_AGENT, prefix);
    }

    /** Empty if the text holds no version. */
    private static int[] version(String text) {
        Matcher version = VERSION.matcher(text);
        return version.find()
                ? IntStream.rangeClosed(1, 3)
                        .map(part -> Integer.parseInt(version.group(part)))
                        .toArray()
                : new int[0];
    }

    /** Returns whether the pinned version is now in the prefix. If it cannot be had, the older one may still do the job. */
    private boolean replace(String npmPackage, int[] older, boolean hasNpm, EventLog events) {
        String outdated = "The sandbox's " + executable + " is version "
                + IntStream.of(older).mapToObj(Integer::toString).collect(Collectors.joining(".")) + ", older than the "
                + npmPackage + " that Outpost is tested with.";
        if (!hasNpm
                || options.placement() != Placement.REMOTE
                || !options.document().flag(Option.BOOTSTRAP)) {
            events.notice(outdated + " Update it if the agent misbehaves.");
            return false;
        }
        events.notice(outdated + " Installing that with npm.");
        Program.Exit exit = run(Command.shell(INSTALL, prefix, npmPackage, executable));
        if (!exit.ok()) {
            events.notice("The older " + executable + " is used, since the installation "
                    + Exits.describe(exit.status(), exit.error()));
        }
        return exit.ok();
    }

    private String installable(AgentDriver driver) {
        Placement placement = options.placement();
        String npmPackage = driver.npmPackage()
                .orElseThrow(() -> missing(".", "Install it first, or in a setup step: ‹--setup SH›"));
        if (placement == Placement.HOST) {
            throw missing(", and Outpost installs nothing on the host.", "Install it: npm install -g " + npmPackage);
        }
        if (placement == Placement.MOUNTED
                && !Engine.isEngine(options.sandboxProvider().name())) {
            throw missing(".", options.sandboxProvider().remedyForMissing(executable));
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
                    exit.status() == OLD_NODE
                            ? USE_AN_IMAGE
                                    + ", or one with a newer Node. A Firecracker guest gets one with: firecracker-guest.sh image --node ARCHIVE"
                            : USE_AN_IMAGE
                                    + ", or name a registry that the sandbox reaches: ‹--env npm_config_registry=URL›");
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
