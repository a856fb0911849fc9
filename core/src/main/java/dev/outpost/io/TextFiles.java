package dev.outpost.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.Charsets;
import org.apache.commons.io.input.BOMInputStream;

/** Reads the text files that users write. */
public final class TextFiles {
    private static final String SMALLER = "Make it smaller.";

    private TextFiles() {}

    /**
     * Reads UTF-8, or the UTF-16 that a byte order mark announces, and drops the mark. The kind, such as {@code brief},
     * names the file in errors.
     */
    public static String read(Path file, String kind, int limit) {
        return read(file, kind, limit, SMALLER);
    }

    /** The same, with the remedy for a file that is too large. */
    public static String read(Path file, String kind, int limit, String ifTooLarge) {
        String subject = "The " + kind + " " + file;
        try (InputStream in = Files.newInputStream(file)) {
            return read(in, subject, limit, ifTooLarge);
        } catch (NoSuchFileException e) {
            throw invalid(subject + " does not exist.", "Check the path.");
        } catch (IOException e) {
            throw unreadable(subject, e);
        }
    }

    public static String read(InputStream in, String subject, int limit) {
        return read(in, subject, limit, SMALLER);
    }

    public static String read(InputStream in, String subject, int limit, String ifTooLarge) {
        try {
            byte[] bytes = in.readNBytes(limit + 1);
            if (bytes.length > limit) {
                throw invalid(subject + " is larger than " + (limit >> 20) + " MB.", ifTooLarge);
            }
            String text = decode(bytes);
            if (text.indexOf(0) >= 0) {
                throw notText(subject);
            }
            return text;
        } catch (CharacterCodingException e) {
            throw notText(subject);
        } catch (IOException e) {
            throw unreadable(subject, e);
        }
    }

    private static String decode(byte[] bytes) throws IOException {
        try (BOMInputStream in = BOMInputStream.builder()
                .setByteArray(bytes)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get()) {
            return Charsets.toCharset(in.getBOMCharsetName(), UTF_8)
                    .newDecoder()
                    .decode(ByteBuffer.wrap(in.readAllBytes()))
                    .toString();
        }
    }

    private static OutpostException notText(String subject) {
        return invalid(
                subject + " is not UTF-8 text, nor UTF-16 with a byte order mark.", "Save it with the UTF-8 encoding.");
    }

    private static OutpostException unreadable(String subject, IOException e) {
        String reason = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
        return invalid(subject + " cannot be read (" + reason + ").", "Check the path.");
    }

    private static OutpostException invalid(String message, String remedy) {
        return new OutpostException(ErrorCode.INVALID_INPUT, message, remedy);
    }
}
