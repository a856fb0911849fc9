package dev.outpost.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outpost.provider.Host;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;

/** The token in the state directory, with which a browser stays logged in when the server starts again. */
final class StoredToken {
    private StoredToken() {}

    static String of(Host host, boolean renew) {
        Path file = host.stateDirectory().resolve("server-token");
        try {
            String kept = renew || Files.notExists(file) ? "" : new String(Files.readAllBytes(file), UTF_8).strip();
            if (kept.matches("[0-9a-f]{64}")) {
                return kept;
            }
            byte[] random = new byte[32];
            new SecureRandom().nextBytes(random);
            String token = HexFormat.of().formatHex(random);
            Files.createDirectories(
                    host.stateDirectory(),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            // Only its owner can read a temporary file.
            Path draft = Files.createTempFile(host.stateDirectory(), "server-token", null);
            Files.move(Files.writeString(draft, token + "\n"), file, StandardCopyOption.ATOMIC_MOVE);
            return token;
        } catch (IOException e) {
            throw new OutpostException(
                    ErrorCode.HOST_FAILED,
                    "The token could not be kept in " + file + " (" + e + ").",
                    "Check the permissions and the free space.",
                    e);
        }
    }
}
