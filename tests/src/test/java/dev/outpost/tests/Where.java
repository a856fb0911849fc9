package dev.outpost.tests;

import dev.outpost.provider.RepositoryMode;
import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.local.LocalSandboxProvider;
import dev.outpost.support.StandIn;
import java.util.List;
import java.util.Optional;

/**
 * One provider for each placement. The mounted and the remote one are {@link StandIn stand-ins}, unless the variable
 * {@code OUTPOST_TEST_ENGINE} names a real engine, as it does in {@code .ci/full}.
 */
enum Where implements Target {
    LOCAL,
    MOUNTED,
    ISOLATED;

    /**
     * A {@code MethodSource} for a scenario whose code on the local provider is that of the mounted placement. It leaves
     * {@link #LOCAL} out, except in {@code .ci/full}.
     */
    static final String SANDBOXES = "dev.outpost.tests.Where#sandboxes";

    static List<Where> sandboxes() {
        return MOUNTED.engine().isPresent() ? List.of(values()) : List.of(MOUNTED, ISOLATED);
    }

    @Override
    public SandboxProvider provider() {
        return engine().map(Target::provider).orElseGet(() -> switch (this) {
            case LOCAL -> LocalSandboxProvider.create();
            case MOUNTED -> StandIn.MOUNTED;
            case ISOLATED -> StandIn.REMOTE;
        });
    }

    @Override
    public List<String> flags() {
        return engine().map(Target::flags)
                .orElseGet(() -> List.of("--sandbox", provider().name()));
    }

    @Override
    public String client() {
        return engine().map(Target::client).orElse(StandIn.CLIENT);
    }

    /** The same target, unless that is bubblewrap, which has no client for a {@link Tripwire} to watch. */
    static Target withClient(Target target) {
        return target.provider().name().equals("bubblewrap") ? ISOLATED : target;
    }

    private Optional<Target> engine() {
        return Optional.ofNullable(System.getenv("OUTPOST_TEST_ENGINE"))
                .filter(name -> this == MOUNTED || (this == ISOLATED && !name.equals("bubblewrap")))
                .map(name -> name.equals("bubblewrap")
                        ? Bubblewrap.TARGET
                        : Engine.of(name, this == MOUNTED ? RepositoryMode.MOUNTED : RepositoryMode.ISOLATED));
    }
}
