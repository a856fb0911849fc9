package dev.outpost.provider.container;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Scripts;
import dev.outpost.io.Tail;
import dev.outpost.io.Threads;
import dev.outpost.provider.Command;
import dev.outpost.provider.Host;
import dev.outpost.provider.Lease;
import dev.outpost.provider.Mount;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;

/** Starts a short-lived sandbox as a run would, to see that it works. */
final class Trial {
    private static final String SCRIPT = Scripts.load(Trial.class, "trial.sh");

    private Trial() {}

    static void run(SandboxProvider provider, Host host, boolean mounts) {
        String name = "outpost-doctor-" + UUID.randomUUID().toString().substring(0, 8);
        Path folder = host.stateDirectory().resolve(name);
        SandboxSpec.Builder spec = SandboxSpec.builder(provider.locate(host, name), Duration.ofMinutes(1));
        try {
            FileTrees.write(FileTrees.createPrivate(folder).resolve("mounted"), "");
            if (mounts) {
                spec.mount(Mount.writable(folder, Mount.WORK_TREE));
            }
            try (Lease lease = provider.acquire(host, spec.build())) {
                check(lease, mounts);
            }
        } finally {
            FileTrees.delete(folder);
        }
    }

    private static void check(Lease lease, boolean mounts) {
        Tail output = new Tail();
        try {
            lease.start(Command.shell(SCRIPT, mounts ? Mount.WORK_TREE : ""), output, OutputStream.nullOutputStream())
                    .waitFor();
        } catch (InterruptedException e) {
            throw Threads.interrupted();
        }
        String lacking = output.text().strip();
        if (lacking.equals("mount")) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED, "A container cannot see this machine's files.", Refusals.ISOLATE);
        }
        if (!lacking.isEmpty()) {
            throw new OutpostException(
                    ErrorCode.TOOL_MISSING,
                    "The image has no " + lacking + " command.",
                    "Choose an image with sh, git and tar, or build Outpost's own: outpost image build");
        }
    }
}
