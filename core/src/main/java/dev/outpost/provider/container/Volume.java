package dev.outpost.provider.container;

import dev.outpost.io.Program;
import dev.outpost.provider.engine.EngineClient;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.List;

/** One named volume of one engine, which may or may not exist. */
record Volume(EngineClient client, String name) {
    /** Podman creates a missing volume by itself, but fails when two containers ask for it at once. */
    void create() {
        Program.Exit exit = client.change(List.of("volume", "create", "--label", "dev.outpost.cache", name));
        if (!EngineClient.says(exit, "already exists")) {
            client.require("make the volume " + name, exit);
        }
    }

    /** An engine that was asked to mount a missing volume has made an empty one, without the label. */
    boolean exists() {
        return client.ask("volume", "inspect", "--format", "{{.Labels}}", name)
                .text()
                .contains("dev.outpost.cache");
    }

    void remove() {
        Program.Exit exit = client.change(List.of("volume", "rm", name));
        if (EngineClient.says(exit, "in use|being used")) {
            throw new OutpostException(
                    ErrorCode.BUSY,
                    "A sandbox is using the volume " + name + ".",
                    "Wait for its run, or recover it: ‹outpost runs›");
        }
        if (!EngineClient.says(exit, "no such volume")) {
            client.require("remove the volume " + name, exit);
        }
    }
}
