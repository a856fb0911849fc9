package dev.outpost.provider.firecracker;

import java.io.UncheckedIOException;
import java.net.NetworkInterface;
import java.net.SocketException;

/** A TAP device, with the two addresses of its /30. */
record Tap(String device, String hostAddress, String guestAddress) {
    private static final String ADDRESS = "([0-9]{1,3}\\.){3}[0-9]{1,3}";
    static final String FORM = "\\s*\\w[\\w.-]{0,14}:" + ADDRESS + ":" + ADDRESS + "\\s*";

    /** The text matches {@link #FORM}. */
    static Tap parse(String text) {
        String[] parts = text.strip().split(":", 3);
        return new Tap(parts[0], parts[1], parts[2]);
    }

    /** Whether this machine has the host address on that device. Java does not list one that has no address. */
    boolean isReady() {
        try {
            NetworkInterface found = NetworkInterface.getByName(device);
            return found != null
                    && found.inetAddresses()
                            .anyMatch(address -> address.getHostAddress().equals(hostAddress));
        } catch (SocketException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return device + ":" + hostAddress + ":" + guestAddress;
    }
}
