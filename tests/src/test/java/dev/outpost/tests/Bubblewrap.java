package dev.outpost.tests;

import dev.outpost.provider.SandboxProvider;
import dev.outpost.provider.bubblewrap.BubblewrapSandboxProvider;
import java.util.List;

/** The real sandbox without an engine, for tests tagged {@code engine}. */
enum Bubblewrap implements Target {
    TARGET;

    @Override
    public SandboxProvider provider() {
        return BubblewrapSandboxProvider.create();
    }

    @Override
    public List<String> flags() {
        return List.of("--sandbox", "bubblewrap");
    }

    @Override
    public String client() {
        return "bwrap";
    }
}
