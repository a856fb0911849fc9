package dev.outpost.state;

import dev.outpost.result.Usage;
import org.jspecify.annotations.Nullable;

/** A stored {@link Usage}. */
public record Tokens(
        long input, long cached, long output, @Nullable Double costUsd) {
    public static Tokens of(Usage usage) {
        Double cost = usage.costUsd().isPresent() ? usage.costUsd().getAsDouble() : null;
        return new Tokens(usage.input(), usage.cached(), usage.output(), cost);
    }

    public Usage toUsage() {
        Usage usage = Usage.of(input, cached, output);
        return costUsd == null ? usage : usage.withCostUsd(costUsd);
    }
}
