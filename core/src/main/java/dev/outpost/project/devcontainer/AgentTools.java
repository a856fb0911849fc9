package dev.outpost.project.devcontainer;

import dev.outpost.io.FileTrees;
import dev.outpost.io.Lock;
import dev.outpost.io.Scripts;
import dev.outpost.io.Sha256;
import dev.outpost.project.Images;
import dev.outpost.project.Project;
import dev.outpost.provider.engine.EngineClient;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Node and the agents' CLIs from the job's own image, in a volume that every devcontainer of the user's gets read-only. */
record AgentTools(Project project, Images images) {
    static final String PATH = "/opt/outpost/bin";

    private static final String LABEL = "dev.outpost.tools";
    private static final String GATHER = Scripts.load(AgentTools.class, "gather.sh");

    /** Fills the volume if need be, and returns the engine's argument that mounts it. */
    String mount() {
        EngineClient client = images.client();
        String image = project.image();
        String id = Images.id(
                !image.startsWith("outpost-agent")
                        ? images.pulled(image)
                        : images.find(image)
                                .orElseThrow(() -> new OutpostException(
                                        ErrorCode.IMAGE_MISSING,
                                        "A devcontainer gets the agents' CLIs from the image " + image
                                                + ", which has not been built.",
                                        "Build it: outpost image build")));
        String volume = "outpost-tools-"
                + Sha256.of(id + GATHER + project.host().stateDirectory()).substring(0, 16);
        String label =
                LABEL + "=" + Sha256.of(image + project.host().stateDirectory()).substring(0, 16);
        Path filled = project.host().stateDirectory().resolve("images").resolve(volume);
        Lock filling = Lock.acquire(filled.resolveSibling("tools.lock"));
        try (filling) {
            List<String> present = client.must(
                            "list its volumes", "volume", "ls", "--quiet", "--filter", "label=" + label)
                    .lines()
                    .toList();
            if (!present.contains(volume) || Files.notExists(filled)) {
                project.news().accept("Copying the agents' CLIs out of " + image + ", once.");
                FileTrees.delete(filled);
                client.change(List.of("volume", "create", "--label", label, volume));
                images.require(
                        "copy the agents' CLIs",
                        client.program(List.of(
                                        "run",
                                        "--rm",
                                        "--network",
                                        "none",
                                        "--user",
                                        "0:0",
                                        "--pull",
                                        "never",
                                        "--security-opt",
                                        "no-new-privileges",
                                        "--volume",
                                        volume + ":/opt/outpost",
                                        "--entrypoint",
                                        "/bin/sh",
                                        id,
                                        "-c",
                                        GATHER))
                                .limit(Images.PATIENCE)
                                .run());
                FileTrees.write(filled, "");
                // Those of the image's earlier builds. One that a sandbox still uses stays.
                present.stream()
                        .filter(old -> !old.equals(volume))
                        .forEach(old -> client.change(List.of("volume", "rm", old)));
            }
        }
        return "--volume=" + volume + ":/opt/outpost:ro";
    }
}
