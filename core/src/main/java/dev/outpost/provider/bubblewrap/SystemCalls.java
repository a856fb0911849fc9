package dev.outpost.provider.bubblewrap;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * The seccomp filter. It withholds what namespaces do not cover, the user's keyrings and the sockets of a VM's host, and the calls
 * through which most attacks on the kernel go, new user namespaces first.
 */
final class SystemCalls {
    /** The numbers that a processor's kernel has for the calls. */
    private record Numbers(int architecture, List<Integer> absent, int cloning, int unshare, int socket) {}

    // Absent: add_key, request_key, keyctl, bpf, perf_event_open, userfaultfd, io_uring_setup, and clone3, whose flags
    // no filter can read.
    private static final Map<String, Numbers> BY_PROCESSOR = Map.of(
            "amd64", new Numbers(0xC000003E, List.of(248, 249, 250, 321, 298, 323, 425, 435), 56, 272, 41),
            "aarch64", new Numbers(0xC00000B7, List.of(217, 218, 219, 280, 241, 282, 425, 435), 220, 97, 198));

    private static final int LOAD = 0x20;
    private static final int IF_EQUAL = 0x15;
    private static final int IF_ANY_BIT = 0x45;
    private static final int RETURN = 0x06;
    private static final int ALLOW = 0x7FFF0000;
    private static final int NOT_PERMITTED = 0x50001;
    private static final int NO_SUCH_CALL = 0x50026;
    private static final int X32_CALL = 0x40000000;
    private static final int NEW_USER_NAMESPACE = 0x10000000;
    private static final int AF_VSOCK = 40;

    /** Where the kernel shows a call's number, its architecture and its first argument. */
    private static final int CALL = 0;

    private static final int ARCHITECTURE = 4;
    private static final int ARGUMENT = 16;

    private final ByteBuffer program = ByteBuffer.allocate(1024).order(ByteOrder.LITTLE_ENDIAN);

    private SystemCalls() {}

    static byte[] filter() {
        Numbers numbers = BY_PROCESSOR.get(System.getProperty("os.arch"));
        if (numbers == null || !System.getProperty("os.name").equals("Linux")) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "Bubblewrap needs Linux on x86-64 or arm64.",
                    "Choose another sandbox: ‹--sandbox docker›");
        }
        SystemCalls filter = new SystemCalls();
        filter.add(LOAD, 0, 0, ARCHITECTURE);
        filter.add(IF_EQUAL, 1, 0, numbers.architecture());
        filter.add(RETURN, 0, 0, NO_SUCH_CALL);
        filter.add(LOAD, 0, 0, CALL);
        filter.refuse(IF_ANY_BIT, X32_CALL, NO_SUCH_CALL);
        numbers.absent().forEach(call -> filter.refuse(IF_EQUAL, call, NO_SUCH_CALL));
        filter.refuseArgument(numbers.cloning(), IF_ANY_BIT, NEW_USER_NAMESPACE);
        filter.refuseArgument(numbers.unshare(), IF_ANY_BIT, NEW_USER_NAMESPACE);
        filter.refuseArgument(numbers.socket(), IF_EQUAL, AF_VSOCK);
        filter.add(RETURN, 0, 0, ALLOW);
        return Arrays.copyOf(filter.program.array(), filter.program.position());
    }

    private void refuseArgument(int call, int test, int value) {
        add(IF_EQUAL, 0, 4, call);
        add(LOAD, 0, 0, ARGUMENT);
        refuse(test, value, NOT_PERMITTED);
        add(RETURN, 0, 0, ALLOW);
    }

    private void refuse(int test, int value, int answer) {
        add(test, 0, 1, value);
        add(RETURN, 0, 0, answer);
    }

    private void add(int operation, int skipIfSo, int skipIfNot, int value) {
        program.putShort((short) operation)
                .put((byte) skipIfSo)
                .put((byte) skipIfNot)
                .putInt(value);
    }
}
