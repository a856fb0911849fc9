package dev.outpost.provider;

import dev.outpost.result.Failure;
import dev.outpost.result.Remedy;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The outcome of one check that {@code outpost doctor} shows. */
public final class Diagnosis {
    /** How much a finding matters. */
    public enum Level {
        OK,
        WARNING,
        FAILED
    }

    private final Level level;
    private final String message;
    private final @Nullable String remedy;

    private Diagnosis(Level level, String message, @Nullable String remedy) {
        this.level = level;
        this.message = message;
        this.remedy = remedy;
    }

    public static Diagnosis ok(String message) {
        return new Diagnosis(Level.OK, message, null);
    }

    public static Diagnosis warning(String message, String remedy) {
        return new Diagnosis(Level.WARNING, message, remedy);
    }

    public static Diagnosis failed(String message, String remedy) {
        return new Diagnosis(Level.FAILED, message, remedy);
    }

    public static Diagnosis failed(Failure failure) {
        return failed(failure.message(), failure.advice().text());
    }

    public Level level() {
        return level;
    }

    public String message() {
        return message;
    }

    /** Worded for the command line. */
    public Optional<String> remedy() {
        return Optional.ofNullable(remedy).map(text -> new Remedy(text).forCommandLine());
    }
}
