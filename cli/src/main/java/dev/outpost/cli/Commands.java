package dev.outpost.cli;

import dev.outpost.cli.command.Invocation;
import dev.outpost.cli.command.Subcommand;
import dev.outpost.cli.output.Printable;
import dev.outpost.io.Json;
import dev.outpost.io.Spelling;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Finds the command that the arguments name and runs it, or says what is wrong with them. */
final class Commands {
    private Commands() {}

    static int run(List<String> arguments, Invocation invocation) {
        List<String> words = arguments.stream().dropWhile("--json"::equals).toList();
        String first = words.isEmpty() ? "--help" : words.get(0);
        if (first.equals("help") && words.size() > 1) {
            return run(
                    Stream.concat(words.stream().skip(1), Stream.of("--help")).toList(), invocation);
        }
        for (String name : CommandList.NAMES) {
            List<String> path = List.of(name.split(" "));
            if (words.size() >= path.size() && words.subList(0, path.size()).equals(path)) {
                return run(name, words.subList(path.size(), words.size()), invocation);
            }
        }
        if (first.equals("--version") || first.equals("-V")) {
            String version =
                    Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "unpackaged");
            invocation.terminal().result(() -> Json.object().put("version", version), () -> "outpost " + version);
            return 0;
        }
        if (first.equals("help") || first.equals("--help") || first.equals("-h") || words.contains("--help")) {
            return help(HelpText.overview(), invocation);
        }
        throw unknownCommand(Printable.line(first));
    }

    private static OutpostException unknownCommand(String word) {
        List<String> longer = CommandList.NAMES.stream()
                .filter(name -> name.startsWith(word + " "))
                .toList();
        if (!longer.isEmpty()) {
            return new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "'" + word + "' is only the start of a command.",
                    "Use: outpost " + String.join(", or outpost ", longer));
        }
        return new OutpostException(
                ErrorCode.INVALID_INPUT,
                "'" + word + "' is not a command.",
                Spelling.suggestion(word, CommandList.NAMES) + "For a list of the commands: outpost --help");
    }

    private static int run(String name, List<String> arguments, Invocation invocation) {
        Subcommand command = CommandList.create(name);
        CommandLine parser = CommandList.parser(name, command);
        try {
            if (parser.parseArgs(arguments.toArray(String[]::new)).isUsageHelpRequested()) {
                return help(HelpText.of(CommandList.described(name)), invocation);
            }
        } catch (ParameterException e) {
            throw usage(name, e);
        }
        if (command.refusedFlags().contains("--json") && invocation.terminal().isJson()) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT, "outpost " + name + " prints no JSON.", "Leave out --json.");
        }
        if (command.mentionsAbandonedRuns()) {
            invocation.mentionAbandonedRuns();
        }
        return command.run(invocation);
    }

    private static OutpostException usage(String name, ParameterException e) {
        String remedy = "See: outpost " + name + " --help";
        if (e instanceof UnmatchedArgumentException unmatched) {
            // Only the first word is repeated, and no value: it may be a secret.
            String word = Printable.line(unmatched.getUnmatched().get(0)).replaceFirst("=.*", "=...");
            if (!unmatched.isUnknownOption()) {
                return new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        "Unexpected argument '" + word + "'.",
                        "Put text of several words in quotes. " + remedy);
            }
            String hint = word.contains(" ")
                    ? "Put -- before text that starts with a dash. "
                    : Spelling.suggestion(word.replaceFirst("=.*", ""), flags(name));
            return new OutpostException(ErrorCode.INVALID_INPUT, "Unknown option '" + word + "'.", hint + remedy);
        }
        return new OutpostException(
                ErrorCode.INVALID_INPUT, Printable.line(String.valueOf(e.getMessage())) + ".", remedy);
    }

    private static List<String> flags(String name) {
        CommandLine.Model.CommandSpec command = CommandList.described(name);
        return command.options().stream()
                .flatMap(option -> CommandList.names(command, option).stream())
                .toList();
    }

    private static int help(String text, Invocation invocation) {
        invocation.terminal().result(() -> Json.object().put("help", text), text::stripTrailing);
        return 0;
    }
}
