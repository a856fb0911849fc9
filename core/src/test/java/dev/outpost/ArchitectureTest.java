package dev.outpost;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.outpost.document.Option;
import dev.outpost.state.RunRecord;
import dev.outpost.store.OwnedRun;
import dev.outpost.store.RunStore;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** As in the table of docs/architecture.md. */
    private static final List<String> ORDER = List.of(
            "result",
            "io",
            "json",
            "event",
            "image",
            "provider",
            "agent",
            "catalog",
            "answer",
            "document",
            "job",
            "run",
            "git",
            "workspace",
            "gateway",
            "state",
            "store",
            "settings",
            "sandbox",
            "turn",
            "landing",
            "lifecycle",
            "gate",
            "resource",
            "cache",
            "project",
            "policy",
            "report",
            "forge",
            "delivery",
            "recorded",
            "group",
            "detach");

    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.outpost");

    private static String[] packages(List<String> names) {
        return names.stream().map(name -> "dev.outpost." + name + "..").toArray(String[]::new);
    }

    @Test
    void everyPackageUsesOnlyThoseBeforeIt() {
        assertThat(CORE.getPackage("dev.outpost").getSubpackages())
                .map(each -> each.getRelativeName())
                .containsExactlyInAnyOrderElementsOf(ORDER);
        for (int at = 0; at < ORDER.size(); at++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(ORDER.subList(at, at + 1)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(ORDER.subList(at + 1, ORDER.size())))
                    .orShould()
                    .dependOnClassesThat()
                    .resideInAPackage("dev.outpost")
                    .check(CORE);
        }
    }

    @Test
    void theLifecycleNamesNoFeature() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(List.of("lifecycle", "landing")))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages(
                        List.of("gate", "delivery", "forge", "resource", "project", "policy", "cache", "gateway")))
                .orShould()
                .dependOnClassesThat()
                .haveNameMatching("dev\\.outpost\\.job\\.(Cache|Egress)")
                .orShould()
                .accessField(Option.class, "VERIFY")
                .check(CORE);
    }

    @Test
    void onlyTheOwnerWritesARecord() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(OwnedRun.class)
                .should()
                .callMethod(RunStore.class, "save", RunRecord.class)
                .check(CORE);
    }
}
