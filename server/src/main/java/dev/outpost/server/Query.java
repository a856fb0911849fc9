package dev.outpost.server;

import io.javalin.http.Context;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The parameters in a request's address. */
record Query(Context request) {
    /** It may have only these. */
    static Query of(Context request, String... names) {
        for (String name : request.queryParamMap().keySet()) {
            if (!List.of(names).contains(name)) {
                throw Replies.invalid(
                        "This request has no parameter '" + name + "'.", "It has: " + String.join(", ", names) + ".");
            }
        }
        return new Query(request);
    }

    Optional<String> text(String name) {
        return Optional.ofNullable(request.queryParam(name)).filter(text -> !text.isEmpty());
    }

    Optional<Long> number(String name, long least, long most) {
        return text(name).map(text -> number(name, text, least, most));
    }

    static long number(String name, String text, long least, long most) {
        if (!text.matches("[0-9]{1,18}") || Long.parseLong(text) < least || Long.parseLong(text) > most) {
            throw Replies.invalid(
                    "'" + name + "' is out of range, or is no number.",
                    "Give one from " + least + (most == Long.MAX_VALUE ? "." : " to " + most + "."));
        }
        return Long.parseLong(text);
    }

    Optional<Instant> time(String name) {
        try {
            return text(name).map(Instant::parse);
        } catch (DateTimeParseException e) {
            throw Replies.invalid("'" + name + "' is not a time.", "Write it like 2026-03-01T09:30:00Z.");
        }
    }

    boolean flag(String name) {
        return choices(name, List.of(true, false)).contains(true);
    }

    /** Several are given with commas, or by repeating the parameter. */
    <T> List<T> choices(String name, List<T> all) {
        List<String> words = all.stream()
                .map(choice -> String.valueOf(choice).toLowerCase(Locale.ROOT))
                .toList();
        return request.queryParams(name).stream()
                .flatMap(text -> Stream.of(text.split(",")))
                .filter(word -> !word.isEmpty())
                .map(word -> {
                    if (!words.contains(word)) {
                        throw Replies.invalid(
                                "'" + word + "' is not a choice for '" + name + "'.",
                                "Use: " + String.join(", ", words) + ".");
                    }
                    return all.get(words.indexOf(word));
                })
                .toList();
    }
}
