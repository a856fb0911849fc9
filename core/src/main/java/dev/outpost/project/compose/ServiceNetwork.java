package dev.outpost.project.compose;

import static java.util.Objects.requireNonNull;

import dev.outpost.provider.engine.Companions;
import dev.outpost.provider.engine.Engine;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Puts services on the sandbox's own network, and works out how the sandbox reaches each. Podman's name server would be a way out of
 * a closed network, so there each service has a fixed address, and the names are in {@code /etc/hosts}.
 */
final class ServiceNetwork {
    private final Companions companions;
    private final ComposeModel model;
    private final ObjectNode document;

    /** For each service, the address or the name at which it answers. */
    private final Map<String, String> hosts = new TreeMap<>();

    ServiceNetwork(Companions companions, ComposeModel model, ObjectNode document) {
        this.companions = companions;
        this.model = model;
        this.document = document;
    }

    /** All that a service is called in the file. */
    static List<String> names(ComposeModel model, String service) {
        JsonNode all = model.json().path("services");
        JsonNode asked = all.path(service);
        return Stream.of(
                        Stream.of(
                                service,
                                asked.path("container_name").asString(""),
                                asked.path("hostname").asString("")),
                        asked.path("networks")
                                .valueStream()
                                .flatMap(network -> network.path("aliases").valueStream())
                                .map(alias -> alias.asString("")),
                        all.valueStream()
                                .flatMap(other -> other.path("links").valueStream())
                                .map(link -> link.asString(""))
                                .filter(link -> link.startsWith(service + ":"))
                                .map(link -> link.substring(service.length() + 1)))
                .flatMap(some -> some)
                .filter(name -> name.matches("\\w[\\w.-]*") && !name.equals("localhost"))
                .distinct()
                .toList();
    }

    void join(boolean closed) {
        boolean podman = companions.client().engine() == Engine.PODMAN;
        String start = podman
                ? companions
                        .client()
                        .must(
                                "describe the services' network",
                                "network",
                                "inspect",
                                "--format",
                                "{{(index .Subnets 0).Subnet}}",
                                companions.sandbox())
                        .replaceFirst("\\d+/\\d+$", "")
                : "";
        JsonNode services = document.path("services");
        if (!podman) {
            document.putObject("networks")
                    .putObject("default")
                    .put("external", true)
                    .put("name", companions.sandbox());
        }
        services.propertyStream()
                .filter(service -> !service.getValue().has("network_mode"))
                .forEach(service ->
                        hosts.put(service.getKey(), podman ? start + (100 + hosts.size()) : service.getKey()));
        List<String> own = List.copyOf(hosts.keySet());
        services.propertyStream()
                .filter(service -> service.getValue().has("network_mode"))
                .forEach(service -> hosts.put(
                        service.getKey(),
                        hosts.getOrDefault(
                                service.getValue()
                                        .path("network_mode")
                                        .asString()
                                        .substring("service:".length()),
                                service.getKey())));
        for (String name : own) {
            ObjectNode service = (ObjectNode) services.path(name);

            if (closed) {
                service.putArray("dns").add("127.0.0.1");
            }
            if (podman) {
                // Compose cannot read Podman's description of a network without a gateway, and this way it does not
                // ask.
                service.put("network_mode", companions.sandbox() + ":ip=" + hosts.get(name));
                hosts.forEach((other, address) -> names(model, other)
                        .forEach(alias ->
                                service.withArrayProperty("extra_hosts").add(alias + "=" + address)));
            } else {
                names(model, name)
                        .forEach(service.putObject("networks")
                                .putObject("default")
                                .putArray("aliases")::add);
            }
            if (podman && closed) {
                service.putObject("sysctls").put("net.ipv6.conf.eth0.disable_ipv6", "1");
            }
        }
        if (podman) {
            String lines = hosts.entrySet().stream()
                    .map(host -> host.getValue() + " " + String.join(" ", names(model, host.getKey())))
                    .collect(Collectors.joining("\n"));
            companions
                    .client()
                    .must(
                            "name the services in the sandbox",
                            "exec",
                            "--user",
                            "0",
                            companions.sandbox(),
                            "/bin/sh",
                            "-c",
                            "echo \"$0\" >>/etc/hosts",
                            lines);
        }
    }

    String host(String service) {
        return requireNonNull(hosts.get(service));
    }
}
