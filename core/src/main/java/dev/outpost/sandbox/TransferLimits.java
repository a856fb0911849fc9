package dev.outpost.sandbox;

import dev.outpost.io.Sizes;
import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.time.Duration;

/**
 * How much may come back from a sandbox at one time, and how long that may stand still.
 *
 * @param patience how long a transfer may make no progress
 * @param patienceWhenStopped the same once the run was cancelled or has reached its time limit
 */
record TransferLimits(long bytes, Duration patience, Duration patienceWhenStopped) {
    static final String VARIABLE = "OUTPOST_TRANSFER_LIMIT";

    private static final long CONVERSATIONS = 512 << 20;

    static TransferLimits of(Host host) {
        long bytes = Sizes.parse(host.variable(VARIABLE).orElse("8g"))
                .orElseThrow(() -> new OutpostException(
                        ErrorCode.INVALID_INPUT, VARIABLE + " is not a size.", "Set it to one like 500m or 20g."));
        return new TransferLimits(bytes, Duration.ofMinutes(5), Duration.ofSeconds(15));
    }

    TransferLimits forConversations() {
        return new TransferLimits(Math.min(bytes, CONVERSATIONS), patience, patienceWhenStopped);
    }
}
