package dev.offload.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules of docs/internals/architecture.md. */
class ModuleRulesTest {
    private static final String INTERNAL = "dev.offload.internal.";
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(place -> !place.contains("-tests.jar"))
            .importPackages("dev.offload");

    /** A name that starts with a dot is under {@link #INTERNAL}. */
    private record Module(String folder, String packages, String mayUse) {}

    private static final List<Module> MODULES = List.of(
            new Module("offload-api", "dev.offload dev.offload.(spi|device) .(api|command|input|kernel|settings)", ""),
            new Module("offload-processor", ".processor..", "offload-api"),
            new Module("common", ".common..", "offload-api"),
            new Module("recovery", ".recovery..", ""),
            new Module("checkpoint-store", ".store..", ""),
            new Module("value-store", ".values..", "offload-api common"),
            new Module("scheduler", ".scheduler..", ""),
            new Module("run-model", ".run..", "offload-api common recovery checkpoint-store"),
            new Module("devices", ".devices..", "offload-api common"),
            new Module("transport", ".transport .transport.link", "offload-api common"),
            new Module("transport-mpi", ".transport.mpi", "offload-api common transport"),
            new Module("launcher", ".launcher..", "offload-api common"),
            new Module(
                    "runtime",
                    ".runtime..",
                    "offload-api common recovery checkpoint-store value-store run-model devices transport"),
            new Module("batch", ".batch..", "offload-api common recovery run-model runtime launcher scheduler"),
            new Module(
                    "cli",
                    ".cli..",
                    "offload-api common recovery checkpoint-store value-store run-model runtime launcher batch"),
            new Module(
                    "testkit",
                    "dev.offload.testkit .testkit..",
                    "offload-api common recovery checkpoint-store run-model runtime launcher"),
            new Module("examples", "dev.offload.examples..", "offload-api"));

    @Test
    void modulesUseOnlyWhatTheyMay() {
        LayeredArchitecture rule = Architectures.layeredArchitecture().consideringOnlyDependenciesInLayers();
        for (Module module : MODULES) {
            String[] packages = Stream.of(module.packages.split(" "))
                    .map(name -> name.startsWith(".") ? INTERNAL + name.substring(1) : name)
                    .toArray(String[]::new);
            var layer = rule.layer(module.folder).definedBy(packages).whereLayer(module.folder);
            rule = module.mayUse.isEmpty()
                    ? layer.mayNotAccessAnyLayer()
                    : layer.mayOnlyAccessLayers(module.mayUse.split(" "));
        }
        rule.ensureAllClassesAreContainedInArchitectureIgnoring("dev.offload.benchmarks..")
                .check(PRODUCT);
    }

    /** The API's interfaces are left out: their static methods make the internal classes that implement them. */
    @Test
    void packagesFormNoCycle() {
        slices().matching(INTERNAL + "(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void aPackageIsSmallAndSaysWhatItsJobIs() throws IOException {
        for (Module module : MODULES) {
            try (Stream<Path> files = Files.walk(Path.of("..", module.folder, "src/main/java"))) {
                files.filter(Files::isRegularFile)
                        .collect(groupingBy(Path::getParent))
                        .forEach((folder, sources) -> assertThat(sources)
                                .hasSizeLessThanOrEqualTo(folder.toString().contains("internal") ? 25 : 40)
                                .contains(folder.resolve("package-info.java")));
            }
        }
    }

    @Test
    void onePackageUsesMpi() {
        noClasses()
                .that()
                .resideOutsideOfPackages(INTERNAL + "transport.mpi", "dev.offload.examples..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("mpi")
                .check(PRODUCT);
    }

    @Test
    void theCoordinatorAndThePoliciesHaveNoInputOutputThreadOrClock() {
        noClasses()
                .that()
                .resideInAnyPackage(INTERNAL + "recovery..", INTERNAL + "scheduler", INTERNAL + "scheduler.policy")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.(io|nio|net|time|util\\.concurrent)\\..*|java\\.lang\\.(Thread|System|Runtime)|.*Random")
                .check(PRODUCT);
    }

    @Test
    void theHostsLoopLeavesFilesToTheDataThread() {
        noClasses()
                .that()
                .resideInAPackage(INTERNAL + "runtime.loop..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.(io\\..*File.*|nio\\.(file|channels)\\..*)|" + INTERNAL
                                + "(store\\.(?!disk\\.JournalException)|run\\.(files|folder)\\.|runtime\\.resume\\.(OutputFiles|Past)).*")
                .check(PRODUCT);
    }

    @Test
    void theExamplesUseThePublicApiAlone() {
        noClasses()
                .that()
                .resideInAPackage("dev.offload.examples..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(INTERNAL + ".")
                .check(PRODUCT);
    }
}
