package dev.outpost.project;

import java.util.Locale;

/** What a devcontainer or Compose file gets of the host only if the user says so. */
public enum Trust {
    INITIALIZE_COMMAND,
    MOUNTS,
    VARIABLES,
    RUN_ARGS,
    PRIVILEGES,
    BUILD_NETWORK;

    public String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    boolean liftsEgressRule() {
        return this == RUN_ARGS || this == PRIVILEGES;
    }
}
