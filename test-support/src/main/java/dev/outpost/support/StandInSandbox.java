package dev.outpost.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Program;
import dev.outpost.provider.Command;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Locator;
import dev.outpost.provider.Mount;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.provider.local.LocalSandboxProvider;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One sandbox of a {@link StandIn}: a directory, and a local sandbox that runs its commands and keeps its lifetime. */
final class StandInSandbox {
    private static final SandboxProvider LOCAL = LocalSandboxProvider.create();
    private static final String WORK_TREE = "/outpost/workspace";

    private final Host host;
    private final Locator locator;
    private final Path directory;
    /** Holds the path of the mounted work tree, if there is one. The sandbox exists for as long as this file does. */
    private final Path workTree;
    /** What the local provider takes for the host. */
    private final Host inner;

    StandInSandbox(Host host, Locator locator) {
        this.host = host;
        this.locator = locator;
        directory = files(host).resolve("sandboxes").resolve(locator.name());
        workTree = directory.resolve("work-tree");
        inner = Host.of(
                Map.of(
                        "PATH", host.variable(Lab.SANDBOX_PATH).orElseThrow(),
                        "HOME", directory.resolve("home").toString(),
                        "TMPDIR", directory.resolve("tmp").toString()),
                files(host).resolve("local"));
    }

    static List<String> names(Host host) {
        return FileTrees.list(files(host).resolve("sandboxes")).stream()
                .map(sandbox -> sandbox.getFileName().toString())
                .toList();
    }

    static void removeVolume(Host host, String name) {
        FileTrees.delete(volume(host, name));
    }

    Lease create(SandboxSpec spec) {
        String source = mountedWorkTree(spec.mounts());
        Lease local = LOCAL.acquire(
                inner, SandboxSpec.builder(locator, spec.lifetime()).build());
        List.of("home", "tmp", "volumes").forEach(name -> FileTrees.createPrivate(directory.resolve(name)));
        try {
            for (String name : spec.volumes()) {
                Files.createSymbolicLink(
                        directory.resolve("volumes").resolve(name), FileTrees.createPrivate(volume(host, name)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        showEgress(spec.allowed().orElse(null));
        FileTrees.write(workTree, source);
        tellClient("run");
        return lease(local);
    }

    Optional<Lease> find() {
        return Files.exists(workTree) ? LOCAL.find(inner, locator).map(this::lease) : Optional.empty();
    }

    void remove() {
        remove(() -> LOCAL.remove(inner, locator));
    }

    private void remove(Runnable endProcesses) {
        tellClient("rm");
        // First, so that an owner who sees its command die can start no other.
        FileTrees.delete(workTree);
        endProcesses.run();
        FileTrees.delete(directory);
    }

    private Lease lease(Lease local) {
        return Wrappers.wrap(Lease.class, local, new Wrappers.Interceptor() {
            private boolean ended;

            /** A second caller waits for the first, as Outpost may close a lease from two threads. */
            private synchronized void end(Runnable how) {
                if (!ended) {
                    how.run();
                    ended = true;
                }
            }

            @Override
            public @Nullable Object intercept(String method, Object[] arguments, Wrappers.Call call) throws Throwable {
                switch (method) {
                    case "directory" -> {
                        return directory.toString();
                    }
                    case "allowOnly" -> {
                        showEgress((List<?>) arguments[0]);
                        return null;
                    }
                    case "close" -> {
                        end(() -> remove(local::close));
                        return null;
                    }
                    case "start", "attach" -> {
                        tellClient("exec");
                        arguments[0] = onHost((Command) arguments[0]);
                    }
                    case "detach" -> {
                        end(local::detach);
                        return null;
                    }
                    default -> {}
                }
                Object result = call.proceed();
                if (method.equals("attach")) {
                    requireSandbox();
                }
                return result;
            }
        });
    }

    private Command onHost(Command command) {
        String source = requireSandbox();
        return command.directory()
                .filter(path -> Path.of(path).startsWith(WORK_TREE))
                .map(path -> command.in(source + path.substring(WORK_TREE.length())))
                .orElse(command);
    }

    /** Returns the path of the mounted work tree. */
    private String requireSandbox() {
        try {
            return Files.readString(workTree);
        } catch (IOException e) {
            throw new OutpostException(
                    ErrorCode.SANDBOX_LOST, "The sandbox " + locator.name() + " was removed.", "Run the job again.", e);
        }
    }

    /** Every other mount must be at its own path, where a host process sees it anyway. */
    private static String mountedWorkTree(List<Mount> mounts) {
        String source = "";
        for (Mount mount : mounts) {
            if (mount.target().equals(WORK_TREE)) {
                source = mount.source().toString();
            } else if (!mount.target().equals(mount.source().toString())) {
                throw new OutpostException(
                        ErrorCode.UNSUPPORTED,
                        "The stand-in cannot mount " + mount.source() + " at " + mount.target() + ".",
                        "Move the test to the engine tier.");
            }
        }
        return source;
    }

    private void showEgress(@Nullable List<?> allowed) {
        String rule = allowed == null
                ? "open\n"
                : allowed.stream().map(destination -> " " + destination).collect(Collectors.joining("", "only", "\n"));
        FileTrees.replace(directory.resolve("egress"), rule.getBytes(UTF_8));
    }

    private void tellClient(String step) {
        if (Program.find(host.environment(), StandIn.CLIENT).isPresent()) {
            new Program(host.environment(), List.of(StandIn.CLIENT, step, locator.name())).run();
        }
    }

    private static Path volume(Host host, String name) {
        return files(host).resolve("volumes").resolve(name);
    }

    private static Path files(Host host) {
        return host.stateDirectory().resolve("providers/stand-in");
    }
}
