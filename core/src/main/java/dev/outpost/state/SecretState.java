package dev.outpost.state;

import dev.outpost.io.Sha256;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The secrets that a run was given, by name, and where its work holds them.
 *
 * @param copies the ignored paths that the user had copied into the workspace
 * @param searched the last commit of all the work that was searched for every secret
 */
public record SecretState(
        List<Secret> given,
        List<String> copies,
        List<Leak> leaks,
        @Nullable String searched) {
    static final SecretState NONE = new SecretState(List.of(), List.of(), List.of(), null);

    public enum Origin {
        /** A variable that the user passed on from the host. */
        PASSED_ON,
        /** A variable with a value of its own, in an option or an env file. */
        SET,
        /** A credential, a value in a file, or a secret of an earlier run whose work this one has. */
        OTHER
    }

    public enum Care {
        NONE,
        MASKED,
        /** It is masked, and work that holds it does not land. */
        SEARCHED_FOR
    }

    /** A value that the sandbox had. An empty fingerprint stands for any value. */
    public record Secret(String name, String fingerprint, Origin origin, Care care) {
        public boolean isSameAs(Secret other) {
            return name.equals(other.name) && (fingerprint.isEmpty() || fingerprint.equals(other.fingerprint));
        }

        public boolean hasValue(String value) {
            return fingerprint.isEmpty() || fingerprint.equals(SecretState.fingerprint(value));
        }
    }

    /** A secret, by its name, in one Git object of the work. */
    public record Leak(String secret, String place, String object) {}

    /** Sixteen bits: enough to notice that a value has changed, and too few to tell what it is. */
    public static String fingerprint(String value) {
        return Sha256.of(value.strip()).substring(0, 4);
    }

    public SecretState alsoGiven(List<Secret> secrets, List<String> paths) {
        return new SecretState(
                Stream.concat(given.stream(), secrets.stream()).distinct().toList(),
                Stream.concat(copies.stream(), paths.stream()).distinct().toList(),
                leaks,
                searched);
    }

    public SecretState found(List<Leak> leaks, @Nullable String searched) {
        return new SecretState(given, copies, leaks, searched);
    }

    /** For a run that takes this work over. It may hold the secrets that were found, and any that it was not searched for. */
    SecretState inherited(String work) {
        List<Secret> possible = given.stream()
                .filter(secret -> secret.care == Care.SEARCHED_FOR)
                .filter(secret ->
                        !work.equals(searched) || leaks.stream().anyMatch(leak -> leak.secret.equals(secret.name)))
                .map(secret -> new Secret(secret.name, secret.fingerprint, Origin.OTHER, secret.care))
                .toList();
        return new SecretState(possible, copies, leaks, null);
    }
}
