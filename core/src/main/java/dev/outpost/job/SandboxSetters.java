package dev.outpost.job;

import dev.outpost.document.JobDocument;
import dev.outpost.document.Option;
import dev.outpost.document.Source;
import dev.outpost.event.Event;
import dev.outpost.io.Variables;
import dev.outpost.provider.SandboxProvider;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The methods that set a sandbox's options, on the builders of sandbox options and of a job. Outpost implements it. */
@SuppressWarnings("exports")
public interface SandboxSetters<B> {
    /** For Outpost's own use.
     * @hidden */
    B change(UnaryOperator<JobDocument> change);

    /**
     * Adds a listener. It gets one event at a time, in order, on a thread of its own, so it does not hold the run up. The
     * call that waits for the run returns once the listener has had the last event.
     */
    B listener(Consumer<Event> listener);

    /** Any directory of the user's checkout. Default: the working directory. */
    default B repository(Path repository) {
        return change(document ->
                document.with(Option.REPO, repository.toAbsolutePath().toString()));
    }

    /** Default: Docker. */
    default B sandboxProvider(SandboxProvider provider) {
        return change(document -> document.withoutTables()
                .withObject(Option.SANDBOX, provider.name(), provider)
                .withTable(provider.name(), provider.settings().orElse(Map.of()), Source.JAVA));
    }

    /** Default: {@code integrate} on remote placement, and {@code current} elsewhere. */
    default B branchMode(BranchMode branchMode) {
        return change(branchMode::writeTo);
    }

    /** Adds a shell command that runs in the workspace before the agent. One that fails ends the run. */
    default B setup(String script) {
        return change(document -> document.plus(Option.SETUP, script));
    }

    /** Copies an ignored file or directory, named from the checkout's root, into the workspace. */
    default B copy(String path) {
        return change(document -> document.plus(Option.COPY, path));
    }

    /** Supplies a host file. The path in the sandbox is absolute, or starts with {@code ~/}. */
    default B file(Path hostFile, String sandboxPath) {
        return change(document -> document.plus(Option.FILE, hostFile.toAbsolutePath() + ":" + sandboxPath));
    }

    /** Sets a variable for the setup steps and the agent. A value that may be a secret is masked, and never stored. */
    default B env(String name, String value) {
        Variables.check(name, value);
        return change(document -> document.plus(Option.ENV, name + "=" + value));
    }

    /** Passes on the variable of this name from the environment of the {@code Outpost} that runs the job. */
    default B env(String name) {
        Variables.check(name, "");
        return change(document -> document.plus(Option.ENV, name));
    }

    /** Reads a {@code .env} file now and sets its variables. A value may refer only to earlier lines of that file. */
    default B envFile(Path file) {
        return change(
                document -> document.plus(Option.ENV_FILE, file.toAbsolutePath().toString()));
    }

    /** Sends a remote sandbox only this many of the newest commits. Default: 0, which is all. */
    default B depth(int depth) {
        return change(document -> document.with(Option.DEPTH, depth));
    }

    /** Gives the workspace the user's uncommitted changes too, as {@code current} mode always does. */
    default B includeUncommitted(boolean includeUncommitted) {
        return change(document -> document.with(Option.INCLUDE_UNCOMMITTED, includeUncommitted));
    }

    /** Whether a remote sandbox that lacks the agent's CLI gets it installed. Default: true. */
    default B bootstrap(boolean bootstrap) {
        return change(document -> document.with(Option.BOOTSTRAP, bootstrap));
    }

    /** How often a remote sandbox's work is fetched while an agent runs. Default: 45 seconds. */
    default B checkpointInterval(Duration interval) {
        return change(document -> document.with(Option.CHECKPOINT_INTERVAL, interval));
    }

    /**
     * Continues an earlier run: its job, its work and its conversation. What this builder sets overrides that job. With no
     * brief, the agent carries on where it stopped.
     */
    default B resume(String run) {
        return change(document -> document.with(Option.RESUME, run));
    }

    /**
     * Whether the agent gets a placeholder, and Outpost adds the real key to its model requests. True is refused where
     * that is impossible. Default: wherever it is possible.
     */
    default B brokerKey(boolean brokerKey) {
        return change(document -> document.with(Option.BROKER_KEY, brokerKey));
    }

    /**
     * A shell command that runs on the host, in the user's home, when the run has ended. It gets the run as JSON on its input, and
     * has one minute.
     */
    default B notifyWith(String script) {
        return change(document -> document.with(Option.NOTIFY, script));
    }

    /** What the sandbox may reach. Default: everything. */
    default B egress(Egress egress) {
        return change(egress::writeTo);
    }

    /** Adds a cache, or replaces the one of that name. */
    default B cache(Cache cache) {
        return change(document -> document.plus(Option.CACHE, cache.toString()));
    }

