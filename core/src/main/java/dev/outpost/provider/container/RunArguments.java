package dev.outpost.provider.container;

import dev.outpost.io.Scripts;
import dev.outpost.provider.Host;
import dev.outpost.provider.Mount;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.provider.SelinuxMode;
import dev.outpost.provider.engine.Engine;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** The command line that makes a sandbox's container. */
final class RunArguments {
    static final String SANDBOX_LABEL = "dev.outpost.sandbox";
    static final String USER_LABEL = "dev.outpost.user";
    private static final String VOLUMES = "/outpost/volumes/";
    private static final String MAIN = Scripts.load(RunArguments.class, "main.sh");

    private final List<String> words = new ArrayList<>();
    private final Engine engine;
    private final ContainerOptions options;

    private RunArguments(Engine engine, ContainerOptions options) {
        this.engine = engine;
        this.options = options;
    }

    /** Everything after {@code run -d}. Docker takes one network here, and the rest later. */
    static List<String> of(
            Engine engine,
            Host host,
            ContainerOptions options,
            EngineFacts facts,
            SandboxSpec spec,
            String user,
            Overlays overlays,
            List<String> more) {
        RunArguments run = new RunArguments(engine, options);
        String name = spec.locator().name();
        List<Mount> mounts = new ArrayList<>(spec.mounts());
        mounts.addAll(options.mounts());

        run.add("--name", name, "--label", SANDBOX_LABEL + "=" + name, "--label", USER_LABEL + "=" + user);
        run.add("--init", "--cap-drop", "ALL", "--security-opt", "no-new-privileges", "--user", "0:0");
        run.add("--pull", "never", "--no-healthcheck", "--stop-signal", "SIGKILL", "--workdir", "/");
        if (!options.isolated()) {
            facts.namespace().ifPresent(namespace -> run.add("--userns", namespace));
            if (options.selinux() == SelinuxMode.DISABLE) {
                run.add("--security-opt", "label=disable");
            }
        }
        options.runtime().ifPresent(runtime -> run.add("--runtime", runtime));
        run.limits();
        run.network(host);
        mounts.stream()
                .filter(mount -> !(overlays.coversWorkTree() && mount.target().equals(Mount.WORK_TREE)))
                .forEach(run::mount);
        run.words.addAll(overlays.arguments());
        run.words.addAll(more);
        spec.volumes().forEach(volume -> run.add("--volume", volume + ":" + VOLUMES + volume));
        run.add("--entrypoint", "/bin/sh", options.image(), "-c", MAIN, "outpost");
        run.add(Long.toString(spec.lifetime().plusMillis(999).toSeconds()));
        run.add(user.split(":"));
        run.words.addAll(leadingTo(mounts));
        spec.volumes().forEach(volume -> run.add(VOLUMES + volume));
        return run.words;
    }

    private void add(String... more) {
        words.addAll(List.of(more));
    }

    private void limits() {
        // The engines' 64 MB is too little for a browser. It counts as memory only once it is used.
        add("--shm-size", "2g");
        add("--pids-limit", Integer.toString(options.pidsLimit()));
        options.cpus().ifPresent(cpus -> add("--cpus", String.format(Locale.ROOT, "%.3f", cpus)));
        options.memory().ifPresent(memory -> add("--memory", memory, "--memory-swap", memory));
    }

    private void network(Host host) {
        options.networks().stream()
                .limit(engine == Engine.DOCKER ? 1 : Long.MAX_VALUE)
                .forEach(network -> add("--network", network));
        if (options.networks().contains("none")) {
            // Java, for one, fails where the machine's own name does not resolve.
            add("--hostname", "outpost", "--add-host", "outpost:127.0.0.1");
        }
        // Both clients would hand the user's proxies, passwords included, to the container.
        if (engine == Engine.PODMAN) {
            add("--http-proxy=false");
        } else if (Engine.dockerConfig(host)
                .filter(config -> config.has("proxies"))
                .isPresent()) {
            for (String proxy : List.of("HTTP_PROXY", "HTTPS_PROXY", "FTP_PROXY", "NO_PROXY", "ALL_PROXY")) {
                add("--env", proxy + "=", "--env", proxy.toLowerCase(Locale.ROOT) + "=");
            }
        }
    }

    private void mount(Mount mount) {
        if (Files.notExists(mount.source())) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "Cannot mount " + mount.source() + ": it does not exist.",
                    "Check the path.");
        }
        boolean relabel = options.selinux() == SelinuxMode.RELABEL;
        if (relabel && engine == Engine.DOCKER) {
            // Docker relabels only with this syntax, which cannot quote a colon.
            if ((mount.source() + mount.target()).contains(":")) {
                throw new OutpostException(
                        ErrorCode.UNSUPPORTED,
                        "Docker cannot relabel " + mount.source() + " for SELinux: the mount's path holds a colon.",
                        "Rename it, or set selinux = \"disable\".");
            }
            add("--volume", mount.source() + ":" + mount.target() + (mount.isReadOnly() ? ":ro,z" : ":z"));
        } else {
            add(
                    "--mount",
                    "type=bind," + csv("source=" + mount.source()) + "," + csv("target=" + mount.target())
                            + (mount.isReadOnly() ? ",readonly" : "") + (relabel ? ",relabel=shared" : ""));
        }
    }

    private static String csv(String field) {
        return '"' + field.replace("\"", "\"\"") + '"';
    }

    /** The directories above the mounts, whose modes the container may change. One inside a mount is the host's, so is left out. */
    private static Set<String> leadingTo(List<Mount> mounts) {
        List<Path> targets = mounts.stream()
                .map(mount -> Path.of(mount.target()).normalize())
                .toList();
        Set<String> parents = new TreeSet<>();
        for (Path target : targets) {
            for (Path up = target.getParent(); up != null && up.getNameCount() > 0; up = up.getParent()) {
                if (targets.stream().noneMatch(up::startsWith)) {
                    parents.add(up.toString());
                }
            }
        }
        return parents;
    }
}
