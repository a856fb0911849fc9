package dev.outpost.io;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hc.core5.net.InetAddressUtils;

/** A range of addresses. */
public record AddressRange(InetAddress first, int bits) {
    /** Reads CIDR notation that is known to be well formed. */
    public static AddressRange of(String cidr) {
        String[] parts = cidr.split("/");
        try {
            return new AddressRange(InetAddress.getByName(parts[0]), Integer.parseInt(parts[1]));
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException(cidr, e);
        }
    }

    /** The address, if the host is one, with brackets around IPv6. Nothing is looked up. */
    public static Optional<InetAddress> literal(String host) {
        try {
            return InetAddressUtils.isIPv4(host) || host.startsWith("[")
                    ? Optional.of(InetAddress.getByName(host))
                    : Optional.empty();
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }

    public static List<AddressRange> all(String... cidrs) {
        return Stream.of(cidrs).map(AddressRange::of).toList();
    }

    public boolean contains(InetAddress address) {
        byte[] own = first.getAddress();
        byte[] other = address.getAddress();
        return own.length == other.length
                && new BigInteger(1, own).xor(new BigInteger(1, other)).bitLength() <= own.length * 8 - bits;
    }
}
