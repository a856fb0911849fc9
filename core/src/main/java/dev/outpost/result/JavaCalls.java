package dev.outpost.result;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Words an option or a command as the Java call that does the same. */
final class JavaCalls {
    /** The options that have no builder method of their own name. */
    private static final Map<String, String> IRREGULAR = Map.ofEntries(
            Map.entry("--acp", "AcpAgent.of(...)"),
            Map.entry("--allow", "Egress.allow(...)"),
            Map.entry("--auth", "withAuth(...)"),
            Map.entry("--auth account", "withAuth(Auth.ACCOUNT)"),
            Map.entry("--auth key", "withAuth(Auth.KEY)"),
            Map.entry("--base-url", "withBaseUrl(...)"),
            Map.entry("--branch", "BranchMode.named(...)"),
            Map.entry("--branch-mode integrate", "BranchMode.integrate()"),
            Map.entry("--command", "ShellCommand.of(...)"),
            Map.entry("--devcontainer=FILE", "devcontainer(file)"),
            Map.entry("--egress model-only", "Egress.modelOnly()"),
            Map.entry("--from", "BranchMode.named(branch, from)"),
            Map.entry("--in-place", "BranchMode.inPlace()"),
            Map.entry("--integrate", "integrating()"),
            Map.entry("--isolated", "repositoryMode(RepositoryMode.ISOLATED)"),
            Map.entry("--model", "withModel(...)"),
            Map.entry("--on-limit wait", "onLimit(OnLimit.WAIT)"),
            Map.entry("--retry-failed", "retryFailed(true)"),
            Map.entry("--notify", "notifyWith(...)"),
            Map.entry("--no-verify", "noVerify(true)"),
            Map.entry("--pr", "pullRequest(true)"),
            Map.entry("--no-pr", "pullRequest(false)"),
            Map.entry("--pr-base", "pullRequestBase(...)"),
            Map.entry("--repairs", "withRepairs(...)"),
            Map.entry("--repo", "repository(...)"),
            Map.entry("--sandbox", "sandboxProvider(...)"),
            Map.entry("--services none", "withoutServices()"),
            Map.entry("--slash-command", "asSlashCommand()"),
            Map.entry("--value", "Brief.with(...)"));

    /** The same for the options of {@code land} and {@code push}. */
    private static final Map<String, String> IRREGULAR_WITH = Map.of(
            "--no-sign",
            "withSign(false)",
            "--pr",
            "withPullRequest(true)",
            "--no-pr",
            "withPullRequest(false)",
            "--pr-base",
            "withPullRequestBase(...)",
            "--to",
            "withBranch(...)");

    private JavaCalls() {}

    /** The words of a command, without the values that are quoted. */
    static List<String> words(String action) {
        return List.of(action.replaceAll("'[^']*+'|\\\\'", "").split(" +"));
    }

    static String of(String action) {
        List<String> words = words(action);
        Matcher variable = Pattern.compile("--env (\\w+)(=.*)?").matcher(action);
        if (variable.matches()) {
            return "env(\"" + variable.group(1) + (variable.group(2) == null ? "\")" : "\", ...)");
        }
        if (!words.get(0).equals("outpost")) {
            return IRREGULAR.getOrDefault(action, option(words.get(0)));
        }
        List<String> flags =
                words.stream().filter(word -> word.startsWith("--")).distinct().toList();
        String run = words.stream()
                .filter(word -> word.matches("[0-9a-f]{10}"))
                .findFirst()
                .map(id -> '"' + id + '"')
                .orElse("id");
        return switch (words.get(1)) {
            case "run" ->
                flags.stream()
                        .map(flag -> flag.equals("--resume") ? "resume(" + run + ")" : option(flag))
                        .collect(Collectors.joining(
                                ".", "Job.builder().", words.contains("BRIEF") ? ".brief(...)" : ""));
            case "attach" ->
                "attach(options, Attachment.shell())" + (flags.contains("--resume") ? " with resume(" + run + ")" : "");
            case "land" -> "runs().land(" + run + options("LandOptions", flags) + ")";
            case "push" -> "runs().push(" + run + options("PushOptions", flags) + ")";
            case "discard", "cancel" -> "runs()." + words.get(1) + "(" + run + ")";
            case "export" -> "runs().export" + (flags.isEmpty() ? "" : "WithSecrets") + "(" + run + ", ...)";
            case "wait" -> run.equals("id") ? "groups().await(name, ...)" : "runs().join(" + run + ").await()";
            case "batch", "speculate" ->
                words.get(1) + "(...) with the same name"
                        + flags.stream()
                                .filter(flag -> !flag.equals("--name"))
                                .map(flag -> " and " + option(flag))
                                .collect(Collectors.joining());
            case "runs" -> "runs().list()";
            case "show" -> "runs().get(" + run + ")";
            case "recover" ->
                flags.contains("--all")
                        ? "recoverAll(" + flags.contains("--resume") + ")"
                        : "runs().recover(" + run + ")" + (flags.isEmpty() ? "" : ", and then resume(" + run + ")");
            case "logs" -> "runs()." + (words.contains("-f") ? "follow(" : "log(") + run + ", ...)";
            default -> "runs()." + words.get(1) + "(" + run + ", ...)";
        };
    }

    private static String option(String flag) {
        return IRREGULAR.getOrDefault(
                flag,
                flag.startsWith("--no-")
                        ? camelCase(flag.substring(5)) + "(false)"
                        : camelCase(flag.substring(2)) + "(...)");
    }

    private static String options(String type, List<String> flags) {
        return flags.isEmpty()
                ? ""
                : flags.stream()
                        .map(flag -> "."
                                + IRREGULAR_WITH.getOrDefault(
                                        flag,
                                        camelCase("with" + flag.substring(1))
                                                + (flag.matches("--(verify|env|into|remote|forge)")
                                                        ? "(...)"
                                                        : "(true)")))
                        .collect(Collectors.joining("", ", " + type + ".defaults()", ""));
    }

    private static String camelCase(String name) {
        return Pattern.compile("-([a-z])")
                .matcher(name)
                .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
    }
}
