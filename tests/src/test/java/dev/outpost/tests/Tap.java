package dev.outpost.tests;

import dev.outpost.provider.Command;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.support.Wrappers;
import java.io.ByteArrayInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Counts, cuts and damages a provider's transfers. */
final class Tap {
    /** How many of the next uploads get one byte changed. */
    final AtomicInteger damagedUploads = new AtomicInteger();
    /** How many of the next packs get one byte changed. */
    final AtomicInteger damagedPacks = new AtomicInteger();
    /** How many of the next packs lose their end. */
    final AtomicInteger cutPacks = new AtomicInteger();

    final AtomicLong bytesDown = new AtomicLong();

    SandboxProvider on(SandboxProvider real) {
        return Wrappers.wrapLeases(real, (host, locator) -> this::intercept);
    }

    private Object intercept(String method, Object[] arguments, Wrappers.Call call) throws Throwable {
        if (method.equals("upload") && take(damagedUploads)) {
            byte[] bytes = ((InputStream) arguments[0]).readAllBytes();
            bytes[bytes.length / 2] ^= 1;
            arguments[0] = new ByteArrayInputStream(bytes);
        }
        if (method.equals("download")
                || (method.equals("start")
                        && ((Command) arguments[0]).environment().containsKey("OUTPOST_KNOWN"))) {
            arguments[1] = pack((OutputStream) arguments[1]);
        }
        return call.proceed();
    }

    private OutputStream pack(OutputStream real) {
        boolean damage = take(damagedPacks);
        boolean cut = !damage && take(cutPacks);
        return new FilterOutputStream(real) {
            private long position;

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                byte[] copy = Arrays.copyOfRange(bytes, offset, offset + length);
                // Just past the header's lines.
                long fault = 300 - position;
                if (damage && fault >= 0 && fault < length) {
                    copy[(int) fault] ^= 1;
                }
                out.write(copy, 0, cut ? (int) Math.max(0, Math.min(length, fault)) : length);
                position += length;
                bytesDown.addAndGet(length);
            }
        };
    }

    private static boolean take(AtomicInteger count) {
        return count.getAndUpdate(left -> Math.max(0, left - 1)) > 0;
    }
}
