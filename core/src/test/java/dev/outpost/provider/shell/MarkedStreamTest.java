package dev.outpost.provider.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.Arrays;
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
            stream.accept(bytes, split);
            stream.accept(Arrays.copyOfRange(bytes, split, bytes.length), bytes.length - split);
            stream.close();
            assertThat(sink.toString(UTF_8)).isEqualTo(output);
            assertThat(stream.ended.join()).hasValue(42);
        }
    }

    @Test
    void markersThatArriveByteByByteAreFound() {
        MarkedStream stream = new MarkedStream("abc", sink, OutputStream.nullOutputStream());
        for (byte next : "\036abc---text\036abc-1 \036\036abc  7".getBytes(UTF_8)) {
            stream.accept(new byte[] {next}, 1);
        }
        assertThat(sink.toString(UTF_8)).isEqualTo("text\036abc-1 \036");
        assertThat(stream.ended.join()).hasValue(7);
    }

    @Test
    void aStreamThatIsCutHasNoStatusAndLosesNoByte() {
        MarkedStream stream = new MarkedStream("abc", sink, OutputStream.nullOutputStream());
        byte[] bytes = "\036abc---text\036a".getBytes(UTF_8);
        stream.accept(bytes, bytes.length);
        stream.close();
        assertThat(sink.toString(UTF_8)).isEqualTo("text\036a");
        assertThat(stream.ended.join()).isEmpty();
    }
}
