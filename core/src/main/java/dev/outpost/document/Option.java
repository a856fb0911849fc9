package dev.outpost.document;

import static dev.outpost.document.Declaration.choice;
import static dev.outpost.document.Declaration.count;
import static dev.outpost.document.Declaration.flag;
import static dev.outpost.document.Declaration.path;
import static dev.outpost.document.Declaration.script;
import static dev.outpost.document.Declaration.text;
import static dev.outpost.document.Declaration.time;

import dev.outpost.catalog.Agents;
import dev.outpost.catalog.Providers;
import dev.outpost.io.PathPattern;
import dev.outpost.provider.Destination;
import dev.outpost.provider.Placement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Every option of a job. The flags, the readers of TOML and JSON, the JSON Schema and the reference all come from this table.
 * A provider declares its own keys.
 */
@SuppressWarnings("ImmutableEnumChecker") // A declaration changes only while it is being written here.
public enum Option {
    BRIEF(
            Topic.BRIEF,
            text("TEXT", "Fix the importer.", "What the agent should do.")
                    .ofTask()
                    .group("brief")
                    .inCheckout()),
    BRIEF_FILE(
            Topic.BRIEF,
            text("FILE|-", "brief.md", "Read the brief from a file, or with - from standard input.")
                    .readBy((text, source) ->
                            text.equals("-") && source.kind() == Source.Kind.FLAGS ? text : source.path(text))
                    .ofTask()
                    .group("brief")
                    .common()),
    VALUE(
            Topic.BRIEF,
            text(
                            "NAME=TEXT",
                            "VERSION=3.2",
                            "Replace {{NAME}} in the brief. Once any value is given, a name without one is an error.")
                    .checkedBy(OptionRules::placeholderValue)
                    .ofTask()
                    .addsUp()
                    .inCheckout()),
    SLASH_COMMAND(
            Topic.BRIEF,
            flag(
                            false,
                            "Run the brief as one of the repository's slash commands, like /fix 12. Without this, it is sent as text.")
                    .ofTask()
                    .inCheckout()),
    REPO(
            Topic.RUN,
            path("DIR", "shop", "The repository, or any directory in it. Default: the current directory.")
                    .inCheckout("only its own", OptionRules::isOwnCheckout)
                    .common()),
    RESUME(
            Topic.RUN,
            text(
                            "RUN",
                            "3f9a",
                            "Continue an earlier run, with its options, its work and its conversation. Other flags override its options.")
                    .common()),

    NAME(
            Topic.RUN,
            text("NAME", "fix-importer", "Name the run. Using the name again returns that run, and starts no new one.")
                    .checkedBy(Limits::name)
                    .forCallers()
                    .common()),
    AGENT(
            Topic.AGENT,
            text("NAME[:MODEL]", "codex", "The coding agent: " + String.join(", ", Agents.NAMES) + ".")
                    .orElse(Agents.DEFAULT)
                    .ofTask()
                    .group("agent")
                    .inSettings()
                    .inCheckout()
                    .common()),
    MODEL(
            Topic.AGENT,
            text("MODEL", "opus", "The model, as the agent names it.")
                    .ofTask()
                    .inSettings()
                    .inCheckout()),
    BASE_URL(
            Topic.AGENT,
            text(
                            "URL",
                            "https://models.example.com",
                            "The address of another model service. It ends in /v1, except for claude and gemini.")
                    .ofTask()
                    .inSettings()),
    AGENT_URL(
            Topic.AGENT,
            text(
                            "AGENT=URL",
                            "codex=https://models.example.com/v1",
                            "The base URL for one agent, when a job has several, as with fallbacks.")
                    .checkedBy(OptionRules::agentUrl)
                    .ofTask()
                    .addsUp()
                    .inSettings()),
    AUTH(
            Topic.AGENT,
            choice("key|account", "Pay with an API key or with your subscription.", "key", "account")
                    .ofTask()
                    .inSettings()),
    COMMAND(
            Topic.AGENT,
            script(
                            "make format",
                            "Run a shell command in place of an agent. The brief, if there is one, is its standard input.")
                    .ofTask()
                    .group("agent")
                    .inCheckout()),
    ACP(
            Topic.AGENT,
            script("my-agent --acp", "The command line of any agent that speaks the Agent Client Protocol.")
                    .ofTask()
                    .group("agent")
                    .inCheckout()),
    ACP_NAME(
            Topic.AGENT,
            text("NAME", "my-agent", "The name under which runs record the agent of --acp.")
                    .orElse("acp")
                    .ofTask()
                    .group("agent")
                    .inCheckout()
                    .onlyIf((value, job) -> job.has(Option.ACP), "There is no ACP agent to name.", "Add ‹--acp SH›.")),

