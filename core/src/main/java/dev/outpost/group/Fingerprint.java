package dev.outpost.group;

import dev.outpost.document.Option;
import dev.outpost.job.Answer;
import dev.outpost.job.Task;
import java.util.ArrayList;
import java.util.List;

/** What makes a named group the same one in a later call. */
final class Fingerprint {
    private Fingerprint() {}

    static List<String> of(String kind, List<Task> tasks) {
        List<String> parts = new ArrayList<>(List.of(kind));
        for (Task task : tasks) {
            parts.addAll(List.of(
                    task.agent().identity(),
                    task.brief().content(),
                    task.verify().orElse(""),
                    task.answer().map(Answer::schema).orElse(""),
                    task.document().text(Option.UNTIL).orElse("")));
        }
        return parts;
    }
}
