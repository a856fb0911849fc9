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
    BRIEF(text("TEXT", "Fix the importer.", "What the agent should do.")
            .ofTask()
            .group("brief")
            .inCheckout()),
    BRIEF_FILE(text("FILE|-", "brief.md", "Read the brief from a file or standard input.")
            .readBy((text, source) -> text.equals("-") && source.kind() == Source.Kind.FLAGS ? text : source.path(text))
            .ofTask()
            .group("brief")),
    VALUE(text("NAME=TEXT", "VERSION=3.2", "Replace {{NAME}} in the brief.")
            .checkedBy(OptionRules::placeholderValue)
            .ofTask()
            .addsUp()
            .inCheckout()),
    SLASH_COMMAND(flag(false, "The brief is one of the repository's commands, like /fix 12.")
            .ofTask()
            .inCheckout()),
    REPO(path("DIR", "shop", "Any directory of the checkout. Default: the current one.")
            .inCheckout("only its own", OptionRules::isOwnCheckout)),
    RESUME(text("RUN", "3f9a", "Continue that run's job, work and conversation. Other options override its own.")),

    NAME(text("NAME", "fix-importer", "Name the run. The same name returns the same run, and starts no other.")
            .checkedBy(Limits::name)
            .forCallers()),
    AGENT(text("NAME[:MODEL]", "codex", "The coding agent: " + String.join(", ", Agents.NAMES) + ".")
            .orElse(Agents.DEFAULT)
            .ofTask()
            .group("agent")
            .inSettings()
            .inCheckout()),
    MODEL(text("MODEL", "opus", "The model, as the agent names it.")
            .ofTask()
            .inSettings()
            .inCheckout()),
    BASE_URL(text(
                    "URL",
                    "https://models.example.com",
                    "The model service's address. It ends in /v1, except for claude and gemini.")
            .ofTask()
            .inSettings()),
    AGENT_URL(text("AGENT=URL", "codex=https://models.example.com/v1", "One agent's base URL, where several take part.")
            .checkedBy(OptionRules::agentUrl)
            .ofTask()
            .addsUp()
            .inSettings()),
    AUTH(choice("key|account", "Pay with an API key or with your subscription.", "key", "account")
            .ofTask()
            .inSettings()),
    COMMAND(script("make format", "A shell command as the agent. The brief is its input.")
            .ofTask()
            .group("agent")
            .inCheckout()),
    ACP(script("my-agent --acp", "The command line of any agent that speaks the Agent Client Protocol.")
            .ofTask()
            .group("agent")
            .inCheckout()),
    ACP_NAME(text("NAME", "my-agent", "What records call that agent.")
            .orElse("acp")
            .ofTask()
            .group("agent")
            .inCheckout()
            .onlyIf((value, job) -> job.has(Option.ACP), "There is no ACP agent to name.", "Add ‹--acp SH›.")),

    SANDBOX(text("NAME", "podman", "Where the agent runs. See: outpost providers.")
            .orElse(Providers.DEFAULT)
            .rule()
            .inSettings()
            .inCheckout("only to tighten yours", value -> !OptionRules.isOnHost(value.text()))),
    BRANCH_MODE(choice(
                    "current|integrate",
                    "current: work on a copy of your checkout, then update it. integrate: work on a new branch, then merge it.",
                    "integrate",
                    "current",
                    "named")
            .group("branch")
            .inSettings()
            // The current mode would show the agent the user's uncommitted and untracked files.
            .inCheckout("only integrate", value -> value.text().equals("integrate"))),
    BRANCH(text("NAME", "topic", "Work on this branch, and merge nothing.").group("branch")),
    FROM(text("REV", "main", "Where a new branch starts. Default: HEAD.").group("branch")),
    IN_PLACE(flag(false, "Let the agent edit your live checkout, ignored files included.")
            .rule()
            .inSettings()
            .onlyIf(
                    (value, job) -> value.content().equals(false) || OptionRules.allowsInPlace(job),
                    "It changes your checkout as it goes, so it goes with no other branch mode, no review and no push.",
                    "Give one of them.")),

    ENV(text("NAME[=VALUE]", "CI=true", "Set a variable, or pass yours on.")
            .readBy((text, source) -> Variable.parse(text))
            .addsUp()
            .inSettings()),
    ENV_FILE(path("FILE", "test.env", "Set the variables of a .env file.")
            .addsUp()
            .inSettings()),
    SETUP(script("npm ci", "Run a command before the agent.")
            .list()
            .inSettings()
            .inCheckout()),
    PREPARE(script("npm ci", "Run a command once, and start later runs from what it leaves.")
            .list()
            .inSettings()
            .inCheckout()
            .onlyIf(
                    (value, job) -> job.placement() != Placement.HOST,
                    "On the host, the agent has your own tools and caches.",
                    "Use ‹--setup SH›.")),
    PREPARE_KEY(text("GLOB", "package-lock.json", "Prepare again when these files change.")
            .checkedBy(PathPattern::parse)
            .list()
            .inSettings()
            .inCheckout()),
    DEVCONTAINER(Declaration.of(
                    ValueType.FLAG_OR_TEXT, "FILE", true, "Make the sandbox from the repository's devcontainer.json.")
            .readBy((text, source) -> source.path(text))
            .inSettings()
            .inCheckout("only its own", OptionRules::isInOwnCheckout)),
    SERVICES(text("FILE|none", "compose.yaml", "Start the services of a Compose file beside the sandbox.")
            .readBy((text, source) -> text.equals("none") ? text : source.path(text))
            .list()
            .inSettings()
            .inCheckout("only its own", OptionRules::isInOwnCheckout)),
    TRUST(choice(
                    "WHAT",
                    "Let those two files have: initialize-command, mounts, variables, run-args, privileges or build-network.",
                    "mounts",
                    "initialize-command",
                    "variables",
                    "run-args",
                    "privileges",
                    "build-network")
            .list()
            .rule()
            .inSettings()),
    INNER_ENGINE(flag(false, "Give the sandbox a container engine of its own, as for Testcontainers.")
            .rule()
            .inSettings()),
    REGISTRY_MIRROR(text("URL", "https://mirror.example.com", "Where that engine gets the images of Docker Hub.")
            .checkedBy(OptionRules::mirror)
            .inSettings()),
    MCP(path("FILE", "mcp.json", "Give the agent the servers of this mcpServers list.")
            .inSettings()),
    OWN_INSTRUCTIONS(flag(false, "Give the agent the instructions and skills in your home, without any login.")
            .inSettings()),
    COPY(text("PATH", "node_modules", "Copy an ignored file or folder of the checkout.")
            .addsUp()
            .inSettings()),
    FILE(text("HOST:GUEST", "/etc/ca.pem:~/ca.pem", "Supply any host file.")
            .readBy(SuppliedFile::parse)
            .addsUp()
            .inSettings()),
    CACHE(text("NAME[:PATH[:KEY]]", "maven", "Keep maven, gradle, npm, pip, cargo, go or a directory between runs.")
            .addsUp()
            .inSettings()
            // A cache of any directory could keep a credential that the sandbox was given.
            .inCheckout("only the ready-made ones", value -> !value.text().contains(":"))
            .onlyIf(
                    (value, job) -> job.placement() != Placement.HOST,
                    "On the host, tools use your own caches.",
                    "Leave out ‹--cache›.")),
    CACHE_LIMIT(text("SIZE", "50g", "The room for all caches and prepared environments.")
            .orElse("20g")
            .checkedBy(OptionRules::size)
            .inSettings()),
    DEPTH(count(0, 0, Integer.MAX_VALUE, "Upload only the N newest commits, or with 0 all of them.")
            .inSettings()
            .onlyIf(
                    (value, job) -> value.content().equals(0) || job.placement() == Placement.REMOTE,
                    "It limits an upload, and this sandbox reads the whole history in place.",
                    "Leave it out, or use a container with ‹--isolated›.")),
    INCLUDE_UNCOMMITTED(
            flag(false, "Give the agent your uncommitted changes too.").inSettings()),
    BOOTSTRAP(flag(true, "Install the agent's CLI in a remote sandbox that lacks it.")
            .inSettings()),
    CHECKPOINT_INTERVAL(
            time("45s", "How often a remote sandbox's work is fetched.").inSettings()),

    EGRESS(choice("open|model-only|deny-all", "What the sandbox may reach.", "model-only", "open", "deny-all")
            .orElse("open")
            .group("egress")
            .rule()
            .inSettings()),
    ALLOW(text("HOST[:PORT]", "registry.example.com", "Reach only the model and this.")
            .checkedBy(Destination::parse)
            .list()
            .group("egress")
            .rule()
            .inSettings()),
    SETUP_ALLOW(text(
                    "HOST[:PORT]",
                    "registry.example.com",
                    "Under an egress rule, let only preparation and setup reach this.")
            .checkedBy(Destination::parse)
            .list()
            .rule()
            .inSettings()
            .onlyIf(
                    (value, job) -> job.has(Option.ALLOW)
                            || !job.text(Option.EGRESS).orElseThrow().equals("open"),
                    "Without an egress rule the agent reaches everything, so nothing can be kept for setup.",
                    "Add ‹--egress model-only›.")),
    BROKER_KEY(Declaration.of(
                    ValueType.FLAG, "", false, "Keep the model's key out of the sandbox. Default: where possible.")
            .rule()
            .inSettings()),

    AUTO_COMMIT(flag(false, "Commit what the agent leaves uncommitted.")
            .ofTask()
            .inSettings()
            .inCheckout()),
    TIMEOUT(time("30m", "The limit for the whole run.").ofTask().inSettings().inCheckout()),
    IDLE_TIMEOUT(time("10m", "How long the agent may be silent.")
            .ofTask()
            .inSettings()
            .inCheckout()),
    ON_LIMIT(choice(
                    "wait|fail",
                    "At a usage limit or an outage. Default: wait if detached or in a batch.",
                    "wait",
                    "fail")
            .ofTask()
            .forCallers()
            .inSettings()),
    FALLBACK(text("AGENT[:MODEL]", "codex", "Who goes on at a limit, an outage or a rejected key.")
            .checkedBy(OptionRules::agentAndModel)
            .ofTask()
            .list()
            .inSettings()
            .onlyIf(
                    (value, job) -> !job.has(Option.COMMAND),
                    "A command has no model to fall back from.",
                    "Remove one or the other.")),
    TOKEN_BUDGET(Declaration.bound("N", 2_000_000, "Stop the agent at this many tokens, cached ones included.")
            .forCallersToLower()
            .rule()
            .ofTask()
            .inSettings()),
    COST_BUDGET(Declaration.of(ValueType.AMOUNT, "USD", 2.5, "Stop the agent at this cost.")
            .forCallersToLower()
            .rule()
            .ofTask()
            .inSettings()
            .onlyIf(
                    (value, job) -> !job.has(Option.COMMAND),
                    "A command reports no cost.",
                    "Remove one or the other.")),
    PRICE(text(
                    "AGENT[:MODEL]=PRICES",
                    "codex=1.25/0.125/10",
                    "US dollars for a million tokens, as INPUT/CACHED/OUTPUT.")
            .checkedBy(Price::parse)
            .ofTask()
            .addsUp()
            .inSettings()),
    NOTIFY(script("~/bin/tell-me", "Run this on your machine when the run ends, with the run as JSON on its input.")
            .inSettings()),
    VERIFY(script("mvn -q verify", "A check that the work must pass before it lands.")
            .rule()
            .ofTask()
            .inSettings()
            .inCheckout()),
    NO_VERIFY(flag(false, "Skip the check of your settings for this one run.")
            .ofTask()
            .onlyIf(
                    (value, job) -> value.content().equals(false)
                            || job.values(Option.VERIFY).stream()
                                    .noneMatch(check -> check.source().kind() == Source.Kind.FLAGS),
                    "It would skip the check that you have just given.",
                    "Give one of them.")),
    RETRIES(count(0, 0, 1000, "Turns to mend a failed check, a guard's objection or a conflict.")
            .ofTask()
            .inSettings()
            .inCheckout()),
    PROTECT(text("GLOB", "src/test/**", "Stop work that changes, adds, deletes or moves these files.")
            .checkedBy(PathPattern::parse)
            .addsUp()
            .rule()
            .inSettings()
            .inCheckout()),
    MAX_DIFF(Declaration.bound("LINES", 500, "Stop work that adds and deletes more lines than this.")
            .rule()
            .inSettings()
            .inCheckoutToLower()),
    REVIEW(flag(false, "Hold work that has passed, until you land, push or discard it.")
            .rule()
            .inSettings()
            .inCheckout("only true", value -> value.content().equals(true))),
    PUSH(Declaration.of(
                    ValueType.FLAG_OR_TEXT,
                    "REMOTE",
                    "upstream",
                    "Push the work to a branch of its own, and merge nothing here.")
            .checkedBy(Limits::gitName)),
    PR(flag(false, "Push the work, and open or update its pull request.")
            .onlyIf(
                    (value, job) -> value.content().equals(false)
                            || !job.texts(Option.PUSH).contains("false"),
                    "A pull request needs a push.",
                    "Leave out ‹--no-push›.")),
    PR_BASE(text("BRANCH", "release", "What the pull request is for. Default: the branch that the run started from.")
            .checkedBy(Limits::gitName)),
    FORGE(text("KIND[=URL]", "gitea=https://git.example.com", "What a remote's server is: github, gitlab or gitea.")
            .checkedBy(ForgeChoice::parse)
            .addsUp()
            .inSettings()),
    AUTHOR(text("'NAME <EMAIL>'", "Agent <agent@example.com>", "The author of the agent's commits. Default: you.")
            .checkedBy(Author::parse)
            .inSettings()),
    RUN_TRAILER(flag(false, "End each of the agent's commit messages with Outpost-Run: ID.")
            .inSettings()
            .inCheckout()),
    SCHEMA(Declaration.of(
                    ValueType.SCHEMA, "FILE", Map.of("type", "array"), "Ask for an answer that fits this JSON Schema.")
            .readBy((text, source) -> source.path(text))
            .ofTask()
            .inCheckout("only inline", value -> value.content() instanceof ValueType.Schema)),
    REPAIRS(count(2, 0, 1000, "Turns to correct such an answer.")
            .ofTask()
            .inCheckout()
            .onlyIf((value, job) -> job.has(Option.SCHEMA), "It needs a schema.", "Add ‹--schema FILE›.")),
    PASSES(count(1, 1, 1000, "Give the brief up to N times.").ofTask().inCheckout()),
    UNTIL(text("MARKER", "ALL-DONE", "End the passes when a reply holds this text.")
            .checkedBy(OptionRules::marker)
            .ofTask()
            .inCheckout()),
    CONTINUE_CONVERSATION(flag(true, "Go on with the conversation of the resumed run.")
            .ofTask()
            .inCheckout());

    final Declaration declaration;

    Option(Declaration declaration) {
        this.declaration = declaration;
    }

    public static Optional<Option> named(String key) {
        return Stream.of(values()).filter(option -> option.key().equals(key)).findFirst();
    }

    /** Its name in files, which is its flag without the dashes. */
    public String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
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