    SANDBOX(
            Topic.SANDBOX,
            text(
                            "NAME",
                            "podman",
                            "Where the agent runs: docker, podman, bubblewrap, local, or another that outpost providers lists.")
                    .orElse(Providers.DEFAULT)
                    .rule()
                    .inSettings()
                    .inCheckout("only to tighten yours", value -> !OptionRules.isOnHost(value.text()))
                    .common()),
    BRANCH_MODE(
            Topic.DELIVERY,
            choice(
                            "current|integrate",
                            "current: work on a copy of your checkout, then update it. integrate: work on a new branch, then merge it. Default: current, but integrate for a detached run or a remote sandbox.",
                            "integrate",
                            "current",
                            "named")
                    .group("branch")
                    .inSettings()
                    // The current mode would show the agent the user's uncommitted and untracked files.
                    .inCheckout("only integrate", value -> value.text().equals("integrate"))),
    BRANCH(
            Topic.DELIVERY,
            text("NAME", "topic", "Work on this branch, and merge nothing.")
                    .group("branch")
                    .common()),
    FROM(
            Topic.DELIVERY,
            text("REV", "main", "Where the branch of --branch starts, if it is new. Default: HEAD.")
                    .group("branch")),
    IN_PLACE(
            Topic.DELIVERY,
            flag(false, "Let the agent edit your live checkout, ignored files included.")
                    .rule()
                    .inSettings()
                    .onlyIf(
                            (value, job) -> value.content().equals(false) || OptionRules.allowsInPlace(job),
                            "It changes your checkout as it goes, so it goes with no other branch mode, no review and no push.",
                            "Give one of them.")),

