package com.example.box;

import dev.outpost.provider.Host;
import dev.outpost.provider.shell.HostProgram;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.time.Duration;
import java.util.stream.Stream;

/** The user's own Docker client. */
final class Docker {
    private Docker() {}

    static HostProgram client(Host host, String... arguments) {
        return HostProgram.of(
                host.environment(),
                Stream.concat(Stream.of("docker"), Stream.of(arguments)).toList());
    }

    /** Returns the output of a command that must succeed. */
    static String run(Host host, String... arguments) {
        HostProgram.Exit exit = client(host, arguments).run(new byte[0], Duration.ofMinutes(5));
        if (exit.status() != 0) {
            throw new OutpostException(
                    ErrorCode.PROVIDER_UNAVAILABLE,
                    "docker " + arguments[0] + " failed: " + exit.errors(),
                    "Check it with: outpost doctor --sandbox box");
        }
        return exit.output();
    }
}
