package dev.outpost.provider.container;

import dev.outpost.provider.engine.Companions;
import dev.outpost.provider.engine.Engine;
import java.util.ArrayList;
import java.util.List;

/** The network that a sandbox shares with its services. It has the sandbox's name. */
final class OwnNetwork {
    private OwnNetwork() {}

    /**
     * Makes it, and returns the sandbox's further arguments for {@code run}. An internal network alone would still lead to the
     * host's own address on the bridge, and through the engine's name server to any other.
     */
    static List<String> create(Companions companions, boolean closed) {
        boolean podman = companions.client().engine() == Engine.PODMAN;
        List<String> command = new ArrayList<>(List.of("network", "create", "--label", companions.label()));
        if (closed) {
            command.addAll(
                    podman
                            ? List.of("--internal", "--disable-dns")
                            : List.of("--internal", "--opt", "com.docker.network.bridge.inhibit_ipv4=true"));
        }
        command.add(companions.sandbox());
        companions
                .client()
                .require("make a network for the services", companions.client().change(command));
        List<String> arguments = new ArrayList<>(List.of("--sysctl", "net.ipv4.ip_unprivileged_port_start=0"));
        if (closed) {
            arguments.addAll(List.of("--dns", "127.0.0.1"));
        }
        if (closed && podman) {
            arguments.addAll(List.of("--sysctl", "net.ipv6.conf.eth0.disable_ipv6=1"));
        }
        return arguments;
    }
}
