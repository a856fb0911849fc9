package dev.outpost.gateway;

import dev.outpost.io.Scripts;

/** A destination that the rules do not allow. The message says why, and names the flag that would. */
public final class Refusal extends Exception {
    private static final long serialVersionUID = 1;

    private final String destination;

    private Refusal(Target target, String rest) {
        this("The egress rule refused ", target, rest);
    }

    private Refusal(String start, Target target, String rest) {
        super(start + target + rest);
        destination = target.toString();
    }

    static Refusal unlisted(Target target, String why) {
        return new Refusal(target, why + ". To allow it: --allow " + Scripts.quote(target.toString()));
    }

    static Refusal loopback(Target target) {
        return new Refusal(
                "The sandbox may not reach ",
                target,
                ", which is on this machine's loopback. To allow it: --host-network");
    }

    static Refusal forbidden(Target target) {
        return new Refusal(target, ", which is link-local or no single host's address. No rule can allow it.");
    }

    /** As {@code HOST:PORT}. */
    public String destination() {
        return destination;
    }
}
