package dev.outpost.provider.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import org.junit.jupiter.api.Test;

class MarkedStreamTest {
    private final ByteArrayOutputStream sink = new ByteArrayOutputStream();

    @Test
    void markersAreFoundWhereverAReadSplitsThem() {
        String output = "a\036\036ab\036abcxyz\036";
        byte[] bytes = ("banner\036abc---" + output + "\036abc 42late").getBytes(UTF_8);
        for (int split = 0; split <= bytes.length; split++) {
            sink.reset();
            MarkedStream stream = new MarkedStream("abc", sink, OutputStream.nullOutputStream());
            stream.pump(
                    new SequenceInputStream(
                            new ByteArrayInputStream(bytes, 0, split),
                            new ByteArrayInputStream(bytes, split, bytes.length - split)),
                    false);
            assertThat(sink.toString(UTF_8)).isEqualTo(output);
            assertThat(stream.ended.join()).hasValue(42);
        }
    }

    @Test
    void aStreamThatIsCutHasNoStatusAndLosesNoByte() {
        MarkedStream stream = new MarkedStream("abc", sink, OutputStream.nullOutputStream());
        stream.pump(new ByteArrayInputStream("\036abc---text\036a".getBytes(UTF_8)), false);
        assertThat(sink.toString(UTF_8)).isEqualTo("text\036a");
        assertThat(stream.ended.join()).isEmpty();
    }
}
