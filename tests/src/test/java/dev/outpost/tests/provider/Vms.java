package dev.outpost.tests.provider;

import dev.outpost.support.Lab;
import java.nio.file.Path;
import java.util.Map;

/** The settings of the lab's VMs, or of the real Firecracker that the same variable names. */
public final class Vms {
    /** All the tests share the machine's TAP devices, and a pool is shared only within one state directory. */
    static final String DEVICES = "firecracker";

    private Vms() {}

    public static Path settingsFile() {
        return Path.of(Lab.require("OUTPOST_TEST_FIRECRACKER"));
    }

    public static Map<String, Object> settings() {
        return new tools.jackson.dataformat.toml.TomlMapper()
                .readValue(
                        settingsFile(),
                        new tools.jackson.core.type.TypeReference<Map<String, Map<String, Object>>>() {})
                .get("firecracker");
    }
}