    ENV(
            Topic.PROJECT,
            text(
                            "NAME[=VALUE]",
                            "CI=true",
                            "Set a variable in the sandbox. Without a value, pass yours on, which keeps a secret off the command line.")
                    .readBy((text, source) -> Variable.parse(text))
                    .addsUp()
                    .inSettings()),
    ENV_FILE(
            Topic.PROJECT,
            path("FILE", "test.env", "Set the variables of a .env file.")
                    .addsUp()
                    .inSettings()),
    SETUP(
            Topic.PROJECT,
            script("npm ci", "Run a command in the sandbox before the agent. If it fails, the run ends.")
                    .list()
                    .inSettings()
                    .inCheckout()),
    PREPARE(
            Topic.PROJECT,
            script(
                            "npm ci",
                            "Run a command once, such as an install, and start later runs from the files that it leaves.")
                    .list()
                    .inSettings()
                    .inCheckout()
                    .onlyIf(
                            (value, job) -> job.placement() != Placement.HOST,
                            "On the host, the agent has your own tools and caches.",
                            "Use ‹--setup SH›.")),
    PREPARE_KEY(
            Topic.PROJECT,
            text("GLOB", "package-lock.json", "Run the commands of --prepare again when these files change.")
                    .checkedBy(PathPattern::parse)
                    .list()
                    .inSettings()
                    .inCheckout()),
    DEVCONTAINER(
            Topic.PROJECT,
            Declaration.of(
                            ValueType.FLAG_OR_TEXT,
                            "FILE",
                            true,
                            "Make the sandbox from the repository's devcontainer.json.")
                    .readBy((text, source) -> source.path(text))
                    .inSettings()
                    .inCheckout("only its own", OptionRules::isInOwnCheckout)),
    SERVICES(
            Topic.PROJECT,
            text(
                            "FILE|none",
                            "compose.yaml",
                            "Start the services of a Compose file, such as a database, beside the sandbox.")
                    .readBy((text, source) -> text.equals("none") ? text : source.path(text))
                    .list()
                    .inSettings()
                    .inCheckout("only its own", OptionRules::isInOwnCheckout)),
    TRUST(
            Topic.PROJECT,
            choice(
                            "WHAT",
                            "Let the devcontainer and Compose files use one of: initialize-command, mounts, variables, run-args, privileges, build-network.",
                            "mounts",
                            "initialize-command",
                            "variables",
                            "run-args",
                            "privileges",
                            "build-network")
                    .list()
                    .rule()
                    .inSettings()),
    INNER_ENGINE(
            Topic.PROJECT,
            flag(false, "Give the sandbox a container engine of its own, as for Testcontainers.")
                    .rule()
                    .inSettings()),
    REGISTRY_MIRROR(
            Topic.PROJECT,
            text("URL", "https://mirror.example.com", "A mirror of Docker Hub for the engine of --inner-engine.")
                    .checkedBy(OptionRules::mirror)
                    .inSettings()),
    MCP(
            Topic.AGENT,
            path("FILE", "mcp.json", "Give the agent the MCP servers in this file's mcpServers list.")
                    .inSettings()),
    OWN_INSTRUCTIONS(
            Topic.AGENT,
            flag(false, "Give the agent the instructions and skills in your home, without any login.")
                    .inSettings()),
    COPY(
            Topic.PROJECT,
            text("PATH", "node_modules", "Give the agent a copy of a file or folder that Git ignores, such as .env.")
                    .addsUp()
                    .inSettings()),
    FILE(
            Topic.PROJECT,
            text(
                            "HOST:GUEST",
                            "/etc/ca.pem:~/ca.pem",
                            "Copy a file of your machine into the sandbox, like ~/.npmrc:~/.npmrc.")
                    .readBy(SuppliedFile::parse)
                    .addsUp()
                    .inSettings()),
    CACHE(
            Topic.PROJECT,
            text(
                            "NAME[:PATH[:KEY]]",
                            "maven",
                            "Keep downloads between runs. NAME is maven, gradle, npm, pip, cargo or go, or your own name with a PATH.")
                    .addsUp()
                    .inSettings()
                    // A cache of any directory could keep a credential that the sandbox was given.
                    .inCheckout(
                            "only the ready-made ones", value -> !value.text().contains(":"))
                    .onlyIf(
                            (value, job) -> job.placement() != Placement.HOST,
                            "On the host, tools use your own caches.",
                            "Leave out ‹--cache›.")),
    CACHE_LIMIT(
            Topic.PROJECT,
            text("SIZE", "50g", "The disk space for all caches and prepared environments together.")
                    .orElse("20g")
                    .checkedBy(OptionRules::size)
                    .inSettings()),
    DEPTH(
            Topic.SANDBOX,
            count(
                            0,
                            0,
                            Integer.MAX_VALUE,
                            "Upload only the N newest commits to a remote sandbox, or with 0 all of them.")
                    .inSettings()
                    .onlyIf(
                            (value, job) -> value.content().equals(0) || job.placement() == Placement.REMOTE,
                            "It limits an upload, and this sandbox reads the whole history in place.",
                            "Leave it out, or use a container with ‹--isolated›.")),
    INCLUDE_UNCOMMITTED(
            Topic.DELIVERY,
            flag(false, "Give the agent your uncommitted changes outside current mode too.")
                    .inSettings()),
    BOOTSTRAP(
            Topic.AGENT,
            flag(true, "Install the agent's CLI in a remote sandbox that lacks it.")
                    .inSettings()),
    CHECKPOINT_INTERVAL(
            Topic.SANDBOX,
            time("45s", "How often a remote sandbox's work is fetched.").inSettings()),

