package dev.outpost.json;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.Failure;
import dev.outpost.result.Remedy;

/**
 * A stored {@link Failure}.
 *
 * @param remedyText a {@link Remedy#text}
 */
public record Fault(ErrorCode code, String message, String remedyText) implements Failure {
    public static Fault of(Failure failure) {
        return new Fault(failure.code(), failure.message(), failure.advice().text());
    }

    @Override
    public Remedy advice() {
        return new Remedy(remedyText);
    }
}
