package dev.outpost.detach;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.document.JobDocument;
import dev.outpost.document.JobJson;
import dev.outpost.document.Option;
import dev.outpost.group.GroupJob;
import dev.outpost.group.GroupJson;
import dev.outpost.group.RecordedGroups;
import dev.outpost.io.Exits;
import dev.outpost.io.Json;
import dev.outpost.io.Threads;
import dev.outpost.job.Job;
import dev.outpost.json.Fault;
import dev.outpost.lifecycle.Dispatch;
import dev.outpost.provider.Host;
import dev.outpost.recorded.JoinedRun;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.GroupResult;
import dev.outpost.result.OutpostException;
import dev.outpost.run.Run;
import dev.outpost.settings.JobResolver;
import dev.outpost.settings.MaxRunning;
import dev.outpost.store.QueuePlace;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Hands work to an owner that outlives this process. The owner makes the checks, and a refusal is thrown here. */
public final class Detaching {
    private static final Duration TIME_TO_GREET = Duration.ofSeconds(10);

    private final Dispatch dispatch;
    private final Host host;
    private final OwnerProcess owner;

    public Detaching(Dispatch dispatch) {
        this.dispatch = dispatch;
        host = dispatch.host();
        owner = new OwnerProcess(host);
    }

    public Run start(Job job) {
        JobDocument given = job.task().document().over(job.options().portable());
        JobDocument whole = GroupJob.waitingByDefault(new JobResolver(host).toRun(given));
        // The current mode takes one run at a time, and follows whatever the user does in the checkout meanwhile.
        if (!whole.has(Option.RESUME)
                && !whole.flag(Option.IN_PLACE)
                && whole.options().stream().noneMatch(Option.BRANCH::goesWith)) {
            whole = whole.with(Option.BRANCH_MODE, "integrate");
        }
        return new JoinedRun(
                dispatch,
                handOver("job", JobJson.withSecrets(whole)),
                Optional.of(job.options().listener()));
    }

    public GroupResult start(GroupJob job) {
        String name = handOver("group", GroupJson.write(job, JobJson::withSecrets));
        return new RecordedGroups(dispatch, job.options().options().repository()).get(name);
    }

    /** Returns the run's id, or the group's name. */
    private String handOver(String kind, JsonNode work) {
        OwnerSockets sockets = new OwnerSockets(host, owner.build());
        ObjectNode request = Json.object()
                .put("state", host.stateDirectory().toString())
                .put("build", sockets.build())
                .set(kind, work);
        host.environment().forEach(request.putObject("environment")::put);
        OwnerProcess.properties().forEach(request.putObject("properties")::put);
        boolean wouldQueue = new MaxRunning(host).now().stream().anyMatch(most -> QueuePlace.areAllTaken(host, most));
        // On a thread of its own, since an interrupt would close a socket and leave the outcome unknown.
        JsonNode answer = Threads.join(Threads.call("detach", () -> {
            Optional<JsonNode> shared = wouldQueue ? askLiveOwner(sockets, request) : Optional.empty();
            return shared.isPresent() ? shared.get() : askNewOwner(request);
        }));
        if (answer.has("refusal")) {
            throw new OutpostException(Json.MAPPER.treeToValue(answer.get("refusal"), Fault.class));
        }
        return answer.path("id").asString();
    }

    /** Empty if there is none, or it is ending. It has not been sent the request then. */
    private static Optional<JsonNode> askLiveOwner(OwnerSockets sockets, JsonNode request) throws IOException {
        try (SocketChannel socket = sockets.connect().orElse(null)) {
            if (socket == null) {
                return Optional.empty();
            }
            Messages messages = new Messages(socket);
            CompletableFuture<Boolean> greeted =
                    Threads.call("greeting", () -> messages.receive().isPresent());
            if (!greeted.exceptionally(gone -> false)
                    .completeOnTimeout(false, TIME_TO_GREET.toSeconds(), TimeUnit.SECONDS)
                    .join()) {
                return Optional.empty();
            }
            messages.send(request);
            return Optional.of(messages.receive().orElseThrow(Detaching::noAnswer));
        }
    }

    private JsonNode askNewOwner(JsonNode request) throws IOException {
        Process process = owner.start();
        try (InputStream out = process.getInputStream();
                InputStream err = process.getErrorStream();
                OutputStream in = process.getOutputStream()) {
            Messages messages = new Messages(out, in);
            if (messages.receive().isEmpty()) {
                throw new OutpostException(
                        ErrorCode.UNSUPPORTED,
                        "A Java process for the detached run could not be started"
                                + Exits.lastOutput(new String(err.readNBytes(2000), UTF_8).strip()),
                        "Outpost's jars must be plain files on the class path or the module path, and not inside another jar.");
            }
            messages.send(request);
            return messages.receive().orElseThrow(Detaching::noAnswer);
        }
    }

    private static OutpostException noAnswer() {
        return new OutpostException(
                ErrorCode.INTERRUPTED,
                "The process that was to own the run ended before it answered.",
                "See whether the run was recorded: ‹outpost runs›");
    }
}
