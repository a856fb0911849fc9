package dev.outpost.server;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;

/** A failure that has an HTTP status of its own. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int status;
    final OutpostException failure;

    Refusal(int status, ErrorCode code, String message, String remedy) {
        super(message);
        this.status = status;
        failure = new OutpostException(code, message, remedy);
    }
}
