package dev.outpost.daytona;

import dev.outpost.hosted.Hosted;
import dev.outpost.hosted.Service;
import dev.outpost.provider.Destination;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An egress rule as Daytona's three network fields. There an empty list means an open network. */
final class DaytonaPolicy {
    private static final String BLOCK_ALL = "networkBlockAll";
    private static final Map<String, Boolean> LISTS = Map.of("domainAllowList", false, "networkAllowList", true);

    private final boolean enforcesNames;

    /** Daytona's public server stores a list of names and reports it back, but leaves the network open. */
    DaytonaPolicy(boolean enforcesNames) {
        this.enforcesNames = enforcesNames;
    }

    ObjectNode of(List<Destination> allowed) {
        List<String> names = Hosted.hosts(DaytonaAccount.TITLE, allowed, false);
        if (!enforcesNames && !names.isEmpty()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "A self-hosted Daytona accepts a rule that allows " + names.get(0)
                            + " by name, and leaves the network open.",
                    "Allow only IPv4 addresses, the model's too. If your server does enforce names, set enforces-names = true.");
        }
        ObjectNode policy = Service.object().put(BLOCK_ALL, allowed.isEmpty());
        LISTS.forEach((field, addresses) -> {
            String list = String.join(",", Hosted.hosts(DaytonaAccount.TITLE, allowed, addresses));
            if (list.contains(":")) {
                throw new OutpostException(
                        ErrorCode.UNSUPPORTED,
                        "Daytona cannot allow an IPv6 address.",
                        "Allow a name or an IPv4 address.");
            }
            if (!list.isEmpty()) {
                policy.put(field, list);
            }
        });
        return policy;
    }

    /** The same, also emptying the list of an earlier rule. */
    ObjectNode replacing(List<Destination> allowed) {
        ObjectNode policy = of(allowed);
        LISTS.keySet().stream().filter(field -> !policy.has(field)).forEach(field -> policy.put(field, ""));
        return policy;
    }

    void confirm(List<Destination> allowed, JsonNode sandbox) {
        ObjectNode asked = of(allowed);
        boolean applied = sandbox.path(BLOCK_ALL).asBoolean(false) == allowed.isEmpty()
                && LISTS.keySet().stream()
                        .allMatch(field -> items(asked.path(field)).equals(items(sandbox.path(field))));
        if (!applied) {
            throw Hosted.ruleIgnored(DaytonaAccount.TITLE);
        }
    }

    private static Set<String> items(JsonNode list) {
        return Stream.of(list.asString("").split(",")).map(String::strip).collect(Collectors.toSet());
    }
}
