package dev.outpost.resource;

import dev.outpost.cache.RunCache;
import dev.outpost.provider.SandboxSpec;
import dev.outpost.sandbox.Resource;
import dev.outpost.store.OwnedRun;
import dev.outpost.workspace.Guest;

/** One dependency cache in a sandbox. */
public record CacheResource(RunCache cache) implements Resource {
    @Override
    public void request(SandboxSpec.Builder spec) {
        cache.request(spec);
    }

    @Override
    public void start(OwnedRun run, Guest guest) {
        cache.restore(guest).ifPresent(run.events()::notice);
    }

    @Override
    public void turnFailed() {
        cache.discardChanges();
    }

    @Override
    public boolean savesAtTheEnd() {
        return true;
    }

    @Override
    public void save(Guest guest) {
        cache.save(guest);
    }
}
