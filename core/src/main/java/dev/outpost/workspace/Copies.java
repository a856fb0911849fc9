package dev.outpost.workspace;

import dev.outpost.git.Repository;
import dev.outpost.io.FileTrees;
import dev.outpost.result.ErrorCode;
import dev.outpost.result.OutpostException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The ignored files of the user's checkout that go into the workspace. */
public final class Copies {
    private final Path root;
    private final List<String> paths;

    private Copies(Path root, List<String> paths) {
        this.root = root;
        this.paths = paths;
    }

    /** Fails unless each path exists in the checkout and is ignored there. */
    public static Copies checked(Repository repository, Plan plan, List<String> given) {
        List<String> paths = new ArrayList<>();
        for (String name : given) {
            Path file = repository.root().resolve(name).normalize();
            if (!file.startsWith(repository.root()) || file.equals(repository.root()) || name.contains("\n")) {
                throw invalid(
                        name + " is not a path inside the checkout.", "Supply other files with --file HOST:GUEST");
            }
            if (!Files.exists(file)) {
                throw invalid("There is no " + name + " in " + repository.root() + " to copy.", "Check the path.");
            }
            Part owner = plan.parts().stream()
                    .filter(part -> file.getParent() != null
                            && file.getParent().startsWith(part.location().root()))
                    .reduce(plan.root(), (outer, inner) -> inner);
            Repository checkout = owner.open(repository.environment());
            if (!checkout.git()
                    .program("check-ignore", "-q", "./" + checkout.root().relativize(file))
                    .run()
                    .ok()) {
                throw invalid(
                        name + " is not ignored by Git, so a copy of it could be committed.",
                        "Add it to .gitignore, or commit it and leave out --copy.");
            }
            paths.add(repository.root().relativize(file).toString());
        }
        return new Copies(repository.root(), paths);
    }

    List<String> paths() {
        return paths;
    }

    /** Patterns that keep the copies ignored in this part, whatever the agent does to {@code .gitignore}. */
    List<String> patterns(Part part) {
        String prefix = part.path().isEmpty() ? "" : part.path() + "/";
        return paths.stream()
                .filter(path -> path.startsWith(prefix))
                .map(path -> "/" + path.substring(prefix.length()).replaceAll("[\\\\*?\\[ ]", "\\\\$0"))
                .toList();
    }

    /** A link that the user named is followed; links inside a directory stay links. */
    void copyInto(Path tree) throws IOException {
        for (String path : paths) {
            Files.createDirectories(tree.resolve(path).getParent());
            FileTrees.copy(root.resolve(path).toRealPath(), tree.resolve(path));
        }
    }

    private static OutpostException invalid(String message, String remedy) {
        return new OutpostException(ErrorCode.INVALID_INPUT, message, remedy);
    }
}
