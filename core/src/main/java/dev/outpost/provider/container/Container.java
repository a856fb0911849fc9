package dev.outpost.provider.container;

import dev.outpost.io.Program;
import dev.outpost.io.Threads;
import dev.outpost.provider.engine.Companions;
import dev.outpost.provider.engine.EngineClient;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One container of one engine, which may or may not exist. */
record Container(EngineClient client, String name) {
    private static final String GONE = "no such (container|object)";
    private static final String GOING = "removal .* is already in progress|marked for removal";

    record State(boolean running, boolean paused, boolean outOfMemory, int status, String user) {}

    /** Empty if there is no such container, or if it is not a sandbox. */
    private Optional<State> inspect() {
        String format =
                "{{.State.Running}} {{.State.Paused}} {{.State.OOMKilled}} {{.State.ExitCode}} {{index .Config.Labels \""
                        + RunArguments.USER_LABEL + "\"}}";
        Program.Exit exit = client.ask("container", "inspect", "--format", format, name);
        if (EngineClient.says(exit, GONE)) {
            return Optional.empty();
        }
        Matcher state = Pattern.compile("(\\w+) (\\w+) (\\w+) (-?\\d+) (\\d+:\\d+)")
                .matcher(client.require("inspect the container " + name, exit));
        return state.matches()
                ? Optional.of(new State(
                        Boolean.parseBoolean(state.group(1)),
                        Boolean.parseBoolean(state.group(2)),
                        Boolean.parseBoolean(state.group(3)),
                        Integer.parseInt(state.group(4)),
                        state.group(5)))
                : Optional.empty();
    }

    /** Its state after any pause has been lifted: nothing can be ended in a paused container, or fetched from it. */
    Optional<State> wake() {
        Optional<State> state = inspect();
        if (state.filter(State::paused).isEmpty()) {
            return state;
        }
        Program.Exit exit = client.change(List.of("unpause", name));
        state = inspect();
        if (state.filter(State::paused).isPresent()) {
            throw client.failure("unpause the container " + name, exit);
        }
        return state;
    }

    /** False if it has gone meanwhile: a removal outlives the process that asked for it. */
    boolean start() {
        Program.Exit exit = client.change(List.of("start", name));
        if (EngineClient.says(exit, GONE) || (EngineClient.says(exit, GOING) && awaitGone())) {
            return false;
        }
        client.require("start the container " + name, exit);
        return true;
    }

    /** Until then its name is taken. */
    private boolean awaitGone() {
        for (int tries = 0; tries < 9; tries++) {
            Threads.sleep(Duration.ofMillis(50L << tries));
            if (inspect().isEmpty()) {
                return true;
            }
        }
        return false;
    }

    /** Removes it with all that may live beside it. */
    void removeWithCompanions() {
        Companions companions = new Companions(client, name);
        companions.removeContainers();
        remove();
        companions.removeNetworksAndVolumes();
    }

    /** Returns once it is gone, even if another process began the removal. That one may fail, so this asks again. */
    void remove() {
        List<String> remove = List.of("rm", "--force", "--volumes", name);
        Program.Exit exit = client.change(remove);
        for (int tries = 0; tries < 9 && EngineClient.says(exit, GOING); tries++) {
            Threads.sleep(Duration.ofMillis(50L << tries));
            exit = client.change(remove);
        }
        if (!EngineClient.says(exit, GONE)) {
            client.require("remove the container " + name, exit);
        }
    }
}
