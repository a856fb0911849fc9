package dev.outpost.turn;

import dev.outpost.agent.driver.SteeringMessage;
import dev.outpost.provider.Capabilities;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import dev.outpost.run.Delivery;
import dev.outpost.sandbox.PreparedAgent;
import dev.outpost.store.OwnedRun;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds a task's steering messages until a turn that had them has succeeded. The record holds them too, so a resumed run gets
 * those that this one never acted on.
 */
public final class Steering {
    private static final int LONGEST = 1 << 20;
    private static final Duration TIME_TO_ACCEPT = Duration.ofSeconds(15);

    private final OwnedRun run;
    private final boolean liveInput;
    private volatile PreparedAgent agent;
    private final Queue<Message> undelivered = new ConcurrentLinkedQueue<>();
    /** Those that no finished turn has had, delivered or not. */
    private final List<Message> open = new ArrayList<>();

    /** Those that are part of the present turn's brief. */
    private List<Message> carried = List.of();

    private @Nullable AgentTurn turn;
    private boolean closed;
    private boolean failed;

    Steering(OwnedRun run, PreparedAgent agent, Capabilities capabilities, List<String> inherited) {
        this.run = run;
        this.agent = agent;
        liveInput = capabilities.has(Capabilities.Feature.LIVE_INPUT);
        inherited.forEach(text -> open.add(new Message(text)));
        undelivered.addAll(open);
    }

    void directTo(PreparedAgent next) {
        agent = next;
    }

    Delivery send(String text) {
        if (text.isBlank() || text.length() > LONGEST) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    "The message is empty or longer than 1 MB.",
                    "Say what the agent should do.");
        }
        if (!agent.driver().resumes()) {
            throw new OutpostException(
                    ErrorCode.UNSUPPORTED,
                    "The " + agent.name() + " agent holds no conversation, so it cannot be steered.",
                    "Cancel the run and start another.");
        }
        Message message = new Message(text);
        AgentTurn receiver;
        synchronized (this) {
            if (closed) {
                throw tooLate(run.id());
            }
            List<String> texts = Stream.concat(open.stream(), Stream.of(message))
                    .map(each -> each.text)
                    .toList();
            run.update(record -> record.with(record.conversations().waiting(texts)));
            open.add(message);
            undelivered.add(message);
            receiver = liveInput && agent.driver().steers() ? turn : null;
        }
        if (receiver == null) {
            return Delivery.NEXT_TURN;
        }
        receiver.steer(message);

        Delivery delivery = message.verdict
                .completeOnTimeout(Delivery.NEXT_TURN, TIME_TO_ACCEPT.toSeconds(), TimeUnit.SECONDS)
                .exceptionally(failure -> null)
                .join();
        if (delivery == null) {
            throw tooLate(run.id());
        }
        return delivery;
    }

    public static OutpostException tooLate(String id) {
        return new OutpostException(
                ErrorCode.INVALID_INPUT,
                "The agent of run " + id + " has already finished, so the message was not delivered.",
                "Once the run has ended, continue its work with a new brief: ‹outpost run --resume " + id + " BRIEF›");
    }

    /** Makes the turn whose brief is this text followed by the waiting messages, and lets it have those that come. */
    synchronized AgentTurn begin(String brief, Function<String, AgentTurn> maker) {
        List<Message> waiting = List.copyOf(failed ? open : undelivered);
        failed = false;
        undelivered.clear();
        waiting.forEach(message -> message.verdict.complete(Delivery.NEXT_TURN));
        carried = waiting;
        turn = maker.apply(Stream.concat(Stream.of(brief), waiting.stream().map(message -> message.text))
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining("\n\n")));
        return turn;
    }

    /** Returns whether messages are waiting, after a turn that succeeded. If none is and the task is done, no more are taken. */
    synchronized boolean endTurn(boolean taskDone) {
        turn = null;
        carried = List.of();
        open.retainAll(undelivered);
        List<String> texts = open.stream().map(message -> message.text).toList();
        run.remember(record -> record.with(record.conversations().waiting(texts)));
        closed = taskDone && undelivered.isEmpty();
        return !undelivered.isEmpty();
    }

    /** Should another turn follow, it gets the messages of the failed one again. */
    synchronized void turnFailed() {
        turn = null;
        failed = true;
    }

    /** Takes messages again, for a further turn. */
    synchronized void reopen() {
        closed = false;
    }

    /** Takes no more messages, and reports those that the agent may never have got. */
    void close() {
        List<Message> lost = new ArrayList<>();
        synchronized (this) {
            closed = true;
            lost.addAll(carried);
            lost.addAll(undelivered);
            undelivered.clear();
            carried = List.of();
        }
        for (Message message : lost) {
            message.verdict.cancel(false);
            run.announce("The agent ended before it had acted on this message: " + message.excerpt());
        }
    }

    private final class Message implements SteeringMessage {
        private final String text;
        private final CompletableFuture<Delivery> verdict = new CompletableFuture<>();

        Message(String text) {
            this.text = text;
        }

        @Override
        public String text() {
            return agent.driver().asText(text);
        }

        @Override
        public void accepted() {
            verdict.complete(Delivery.LIVE);
        }

        @Override
        public void delivered() {
            accepted();
            if (undelivered.remove(this)) {
                run.events().notice("The agent got your message: " + excerpt());
            }
        }

        String excerpt() {
            String masked = run.secrets().mask(text);
            return masked.length() > 200 ? masked.substring(0, 200) + " [...]" : masked;
        }
    }
}
