package dev.outpost.result;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class OutpostExceptionTest {
    @Test
    void aSerializedFailureCanStillBeRead() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(
                    new OutpostException(ErrorCode.USAGE_LIMIT, "Used up.", "Wait.").withLimitReset(Instant.EPOCH));
        }

        OutpostException read =
                (OutpostException) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();

        assertThat(read.result()).isEmpty();
        assertThat(read.limitResetsAt()).contains(Instant.EPOCH);
    }
}
