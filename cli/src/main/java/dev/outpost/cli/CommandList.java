package dev.outpost.cli;

import dev.outpost.cli.command.AttachCommand;
import dev.outpost.cli.command.BatchCommand;
import dev.outpost.cli.command.CacheClearCommand;
import dev.outpost.cli.command.CacheListCommand;
import dev.outpost.cli.command.CancelCommand;
import dev.outpost.cli.command.DemoCommand;
import dev.outpost.cli.command.DiffCommand;
import dev.outpost.cli.command.DiscardCommand;
import dev.outpost.cli.command.DoctorCommand;
import dev.outpost.cli.command.ExportCommand;
import dev.outpost.cli.command.ImageBuildCommand;
import dev.outpost.cli.command.InitCommand;
import dev.outpost.cli.command.LandCommand;
import dev.outpost.cli.command.LogsCommand;
import dev.outpost.cli.command.McpCommand;
import dev.outpost.cli.command.OptionsCommand;
import dev.outpost.cli.command.ProvidersCommand;
import dev.outpost.cli.command.PruneCommand;
import dev.outpost.cli.command.PushCommand;
import dev.outpost.cli.command.RecoverCommand;
import dev.outpost.cli.command.RunCommand;
import dev.outpost.cli.command.RunsCommand;
import dev.outpost.cli.command.ServeCommand;
import dev.outpost.cli.command.ShowCommand;
import dev.outpost.cli.command.SpeculateCommand;
import dev.outpost.cli.command.SteerCommand;
import dev.outpost.cli.command.Subcommand;
import dev.outpost.cli.command.UsageCommand;
import dev.outpost.cli.command.WaitCommand;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The commands and their parsers. A start builds only the one that is asked for, since building a parser is slow. */
public final class CommandList {
    /** Commands that help and the manual list together. */
    public record Section(String heading, List<String> names) {}

    public static final List<Section> SECTIONS = List.of(
            new Section("Start work", List.of("run", "batch", "speculate", "attach")),
            new Section("Follow it", List.of("runs", "show", "logs", "wait", "steer", "cancel", "usage")),
            new Section("Review and deliver", List.of("diff", "land", "push", "discard", "export")),
            new Section("Serve a browser or an assistant", List.of("serve", "mcp")),
            new Section("Set up", List.of("demo", "init", "image build", "doctor", "providers", "options")),
            new Section("Clean up", List.of("recover", "prune", "cache list", "cache clear")));

    static final List<String> NAMES =
            SECTIONS.stream().flatMap(section -> section.names().stream()).toList();

    private CommandList() {}

    /** Every command as its help describes it, by its name of one or two words. The build makes completions of it. */
    public static Map<String, CommandSpec> described() {
        Map<String, CommandSpec> commands = new LinkedHashMap<>();
        NAMES.forEach(name -> commands.put(name, described(name)));
        return commands;
    }

    /** The names of an option, with its {@code --no-} form if it has one. */
    public static List<String> names(CommandSpec command, CommandLine.Model.OptionSpec option) {
        List<String> names = new ArrayList<>(List.of(option.names()));
        command.negatedOptionsMap().forEach((name, negated) -> {
            if (negated.equals(option)) {
                names.add(name);
            }
        });
        return names;
    }

    /** Without the flags that the command parses only to say why they do not apply. */
    static CommandSpec described(String name) {
        Subcommand command = create(name);
        CommandSpec spec = parser(name, command).getCommandSpec();
        command.refusedFlags().forEach(flag -> spec.remove(spec.findOption(flag)));
        return spec;
    }

    static CommandLine parser(String name, Subcommand command) {
        // A brief may start with @ or hold ${...}, and must stay as it was typed.
        CommandSpec spec = CommandSpec.forAnnotatedObject(command);
        command.addOptions(spec);
        CommandLine parser = new CommandLine(spec)
                .setCommandName("outpost " + name)
                .setExpandAtFiles(false)
                .setInterpolateVariables(false)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(28);
        parser.getCommandSpec().usageMessage().abbreviateSynopsis(true).sortOptions(false);
        return parser;
    }

    static Subcommand create(String name) {
        return switch (name) {
            case "run" -> new RunCommand();
            case "speculate" -> new SpeculateCommand();
            case "batch" -> new BatchCommand();
            case "wait" -> new WaitCommand();
            case "usage" -> new UsageCommand();
            case "steer" -> new SteerCommand();
            case "cancel" -> new CancelCommand();
            case "attach" -> new AttachCommand();
            case "runs" -> new RunsCommand();
            case "show" -> new ShowCommand();
            case "logs" -> new LogsCommand();
            case "diff" -> new DiffCommand();
            case "land" -> new LandCommand();
            case "push" -> new PushCommand();
            case "discard" -> new DiscardCommand();
            case "export" -> new ExportCommand();
            case "recover" -> new RecoverCommand();
            case "prune" -> new PruneCommand();
            case "serve" -> new ServeCommand();
            case "mcp" -> new McpCommand();
            case "cache list" -> new CacheListCommand();
            case "cache clear" -> new CacheClearCommand();
            case "demo" -> new DemoCommand();
            case "image build" -> new ImageBuildCommand();
            case "init" -> new InitCommand();
            case "doctor" -> new DoctorCommand();
            case "options" -> new OptionsCommand();
            case "providers" -> new ProvidersCommand();
            default -> throw new IllegalArgumentException(name);
        };
    }
}
