package dev.outpost.provider.firecracker;

import dev.outpost.provider.shell.HostTerminal;
import dev.outpost.provider.shell.ShellLease;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;

/** Reaches a VM over its shared SSH connection. */
final class VmLease extends ShellLease {
    private final Ssh ssh;

    VmLease(Ssh ssh, String home) {
        super(ssh.vm().name(), home, home + "/outpost");
        this.ssh = ssh;
    }

    @Override
    protected Process connect(String script) throws IOException {
        return ssh.run(script, "-T").start();
    }

    @Override
    protected void connectTerminal(String script) throws IOException, InterruptedException {
        HostTerminal.lendTo(ssh.run(script, "-tt", "-q").foreground());
    }

    @Override
    protected boolean reusesConnections() {
        return true;
    }

    @Override
    protected void remove() {
        ssh.vm().remove();
    }

    @Override
    protected Optional<OutpostException> whyStopped() {
        Vm vm = ssh.vm();
        if (vm.process().isPresent()) {
            return Optional.empty();
        }
        return Optional.of(
                Files.exists(vm.file("expired"))
                        ? new OutpostException(
                                ErrorCode.SANDBOX_LOST,
                                "The VM " + vm.name() + " stopped at the end of its lifetime.",
                                "Allow more time with ‹--timeout›.")
                        : new OutpostException(
                                ErrorCode.SANDBOX_LOST,
                                "The VM " + vm.name() + " ended. The end of its console:\n" + vm.console(),
                                "Check its memory setting, and: outpost doctor"));
    }
}
