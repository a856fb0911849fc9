package dev.outpost.resource;

import dev.outpost.io.Scripts;
import dev.outpost.provider.Command;
import dev.outpost.provider.Lease;
import dev.outpost.provider.SandboxProcess;
import dev.outpost.sandbox.CommandPrefix;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.UnaryOperator;

/** A lease whose commands are changed on their way in, so that no step can miss the gateway's variables. */
public record ProxiedLease(Lease lease, UnaryOperator<Command> change) implements Lease {
    private static final String WITH_GATEWAY = Scripts.load(ProxiedLease.class, "with-gateway.sh");

    /** The command with the variables for a gateway that takes all traffic, or only the model's. */
    public static Command towardsGateway(Command command, int port, boolean allTraffic) {
        return CommandPrefix.around(command, WITH_GATEWAY, Integer.toString(port), allTraffic ? "proxy" : "broker");
    }

    @Override
    public SandboxProcess start(Command command, OutputStream stdout, OutputStream stderr) {
        return lease.start(change.apply(command), stdout, stderr);
    }

    @Override
    public int attach(Command command) {
        return lease.attach(change.apply(command));
    }

    @Override
    public String home() {
        return lease.home();
    }

    @Override
    public String directory() {
        return lease.directory();
    }

    @Override
    public void upload(InputStream content, String path) {
        lease.upload(content, path);
    }

    @Override
    public void download(String path, OutputStream content) {
        lease.download(path, content);
    }

    @Override
    public void killAll() {
        lease.killAll();
    }

    @Override
    public void detach() {
        lease.detach();
    }

    @Override
    public void close() {
        lease.close();
    }
}
