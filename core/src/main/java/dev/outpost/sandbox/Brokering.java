package dev.outpost.sandbox;

import dev.outpost.agent.driver.AgentDriver;
import dev.outpost.document.Option;
import dev.outpost.gateway.Gateway;
import dev.outpost.gateway.Relay;
import dev.outpost.job.Egress;
import dev.outpost.job.SandboxOptions;
import dev.outpost.provider.Capabilities;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/** Keeps one agent's key on the host: decides whether that is done, and points the agent at its sandbox's relay. */
public final class Brokering {
    public static final String PLACEHOLDER_PREFIX = "outpost-placeholder-";

    private static final String HAND_IT_OVER = "Or let the key into the sandbox: ‹--no-broker-key›";

    private final AgentDriver withKey;
    private volatile AgentDriver withPlaceholder;

    private Brokering(AgentDriver withKey, AgentDriver withPlaceholder) {
        this.withKey = withKey;
        this.withPlaceholder = withPlaceholder;
    }

    public static boolean isWanted(SandboxOptions options) {
        return isPossible(options.sandboxProvider().capabilities())
                && options.egress().kind() != Egress.Kind.DENY_ALL
                && demand(options).orElse(true);
    }

    public static boolean isPossible(Capabilities capabilities) {
        return capabilities.has(Capabilities.Feature.EGRESS_GATEWAY)
                || capabilities.has(Capabilities.Feature.KEY_RELAY);
    }

    /** Whether the provider leaves egress rules to a gateway in this process. */
    public static boolean usesGateway(SandboxOptions options) {
        return options.sandboxProvider().capabilities().has(Capabilities.Feature.EGRESS_GATEWAY);
    }

    /** Empty if the key is brokered wherever that is possible. */
    private static Optional<Boolean> demand(SandboxOptions options) {
        return options.document().text(Option.BROKER_KEY).map(Boolean::valueOf);
    }

    /** Refuses a demand that the provider cannot meet. */
    public static void check(SandboxOptions options) {
        if (demand(options).orElse(false)
                && !isPossible(options.sandboxProvider().capabilities())) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "The " + options.sandboxProvider().name() + " provider cannot keep a key out of its sandbox.",
                    "Leave out ‹--broker-key›, or choose a provider that can: outpost providers");
        }
    }

    /** Present if this agent's key is to be brokered. Refuses a demand that cannot be met. */
    static Optional<Brokering> of(SandboxOptions options, String agent, AgentDriver driver) {
        check(options);
        if (!isWanted(options)) {
            return Optional.empty();
        }
        // The relay's port and the placeholder are not known until the sandbox runs, so these two are provisional.
        Optional<AgentDriver> brokered = pointedAt(driver, Relay.FIRST_PORT, PLACEHOLDER_PREFIX);
        boolean usesAModel = driver.resumes() || !driver.secrets().isEmpty();
        if (brokered.isEmpty() && usesAModel && demand(options).isPresent()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "This credential of " + agent + " cannot be kept out of the sandbox.",
                    "Use an API key, or leave out ‹--broker-key›.");
        }
        return brokered.map(present -> new Brokering(driver, present));
    }

    /** The error for a relay that cannot run. An egress rule needs the relay whatever becomes of the key. */
    public static OutpostException noRelay(String reason, boolean underARule) {
        String useAnother = "Use an image with Perl or Node, such as Outpost's own (outpost image build).";
        return new OutpostException(
                ErrorCode.TOOL_MISSING,
                reason + " Outpost runs a relay there, to "
                        + (underARule ? "enforce the egress rule." : "keep the model's key outside."),
                underARule ? useAnother : useAnother + " " + HAND_IT_OVER);
    }

    /** The agent without its key. */
    AgentDriver driver() {
        return withPlaceholder;
    }

    /** Where the host finds the model. An engine's name for the host resolves only inside a container. */
    public List<URI> models() {
        return withKey.modelEndpoints().stream()
                .map(endpoint -> URI.create(endpoint.toString()
                        .replaceFirst("^http://host\\.(docker|containers)\\.internal(?=[:/]|$)", "http://localhost")))
                .toList();
    }

    /** The proxy through which the host reaches the model. Fails if it is of a kind that the gateway cannot use. */
    public Optional<String> proxy(Host host) {
        try {
            return Gateway.proxyFor(host, models().get(0));
        } catch (OutpostException e) {
            throw e.withFurtherRemedy(HAND_IT_OVER);
        }
    }

    /** From now on {@link #driver} talks to the relay on this port. */
    public void useRelay(int port, String placeholder) {
        withPlaceholder = pointedAt(withKey, port, placeholder).orElseThrow();
    }

    private static Optional<AgentDriver> pointedAt(AgentDriver driver, int port, String placeholder) {
        return driver.modelEndpoints().stream()
                .findFirst()
                .flatMap(model ->
                        driver.brokered(URI.create("http://127.0.0.1:" + port + model.getRawPath()), placeholder));
    }
}
