package dev.outpost.document;

import dev.outpost.agent.driver.AgentSettings;
import dev.outpost.catalog.Agents;
import dev.outpost.catalog.Providers;
import dev.outpost.io.Links;
import dev.outpost.io.Sizes;
import dev.outpost.provider.Placement;
import java.nio.file.Path;
import java.util.Optional;

/** The rules of single options that are too long for their table. */
final class OptionRules {
    private OptionRules() {}

    static void placeholderValue(String text) {
        if (!text.matches("(?s)[A-Za-z_][A-Za-z0-9_]*+=.*+")) {
            throw Limits.invalid("This is not NAME=TEXT.", "Use letters, digits and underscores in the name.");
        }
    }

    static void agentAndModel(String text) {
        String[] parts = text.split(":", 2);
        AgentSettings settings = AgentSettings.defaults();
        Agents.named(parts[0], parts.length == 2 ? settings.withModel(parts[1]) : settings);
    }

    static void agentUrl(String text) {
        String[] parts = text.split("=", 2);
        if (parts.length < 2 || !Agents.NAMES.contains(parts[0])) {
            throw Limits.invalid(
                    "This is not AGENT=URL.", "Start it with one of these: " + String.join(", ", Agents.NAMES) + ".");
        }
        AgentSettings.defaults().withBaseUrl(Limits.address(parts[1]));
    }

    static void marker(String text) {
        if (text.isBlank()) {
            throw Limits.invalid("The completion marker is empty.", "Give a text like ALL-DONE.");
        }
    }

    static boolean isOwnCheckout(Value directory) {
        return checkout(Path.of(directory.text()))
                .equals(checkout(directory.source().directory()));
    }

    /** True, false and "none" name no file. */
    static boolean isInOwnCheckout(Value file) {
        return !file.text().startsWith("/")
                || checkout(file.source().directory())
                        .filter(Path.of(file.text()).normalize()::startsWith)
                        .isPresent();
    }

    static void size(String text) {
        if (Sizes.parse(text).isEmpty()) {
            throw Limits.invalid("This is not a size.", "Write it like 500m or 20g.");
        }
    }

    static void mirror(String text) {
        if (!text.matches("https?://[\\w.-]+(:\\d{1,5})?(/[\\w./-]*)?")) {
            throw Limits.invalid(
                    "This is not a registry's address.", "Write it like https://mirror.example.com, without a login.");
        }
    }

    private static Optional<Path> checkout(Path directory) {
        return Links.checkoutAround(Links.resolve(directory).target());
    }

    static boolean isOnHost(String provider) {
        return Providers.installed().containsKey(provider)
                && Providers.recorded(provider).capabilities().placement() == Placement.HOST;
    }

    static boolean allowsInPlace(JobDocument job) {
        return !job.flag(Option.REVIEW)
                && !job.pushes()
                && !job.has(Option.BRANCH)
                && job.text(Option.BRANCH_MODE)
                        .map("current"::equals)
                        .orElseGet(() -> job.placement() != Placement.REMOTE);
    }
}
