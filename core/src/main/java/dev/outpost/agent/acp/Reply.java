package dev.outpost.agent.acp;

import dev.outpost.result.Usage;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** An agent's answer to a prompt, as its {@link Dialect} sees it. The dialect decides whether the turn ends with it. */
interface Reply {
    /** The pause between two looks at background work. */
    Duration POLL = Duration.ofSeconds(1);

    String session();

    /** Runs a shell script beside the agent. The reader is not called if another prompt has been sent meanwhile. */
    void inspect(Duration pause, String script, List<String> arguments, Consumer<String> reader);

    /** Counts tokens that the answer left out. */
    void alsoSpent(Usage usage);

    /** Goes on with another prompt. */
    void prompt(String text);

    /** Nothing is left running, so the turn can be judged. */
    void finish();
}
