package dev.outpost.gateway;

import dev.outpost.io.AddressRange;
import dev.outpost.provider.Destination;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides which addresses a destination may be reached at. It connects to nothing. */
final class Rules {
    /** Looks a name up. */
    interface Resolver {
        InetAddress[] resolve(String name) throws UnknownHostException;
    }

    /** Link-local, unspecified, multicast and broadcast. */
    private static final List<AddressRange> NEVER = AddressRange.all(
            "169.254.0.0/16", "fe80::/10", "0.0.0.0/8", "::/128", "224.0.0.0/4", "ff00::/8", "255.255.255.255/32");

    private static final List<AddressRange> PRIVATE = AddressRange.all(
            "127.0.0.0/8",
            "10.0.0.0/8",
            "172.16.0.0/12",
            "192.168.0.0/16",
            "100.64.0.0/10",
            "192.0.0.0/24",
            "198.18.0.0/15",
            "240.0.0.0/4",
            "::/96",
            "64:ff9b:1::/48",
            "fc00::/7",
            "fec0::/10");

    private static final AddressRange NAT64 = AddressRange.of("64:ff9b::/96");
    private static final AddressRange SIX_TO_FOUR = AddressRange.of("2002::/16");

    private final List<Destination> allowed;
    private final Resolver resolver;

    private final boolean open;

    Rules(List<Destination> allowed, Resolver resolver) {
        this(allowed, resolver, false);
    }

    /** If open, all but the loopback is allowed without being listed. */
    Rules(List<Destination> allowed, Resolver resolver, boolean open) {
        this.open = open;
        this.allowed = List.copyOf(allowed);
        this.resolver = resolver;
    }

    /**
     * The addresses to connect to, or none for an allowed name that does not resolve. A name is looked up once, and only
     * if a rule has it, since the query itself would carry data out.
     */
    List<InetAddress> check(Target target) throws Refusal, IOException {
        try {
            Destination.parse(target.toString());
        } catch (OutpostException e) {
            throw Refusal.forbidden(target);
        }
        Optional<InetAddress> literal = target.address();
        if (literal.isPresent()) {
            List<InetAddress> possible = possible(target, literal.get());
            if (!listed(literal.get(), target)) {
                throw open ? Refusal.loopback(target) : Refusal.unlisted(target, "");
            }
            return possible;
        }
        boolean exact = hosts(Destination.Kind.NAME, target).anyMatch(target.host()::equals);
        if (!exact
                && !open
                && hosts(Destination.Kind.WILDCARD, target)
                        .noneMatch(wildcard -> target.host().endsWith(wildcard.substring(1)))) {
            throw Refusal.unlisted(target, "");
        }
        InetAddress[] resolved;
        try {
            resolved = resolver.resolve(target.host());
        } catch (UnknownHostException e) {
            return List.of();
        }
        List<InetAddress> passed = new ArrayList<>();
        for (InetAddress address : possible(target, resolved)) {
            if (exact || listed(address, target) || !isPrivate(address)) {
                passed.add(address);
            }
        }
        if (passed.isEmpty()) {
            throw open
                    ? Refusal.loopback(target)
                    : Refusal.unlisted(target, ", whose private address a wildcard does not cover");
        }
        return passed;
    }

    private static List<InetAddress> possible(Target target, InetAddress... addresses) throws Refusal, IOException {
        List<InetAddress> possible = new ArrayList<>();
        for (InetAddress address : addresses) {
            if (!within(NEVER, address)) {
                possible.add(address);
            }
        }
        if (possible.isEmpty()) {
            throw Refusal.forbidden(target);
        }
        return possible;
    }

    /** A range as wide as {@code 0.0.0.0/0} does not open this machine's loopback. */
    private boolean listed(InetAddress address, Target target) throws UnknownHostException {
        return (open && !unwrapped(address).isLoopbackAddress())
                || hosts(Destination.Kind.ADDRESSES, target)
                        .map(AddressRange::of)
                        .anyMatch(range -> range.contains(address)
                                && (!address.isLoopbackAddress()
                                        || range.first().isLoopbackAddress()));
    }

    private Stream<String> hosts(Destination.Kind kind, Target target) {
        return allowed.stream()
                .filter(rule -> rule.kind() == kind && rule.port().orElse(target.port()) == target.port())
                .map(Destination::host);
    }

    /** This machine's own addresses count, whatever their range. */
    private static boolean isPrivate(InetAddress address) throws IOException {
        return within(PRIVATE, address) || NetworkInterface.getByInetAddress(address) != null;
    }

    private static boolean within(List<AddressRange> ranges, InetAddress address) throws UnknownHostException {
        InetAddress meant = unwrapped(address);
        return ranges.stream().anyMatch(range -> range.contains(meant));
    }

    /** The IPv4 address that an IPv6 one stands for. Making an address anew unwraps a mapped one. */
    private static InetAddress unwrapped(InetAddress address) throws UnknownHostException {
        byte[] bytes = address.getAddress();
        int at = NAT64.contains(address) ? 12 : SIX_TO_FOUR.contains(address) ? 2 : -1;
        return InetAddress.getByAddress(at < 0 ? bytes : Arrays.copyOfRange(bytes, at, at + 4));
    }
}