    EGRESS(
            Topic.NETWORK,
            choice(
                            "open|model-only|deny-all",
                            "What the sandbox may reach: everything, only the agent's model, or nothing.",
                            "model-only",
                            "open",
                            "deny-all")
                    .orElse("open")
                    .group("egress")
                    .rule()
                    .inSettings()),
    ALLOW(
            Topic.NETWORK,
            text(
                            "HOST[:PORT]",
                            "registry.example.com",
                            "Let the sandbox reach this host and the model, and nothing else.")
                    .checkedBy(Destination::parse)
                    .list()
                    .group("egress")
                    .rule()
                    .inSettings()),
    SETUP_ALLOW(
            Topic.NETWORK,
            text(
                            "HOST[:PORT]",
                            "registry.example.com",
                            "Under an egress rule, let the prepare and setup commands reach this host, and not the agent.")
                    .checkedBy(Destination::parse)
                    .list()
                    .rule()
                    .inSettings()
                    .onlyIf(
                            (value, job) -> job.has(Option.ALLOW)
                                    || !job.text(Option.EGRESS).orElseThrow().equals("open"),
                            "Without an egress rule the agent reaches everything, so nothing can be kept for setup.",
                            "Add ‹--egress model-only›.")),
    BROKER_KEY(
            Topic.NETWORK,
            Declaration.of(
                            ValueType.FLAG,
                            "",
                            false,
                            "Keep the model's key out of the sandbox. Default: where possible.")
                    .rule()
                    .inSettings()),

