package dev.outpost.project.compose;

import dev.outpost.io.Json;
import dev.outpost.project.Images;
import dev.outpost.project.LeftOut;
import dev.outpost.project.Project;
import dev.outpost.project.Trust;
import dev.outpost.provider.engine.Engine;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes the services that Outpost starts from those that a file asks for. Only what is known to be harmless is taken over. */
final class SafeServices {
    private static final int MOST = 50;
    private static final Set<String> HARMLESS = Set.of(
            "image",
            "command",
            "entrypoint",
            "healthcheck",
            "depends_on",
            "user",
            "working_dir",
            "hostname",
            "domainname",
            "init",
            "read_only",
            "shm_size",
            "tmpfs",
            "stop_signal",
            "stop_grace_period",
            "tty",
            "stdin_open",
            "platform",
            "ulimits",
            "mem_limit",
            "mem_reservation",
            "cpus",
            "cap_drop",
            "group_add");

    /** Outpost decides these itself, or they mean nothing for a test's services. */
    private static final Pattern REPLACED = Pattern.compile(
            "x-.*|environment|build|volumes|secrets|configs|ports|expose|networks|network_mode|links|container_name|restart|labels|annotations"
                    + "|logging|profiles|develop|attach|deploy|scale|pull_policy|env_file|label_file|pids_limit|memswap_limit");

    private static final Pattern PRIVILEGED = Pattern.compile(
            "privileged|cap_add|devices|device_cgroup_rules|security_opt|pid|ipc|uts|userns_mode|cgroup|cgroup_parent|sysctls|runtime|gpus"
                    + "|oom_.*|use_api_socket|extra_hosts|dns.*");

    private static final Pattern TIME = Pattern.compile("([\\d.]+)(h|ms|m|s)");

    private final Project project;
    private final ComposeModel model;
    private final LeftOut leftOut;
    private final ObjectNode result = Json.object();
    private final ServiceMounts mounts;

    SafeServices(Project project, ComposeModel model, LeftOut leftOut) {
        this.project = project;
        this.model = model;
        this.leftOut = leftOut;
        mounts = new ServiceMounts(project, model, leftOut, result);
    }

    /** A Compose document with these services, and without their network. It builds the images that need it. */
    ObjectNode of(Set<String> names) {
        if (names.size() > MOST) {
            throw Project.invalid(
                    model.first() + " has more than " + MOST + " services.",
                    "Name a file with only those that the tests need.");
        }
        ObjectNode services = result.putObject("services");
        names.forEach(name ->
                services.set(name, service(name, model.json().path("services").path(name), names)));
        return result;
    }

    private ObjectNode service(String name, JsonNode asked, Set<String> names) {
        ObjectNode service = Json.object();
        asked.forEachEntry((key, value) -> {
            if (HARMLESS.contains(key)
                    || (PRIVILEGED.matcher(key).matches() && leftOut.allows(Trust.PRIVILEGES, name + "'s " + key))) {
                service.set(key, value.deepCopy());
            } else if (!REPLACED.matcher(key).matches()
                    && !PRIVILEGED.matcher(key).matches()) {
                leftOut.unsupported(name + "'s " + key);
            }
        });
        service.withObjectProperty("depends_on").retain(names);
        environment(asked, service.putObject("environment"));
        image(name, asked, service);
        confine(service);
        mounts.add(name, asked, service);
        checkSooner(service);
        String mode = asked.path("network_mode").asString("bridge");
        if (mode.startsWith("service:") && names.contains(mode.substring("service:".length()))) {
            service.put("network_mode", mode);
        } else if (!mode.equals("bridge")) {
            leftOut.unsupported(name + "'s network_mode");
        }
        return service;
    }

    /** Compose would fill a variable without a value from its own environment, and add the proxies in Docker's settings. */
    private void environment(JsonNode asked, ObjectNode environment) {
        if (Engine.dockerConfig(project.host())
                .filter(config -> config.has("proxies"))
                .isPresent()) {
            Stream.of("HTTP", "HTTPS", "FTP", "NO", "ALL")
                    .forEach(kind ->
                            environment.put(kind + "_PROXY", "").put(kind.toLowerCase(Locale.ROOT) + "_proxy", ""));
        }
        asked.path("environment")
                .propertyStream()
                .filter(entry -> !entry.getValue().isNull())
                .forEach(entry -> environment.set(entry.getKey(), entry.getValue()));
    }

    /** A built image never gets the file's own name for it, which could replace one of the user's. */
    private void image(String name, JsonNode asked, ObjectNode service) {
        if (asked.has("build")) {
            Images images = new Images(project);
            images.requireMayBuild("the service " + name);
            service.put(
                            "image",
                            model.build(name)
                                    .build(
                                            images,
                                            "the service " + name,
                                            "localhost/outpost-service:" + project.nameFor(model.first() + name)))
                    .put("pull_policy", "never");
        } else if (asked.path("pull_policy").asString("").matches("never|always")) {
            service.set("pull_policy", asked.path("pull_policy"));
        }
    }

    private void confine(ObjectNode service) {
        Project.limits(project.options())
                .forEach((key, value) ->
                        service.put(key.equals("memory") ? "mem_limit" : key.replace('-', '_'), value.toString()));
        if (!project.trusts(Trust.PRIVILEGES)) {
            service.putArray("security_opt").add("no-new-privileges");
            ArrayNode dropped = service.withArrayProperty("cap_drop");
            if (dropped.valueStream()
                    .noneMatch(capability -> capability.asString("").equals("NET_RAW"))) {
                dropped.add("NET_RAW");
            }
        }
    }

    /** An engine makes the first check only after a whole interval. The service keeps as much time to become healthy. */
    private static void checkSooner(ObjectNode service) {
        if (service.get("healthcheck") instanceof ObjectNode check && check.has("test")) {
            double patience = seconds(check.path("start_period").asString(""))
                    + seconds(check.path("interval").asString("30s"))
                            * check.path("retries").asInt(3);
            check.put("interval", "1s")
                    .put("retries", Math.max(check.path("retries").asInt(3), (int) Math.ceil(patience)))
                    .remove(List.of("start_period", "start_interval"));
        }
    }

    private static double seconds(String time) {
        return TIME.matcher(time)
                .results()
                .mapToDouble(part -> Double.parseDouble(part.group(1))
                        * switch (part.group(2)) {
                            case "h" -> 3600;
                            case "m" -> 60;
                            case "s" -> 1;
                            default -> 0.001;
                        })
                .sum();
    }
}
