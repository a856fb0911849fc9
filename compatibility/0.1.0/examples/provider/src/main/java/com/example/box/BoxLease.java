package com.example.box;

import dev.outpost.provider.Host;
import dev.outpost.provider.shell.ShellLease;
import java.io.IOException;

/** The superclass builds commands, transfers and killing on these two methods. */
final class BoxLease extends ShellLease {
    private final Host host;
    private final String name;

    BoxLease(Host host, String name) {
        super(name, "/tmp/box/home", "/tmp/box/work");
        this.host = host;
        this.name = name;
    }

    @Override
    protected Process connect(String script) throws IOException {
        return Docker.client(host, "exec", "-i", name, "sh", "-c", script).start();
    }

    @Override
    protected void remove() {
        Docker.run(host, "rm", "--force", name);
    }
}