    AUTO_COMMIT(
            Topic.DELIVERY,
            flag(false, "Commit what the agent leaves uncommitted.")
                    .ofTask()
                    .inSettings()
                    .inCheckout()),
    TIMEOUT(
            Topic.LIMITS,
            time(
                            "30m",
                            "The time limit for the whole run, like 90s or 1h30m. Time spent queued or waiting does not count.")
                    .ofTask()
                    .inSettings()
                    .inCheckout()
                    .common()),
    IDLE_TIMEOUT(
            Topic.LIMITS,
            time("10m", "How long the agent may be silent outside a tool call.")
                    .ofTask()
                    .inSettings()
                    .inCheckout()),
    ON_LIMIT(
            Topic.LIMITS,
            choice(
                            "wait|fail",
                            "What to do at a usage limit or an outage of the model. Default: wait if detached or in a batch, else fail.",
                            "wait",
                            "fail")
                    .ofTask()
                    .forCallers()
                    .inSettings()),
    FALLBACK(
            Topic.LIMITS,
            text("AGENT[:MODEL]", "codex", "An agent that takes over at a usage limit, an outage or a rejected key.")
                    .checkedBy(OptionRules::agentAndModel)
                    .ofTask()
                    .list()
                    .inSettings()
                    .onlyIf(
                            (value, job) -> !job.has(Option.COMMAND),
                            "A command has no model to fall back from.",
                            "Remove one or the other.")),
    TOKEN_BUDGET(
            Topic.LIMITS,
            Declaration.bound("N", 2_000_000, "Stop the agent at this many tokens, cached ones included.")
                    .forCallersToLower()
                    .rule()
                    .ofTask()
                    .inSettings()),
    COST_BUDGET(
            Topic.LIMITS,
            Declaration.of(ValueType.AMOUNT, "USD", 2.5, "Stop the agent once it has cost this many US dollars.")
                    .forCallersToLower()
                    .rule()
                    .ofTask()
                    .inSettings()
                    .onlyIf(
                            (value, job) -> !job.has(Option.COMMAND),
                            "A command reports no cost.",
                            "Remove one or the other.")
                    .common()),
    PRICE(
            Topic.LIMITS,
            text(
                            "AGENT[:MODEL]=PRICES",
                            "codex=1.25/0.125/10",
                            "An agent's prices in US dollars for a million tokens, as INPUT/CACHED/OUTPUT.")
                    .checkedBy(Price::parse)
                    .ofTask()
                    .addsUp()
                    .inSettings()),
    NOTIFY(
            Topic.RUN,
            script("~/bin/tell-me", "Run this on your machine when the run ends, with the run as JSON on its input.")
                    .inSettings()),
    VERIFY(
            Topic.GATES,
            script(
                            "mvn -q verify",
                            "The check: a command, such as your tests, that the work must pass before it lands.")
                    .rule()
                    .ofTask()
                    .inSettings()
                    .inCheckout()
                    .common()),
    NO_VERIFY(
            Topic.GATES,
            flag(false, "Skip the check of your settings for this one run.")
                    .ofTask()
                    .onlyIf(
                            (value, job) -> value.content().equals(false)
                                    || job.values(Option.VERIFY).stream()
                                            .noneMatch(check -> check.source().kind() == Source.Kind.FLAGS),
                            "It would skip the check that you have just given.",
                            "Give one of them.")),
    RETRIES(
            Topic.GATES,
            count(
                            0,
                            0,
                            1000,
                            "How many more turns the agent gets to fix a failed check, a conflict, or a change that may not land.")
                    .ofTask()
                    .inSettings()
                    .inCheckout()
                    .common()),
    PROTECT(
            Topic.GATES,
            text("GLOB", "src/test/**", "Stop work that changes, adds, deletes or moves these files.")
                    .checkedBy(PathPattern::parse)
                    .addsUp()
                    .rule()
                    .inSettings()
                    .inCheckout()),
    MAX_DIFF(
            Topic.GATES,
            Declaration.bound("LINES", 500, "Stop work that adds and deletes more lines than this.")
                    .rule()
                    .inSettings()
                    .inCheckoutToLower()),
    REVIEW(
            Topic.GATES,
            flag(false, "Hold the finished work until you land, push or discard it.")
                    .rule()
                    .inSettings()
                    .inCheckout("only true", value -> value.content().equals(true))
                    .common()),
    PUSH(
            Topic.DELIVERY,
            Declaration.of(
                            ValueType.FLAG_OR_TEXT,
                            "REMOTE",
                            "upstream",
                            "Push the work to a branch of its own, and merge nothing here.")
                    .checkedBy(Limits::gitName)),
    PR(
            Topic.DELIVERY,
            flag(false, "Push the work, and open or update its pull request.")
                    .onlyIf(
                            (value, job) -> value.content().equals(false)
                                    || !job.texts(Option.PUSH).contains("false"),
                            "A pull request needs a push.",
                            "Leave out ‹--no-push›.")
                    .common()),
    PR_BASE(
            Topic.DELIVERY,
            text(
                            "BRANCH",
                            "release",
                            "The branch that the pull request targets. Default: the one that the run started from.")
                    .checkedBy(Limits::gitName)),
    FORGE(
            Topic.DELIVERY,
            text(
                            "KIND[=URL]",
                            "gitea=https://git.example.com",
                            "The kind of server behind a remote, for pull requests: github, gitlab or gitea.")
                    .checkedBy(ForgeChoice::parse)
                    .addsUp()
                    .inSettings()),
    AUTHOR(
            Topic.DELIVERY,
            text("'NAME <EMAIL>'", "Agent <agent@example.com>", "The author of the agent's commits. Default: you.")
                    .checkedBy(Author::parse)
                    .inSettings()),
    RUN_TRAILER(
            Topic.DELIVERY,
            flag(false, "End each of the agent's commit messages with Outpost-Run: ID.")
                    .inSettings()
                    .inCheckout()),
    SCHEMA(
            Topic.BRIEF,
            Declaration.of(
                            ValueType.SCHEMA,
                            "FILE",
                            Map.of("type", "array"),
                            "Ask for an answer that fits this JSON Schema.")
                    .readBy((text, source) -> source.path(text))
                    .ofTask()
                    .inCheckout("only inline", value -> value.content() instanceof ValueType.Schema)),
    REPAIRS(
            Topic.BRIEF,
            count(2, 0, 1000, "How many more turns the agent gets to correct an answer that does not fit the schema.")
                    .ofTask()
                    .inCheckout()
                    .onlyIf((value, job) -> job.has(Option.SCHEMA), "It needs a schema.", "Add ‹--schema FILE›.")),
    PASSES(
            Topic.BRIEF,
            count(1, 1, 1000, "Give the brief up to N times, each in a new conversation on the same files.")
                    .ofTask()
                    .inCheckout()),
    UNTIL(
            Topic.BRIEF,
            text("MARKER", "ALL-DONE", "End the passes when a reply holds this text.")
                    .checkedBy(OptionRules::marker)
                    .ofTask()
                    .inCheckout()),
    CONTINUE_CONVERSATION(
            Topic.RUN,
            flag(true, "With --resume, keep the agent's conversation.").ofTask().inCheckout());

