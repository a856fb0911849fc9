package dev.outpost.provider;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Where commands execute. A provider is an immutable value that many threads share, and making one does no I/O. Its
 * methods fail with {@link OutpostException}. The testkit's contract suite checks an implementation.
 */
public interface SandboxProvider {
    /** The name by which its {@link SandboxProviderFactory} is found. */
    String name();

    Capabilities capabilities();

    /**
     * The table from which the provider's factory makes an equal provider, so that a job can be stored. It has only the keys
     * that were set, with values of the classes that {@link ProviderKey.Type} names. No path in it depends on the current
     * directory, and it never holds a secret. Empty if no table describes this provider: its jobs run, but cannot be stored.
     */
    default Optional<Map<String, Object>> settings() {
        return Optional.empty();
    }

    /** Says where a sandbox of this name will be found. Allocates nothing. */
    Locator locate(Host host, String name);

    /**
     * Allocates the sandbox and returns when it can run commands. Credentials are read here. Interrupting the thread
     * gives up with {@link ErrorCode#CANCELLED}. However it fails, nothing is left allocated.
     */
    Lease acquire(Host host, SandboxSpec spec);

    /**
     * Finds a sandbox that any process acquired, and starts it again if it stopped with its disk kept. Must work on a
     * provider made with no settings, from the locator and the host alone. Empty only when the sandbox is known to be
     * gone: an engine or service that does not answer is a failure.
     */
    Optional<Lease> find(Host host, Locator locator);

    /**
     * Waits until a sandbox exists, or can no longer be expected. It is called before {@link #remove} if the process that
     * asked for the sandbox died without an answer, since a service may still be carrying that request out.
     */
    default void awaitCreation(Host host, Locator locator) {}

    /** Removes a sandbox and its disk in whatever state they are. One that is gone already is no failure. */
    default void remove(Host host, Locator locator) {
        find(host, locator).ifPresent(Lease::close);
    }

    /** Whether the volume that has the locator's name exists. Only a provider with {@link Capabilities.Feature#LAYERS} is asked. */
    default boolean hasVolume(Host host, Locator locator) {
        return false;
    }

    /** Removes the volume that has the locator's name. One that does not exist is no failure. */
    default void removeVolume(Host host, Locator locator) {}

    /**
     * A text that changes whenever its sandboxes would start with other files, as with a new image. A prepared environment is made
     * again then. It allocates no sandbox.
     */
    default String imageIdentity(Host host) {
        return settings().map(TreeMap::new).map(Object::toString).orElse("");
    }

    /** Checks what the provider needs, without allocating a sandbox that costs money. */
    List<Diagnosis> diagnose(Host host);

    /** Fails as a run would if something that it needs is missing. A detached run asks this before its caller is let go. */
    default void check(Host host) {
        for (Diagnosis finding : diagnose(host)) {
            if (finding.level() == Diagnosis.Level.FAILED) {
                throw new OutpostException(
                        ErrorCode.PROVIDER_UNAVAILABLE,
                        finding.message(),
                        finding.remedy().orElse(""));
            }
        }
    }

    /** What the user should do about a command that its sandboxes lack. */
    default String remedyForMissing(String command) {
        return "Choose an image that has it.";
    }

    /** Whether its sandboxes are known to lack this command. False if it cannot find out quickly and at no cost. */
    default boolean lacksCommand(Host host, String command) {
        return false;
    }
}
