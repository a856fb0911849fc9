package dev.outpost.document;

import org.jspecify.annotations.Nullable;

/**
 * One value of an option, or one item of its list.
 *
 * @param content a string, a boolean, a number, or an object whose {@code toString} is how a document writes it
 * @param object the Java object that a builder was given, where the content only names it
 */
public record Value(Object content, Source source, @Nullable Object object) {
    public String text() {
        return content.toString();
    }

    Value with(Object other) {
        return new Value(other, source, object);
    }
}
