package dev.offload.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** The rules of docs/internals/architecture.md. */
class ModuleRulesTest {
    private static final String INTERNAL = "dev.offload.internal.";
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.offload");

    @Test
    void modulesUseOnlyWhatTheyMay() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("api")
                .definedBy(
                        "dev.offload",
                        "dev.offload.spi",
                        "dev.offload.device",
                        INTERNAL + "(api|input|kernel|settings)",
                        INTERNAL + "common..")
                .layer("processor")
                .definedBy(INTERNAL + "processor..")
                .layer("recovery")
                .definedBy(INTERNAL + "recovery..")
                .layer("store")
                .definedBy(INTERNAL + "store..")
                .layer("run-model")
                .definedBy(INTERNAL + "run..")
                .layer("batch")
                .definedBy(INTERNAL + "batch..")
                .layer("devices")
                .definedBy(INTERNAL + "devices..")
                .layer("runtime")
                .definedBy(INTERNAL + "runtime..")
                .layer("transport")
                .definedBy(INTERNAL + "transport", INTERNAL + "transport.link")
                .layer("transport-mpi")
                .definedBy(INTERNAL + "transport.mpi")
                .layer("launcher")
                .definedBy(INTERNAL + "launcher..")
                .layer("scheduler")
                .definedBy(INTERNAL + "scheduler..")
                .layer("cli")
                .definedBy(INTERNAL + "cli..")
                .layer("testkit")
                .definedBy("dev.offload.testkit", INTERNAL + "testkit..")
                .whereLayer("api")
                .mayNotAccessAnyLayer()
                .whereLayer("recovery")
                .mayNotAccessAnyLayer()
                .whereLayer("store")
                .mayNotAccessAnyLayer()
                .whereLayer("scheduler")
                .mayNotAccessAnyLayer()
                .whereLayer("processor")
                .mayOnlyAccessLayers("api")
                .whereLayer("launcher")
                .mayOnlyAccessLayers("api")
                .whereLayer("devices")
                .mayOnlyAccessLayers("api")
                .whereLayer("runtime")
                .mayOnlyAccessLayers("api", "recovery", "store", "run-model", "devices", "transport")
                .whereLayer("transport")
                .mayOnlyAccessLayers("api")
                .whereLayer("transport-mpi")
                .mayOnlyAccessLayers("api", "transport")
                .whereLayer("run-model")
                .mayOnlyAccessLayers("api", "recovery", "store")
                .whereLayer("batch")
                .mayOnlyAccessLayers("api", "runtime", "recovery", "run-model", "launcher", "scheduler")
                .whereLayer("cli")
                .mayOnlyAccessLayers("api", "runtime", "recovery", "store", "run-model", "launcher", "batch")
                .whereLayer("testkit")
                .mayOnlyAccessLayers("api", "runtime", "recovery", "store", "run-model", "launcher")
                .check(PRODUCT);
    }

    @Test
    void onePackageUsesMpiAndNoOtherNamesThatOne() {
        noClasses()
                .that()
                .resideOutsideOfPackages(INTERNAL + "transport.mpi", "dev.offload.examples..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("mpi")
                .check(PRODUCT);
        classes()
                .that()
                .resideInAPackage(INTERNAL + "transport.mpi")
                .should()
                .onlyHaveDependentClassesThat()
                .resideInAnyPackage(INTERNAL + "transport.mpi")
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