    private final Topic topic;
    final Declaration declaration;

    Option(Topic topic, Declaration declaration) {
        this.topic = topic;
        this.declaration = declaration;
    }

    public static Optional<Option> named(String key) {
        return Stream.of(values()).filter(option -> option.key().equals(key)).findFirst();
    }

    /** Its name in files, which is its flag without the dashes. */
    public String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public Topic topic() {
        return topic;
    }

    /** Whether help lists it first, as one that most users need. */
    public boolean isCommon() {
        return declaration.common;
    }

    public ValueType type() {
        return declaration.type;
    }

    /** What the help shows in place of its value. */
    public String label() {
        return declaration.label;
    }

    public String help() {
        Object fallback = declaration.fallback;
        return declaration.help
                + (isList() ? " Repeatable." : "")
                + (fallback == null || fallback.equals(false)
                        ? ""
                        : " Default: " + (fallback.equals(true) ? "on" : fallback) + ".");
    }

    /** A valid value other than the default. */
    public Object example() {
        return isList() ? List.of(declaration.example) : declaration.example;
    }

    public boolean isList() {
        return declaration.list;
    }

    /** Whether a source can only add to the items of the weaker ones. */
    public boolean addsUp() {
        return declaration.addsUp;
    }

    public boolean isOfTask() {
        return declaration.ofTask;
    }

    public boolean isRule() {
        return declaration.rule;
    }

    public boolean isInSettings() {
        return declaration.inSettings;
    }

    /** Whether a file that an agent can edit, or a remote caller, may give this value. */
    public boolean isHarmless(Value value) {
        return (declaration.forCallers && value.source().kind() == Source.Kind.REMOTE_CALLER)
                || (declaration.inCheckout != null && declaration.inCheckout.test(value));
    }

    /** Whether such a file's value counts only if it is below the user's. */
    public boolean isOnlyLowered() {
        return declaration.onlyLowered;
    }

    /** Whether such a file may give any value of it. */
    public boolean hasHarmlessValues() {
        return declaration.inCheckout != null;
    }

    /** Whether a remote caller may give any value of it. */
    public boolean isForCallers() {
        return declaration.forCallers || hasHarmlessValues();
    }

    public Optional<Declaration.Condition> condition() {
        return Optional.ofNullable(declaration.condition);
    }

    /** Whether the two are one option, or are in one group. */
    public boolean goesWith(Option other) {
        return this == other || (!declaration.group.isEmpty() && declaration.group.equals(other.declaration.group));
    }

    /** Whether it applies only to the agent that its source names, if it names one. */
    public boolean isAgentSetting() {
        return this == MODEL || this == BASE_URL || this == AUTH;
    }
}
