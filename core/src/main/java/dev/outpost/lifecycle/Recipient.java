package dev.outpost.lifecycle;

import dev.outpost.run.Delivery;

/** Where the steering messages for a turn go. */
interface Recipient {
    Delivery send(String text);

    /** The turn is over. */
    default void close() {}
}