    /** Adds a guard against work that changes, adds, deletes or moves a file that this pattern names, as in {@code .gitignore}. */
    default B protect(String glob) {
        return change(document -> document.plus(Option.PROTECT, glob));
    }

    /** A guard against work that adds and deletes more lines than this in all. */
    default B maxDiff(int lines) {
        return change(document -> document.with(Option.MAX_DIFF, lines));
    }

    /** Whether work that has passed is {@linkplain dev.outpost.result.Status#HELD held} until someone lands, pushes or discards it. */
    default B review(boolean review) {
        return change(document -> document.with(Option.REVIEW, review));
    }

    /** Whether the work goes to a branch of its own on the remote that Git would push to, and is not merged here. */
    default B push(boolean push) {
        return change(document -> document.with(Option.PUSH, push));
    }

    /** The same for the remote of this name. */
    default B push(String remote) {
        return change(document -> document.with(Option.PUSH, remote));
    }

    /** Whether to push the work, and to open or update its pull request. */
    default B pullRequest(boolean pullRequest) {
        return change(document -> document.with(Option.PR, pullRequest));
    }

    /** The branch that the pull request is for. Default: the one that the run started from, or else the remote's default. */
    default B pullRequestBase(String branch) {
        return change(document -> document.with(Option.PR_BASE, branch));
    }

    /** Says what a remote's server is: {@code github}, {@code gitlab} or {@code gitea}, and after an equals sign its address. */
    default B forge(String kindAndUrl) {
        return change(document -> document.plus(Option.FORGE, kindAndUrl));
    }

    /** The author of the agent's commits. Default: the user. */
    default B author(String name, String email) {
        return change(document -> document.with(Option.AUTHOR, name + " <" + email + ">"));
    }

    /** Whether each of the agent's commit messages ends with {@code Outpost-Run:} and the run's id. */
    default B runTrailer(boolean runTrailer) {
        return change(document -> document.with(Option.RUN_TRAILER, runTrailer));
    }

    /**
     * Adds a shell command that runs once, in a sandbox of its own without any agent. What it leaves in the home, and as ignored files
     * in the workspace, is saved, and later runs start from that.
     */
    default B prepare(String script) {
        return change(document -> document.plus(Option.PREPARE, script));
    }

    /** Adds a pattern, as in {@code .gitignore}, for the files on which the prepared environment depends. */
    default B prepareKey(String glob) {
        return change(document -> document.plus(Option.PREPARE_KEY, glob));
    }

    /** Adds a destination that preparation, setup and bootstrap may reach under an egress rule, and the agent may not. */
    default B setupAllow(String destination) {
        return change(document -> document.plus(Option.SETUP_ALLOW, destination));
    }

    /** The room for all caches and prepared environments, like {@code 20g}, which is the default. The least used go first. */
    default B cacheLimit(String size) {
        return change(document -> document.with(Option.CACHE_LIMIT, size));
    }

    /** Whether the sandbox is made from the repository's {@code devcontainer.json}. */
    default B devcontainer(boolean devcontainer) {
        return change(document -> document.with(Option.DEVCONTAINER, devcontainer));
    }

    /** The same with this file. */
    default B devcontainer(Path file) {
        return change(document ->
                document.with(Option.DEVCONTAINER, file.toAbsolutePath().toString()));
    }

    /** Adds a Compose file. The run gets services of its own from it, which go with the sandbox. */
    default B services(Path file) {
        return change(
                document -> document.plus(Option.SERVICES, file.toAbsolutePath().toString()));
    }

    /** Leaves out the services that the settings or a resumed job name. */
    default B withoutServices() {
        return change(document -> document.with(Option.SERVICES, "none"));
    }

    /**
     * Lets a devcontainer or Compose file have one thing more of the host: {@code initialize-command}, {@code mounts},
     * {@code variables}, {@code run-args}, {@code privileges} or {@code build-network}.
     */
    default B trust(String what) {
        return change(document -> document.plus(Option.TRUST, what));
    }

    /** Whether a rootless container engine runs beside the sandbox, for it alone. */
    default B innerEngine(boolean innerEngine) {
        return change(document -> document.with(Option.INNER_ENGINE, innerEngine));
    }

    /** Where that engine gets the images of Docker Hub. */
    default B registryMirror(URI mirror) {
        return change(document -> document.with(Option.REGISTRY_MIRROR, mirror.toString()));
    }

    /** A JSON file with the usual {@code mcpServers} list, for whichever agent runs. */
    default B mcp(Path file) {
        return change(
                document -> document.with(Option.MCP, file.toAbsolutePath().toString()));
    }

    /** Whether the sandbox gets the agents' instructions, skills and commands from the user's home. It gets no setting or login. */
    default B ownInstructions(boolean ownInstructions) {
        return change(document -> document.with(Option.OWN_INSTRUCTIONS, ownInstructions));
    }
}
