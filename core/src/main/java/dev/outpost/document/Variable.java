package dev.outpost.document;

import dev.outpost.io.SecretValues;
import dev.outpost.io.Variables;
import org.jspecify.annotations.Nullable;

/**
 * One item of the option {@code env}.
 *
 * @param value absent for a variable that is passed on, until the host's environment has been read
 * @param passedOn whether the user named it without a value
 */
public record Variable(String name, @Nullable String value, boolean passedOn) {
    static Variable parse(String text) {
        String[] parts = text.split("=", 2);
        if (!parts[0].matches("[A-Za-z_][A-Za-z0-9_]*")) {
            // The message does not repeat it, since it may be a secret that was typed without its name.
            throw Limits.invalid("This is not NAME or NAME=VALUE.", "Use letters, digits and underscores in the name.");
        }
        if (parts.length == 1) {
            return new Variable(text, null, true);
        }
        Variables.check(parts[0], parts[1]);
        return new Variable(parts[0], parts[1], false);
    }

    /** The name alone, unless the value was given and is plainly no secret. */
    @Override
    public String toString() {
        return passedOn || value == null || SecretValues.mayBeSecret(name, value) ? name : name + "=" + value;
    }
}
