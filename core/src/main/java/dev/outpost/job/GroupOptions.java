package dev.outpost.job;

import dev.outpost.document.Limits;
import dev.outpost.document.Option;
import dev.outpost.event.Event;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What a speculation and a batch have in common: labelled tasks, each for a sandbox of the same kind. Immutable. */
public final class GroupOptions {
    private final SandboxOptions options;
    private final List<String> labels;
    private final List<Task> tasks;
    private final int parallel;
    private final @Nullable String name;
    private final BiConsumer<String, Event> listener;

    private GroupOptions(Builder builder) {
        if (builder.tasks.isEmpty() || builder.options.document().has(Option.RESUME)) {
            throw new OutpostException(
                    ErrorCode.INVALID_INPUT,
                    builder.tasks.isEmpty() ? "The group has no task." : "A group cannot resume a single run.",
                    builder.tasks.isEmpty() ? "Add one." : "A group is resumed by its name.");
        }
        options = builder.options.hasBranchMode()
                ? builder.options
                : builder.options.toBuilder().branchMode(BranchMode.integrate()).build();
        labels = List.copyOf(builder.tasks.keySet());
        tasks = List.copyOf(builder.tasks.values());
        parallel = builder.parallel;
        name = builder.name;
        listener = builder.listener;
    }

    /** Unless the options choose a branch mode, it is {@code integrate}. Their listeners hear of several runs at once. */
    public static Builder builder(SandboxOptions options) {
        return new Builder(options);
    }

    public SandboxOptions options() {
        return options;
    }

    /** In the order of {@link #tasks}, and no two the same. */
    public List<String> labels() {
        return labels;
    }

    public List<Task> tasks() {
        return tasks;
    }

    public int parallel() {
        return parallel;
    }

    public Optional<String> name() {
        return Optional.ofNullable(name);
    }

    public BiConsumer<String, Event> listener() {
        return listener;
    }

    /** Builds {@link GroupOptions}. */
    public static final class Builder {
        private final SandboxOptions options;
        private final Map<String, Task> tasks = new LinkedHashMap<>();
        private int parallel = 4;
        private @Nullable String name;
        private BiConsumer<String, Event> listener = (label, event) -> {};

        private Builder(SandboxOptions options) {
            this.options = options;
        }

        /** Adds one of at most 1000 tasks. A label that is taken gets a number. */
        public Builder task(String label, Task task) {
            if (tasks.size() == 1000) {
                throw new OutpostException(ErrorCode.INVALID_INPUT, "The group has more than 1000 tasks.", "Split it.");
            }
            String free = label;
            for (int number = 2; tasks.containsKey(free); number++) {
                free = label + " #" + number;
            }
            tasks.put(free, task);
            return this;
        }

        /** How many run at once. Default: 4. */
        public Builder parallel(int parallel) {
            this.parallel = Limits.counted(parallel, 1);
            return this;
        }

        /** Makes it durable: the same call on this repository resumes it, or returns its result again. */
        public Builder name(String name) {
            if (name.isBlank() || name.length() > 200) {
                throw new OutpostException(
                        ErrorCode.INVALID_INPUT,
                        "The name is empty or longer than 200 characters.",
                        "Give a short one.");
            }
            this.name = name;
            return this;
        }

        /** Adds a listener, which gets each event with its task's label, one at a time. */
        public Builder listener(BiConsumer<String, Event> listener) {
            this.listener = this.listener.andThen(listener);
            return this;
        }

        public GroupOptions build() {
            return new GroupOptions(this);
        }
    }
}
