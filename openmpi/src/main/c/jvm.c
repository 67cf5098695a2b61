/*
 * Fits a stock Open MPI into a JVM. It is linked into libmpi_java.so with -z initfirst, so that its constructor runs before
 * those of the libraries that load with it.
 */
#include <jni.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* From libopen-pal. */
extern int (*opal_show_help)(const char *file, const char *topic, int with_header, ...);
extern int (*opal_show_vhelp)(const char *file, const char *topic, int with_header, va_list values);
int opal_init_psm(void);

static const char *lent_names[3];
static size_t lent_count;

/* Sets a variable that the user has not set, until the libraries have loaded. */
static void lend(const char *name, const char *value) {
    if (!getenv(name) && setenv(name, value, 0) == 0) lent_names[lent_count++] = name;
}

/* UCX does these things as it loads, whether it is used or not. */
__attribute__((constructor)) static void before_ucx(void) {
    /* It would take SIGSEGV and SIGHUP from the JVM. */
    lend("UCX_ERROR_SIGNALS", "");
    lend("UCX_DEBUG_SIGNO", "0");
    /* It would spend 0.4 s on hooks for mmap, which only its own transfers need. */
    const char *layer = getenv("OMPI_MCA_pml");
    if (layer && !strstr(layer, "ucx")) lend("UCX_MEM_EVENTS", "no");
}

/* Each is known by its topic, and by the first value that fills its text. */
static const struct {
    const char *topic, *subject;
} NEEDLESS_HELP[] = {
    /* With fault tolerance on, each new window would say that windows are untested after a failure. Offload tests them. */
    {"module:untested:failundef", "osc"},
    /* Ranks are spawned with this key, so that their starts overlap. It is called deprecated, but has no successor. */
    {"deprecated-inform", "ompi_non_mpi"},
};

static int is_needless(const char *topic, va_list values) {
    for (size_t i = 0; i < sizeof NEEDLESS_HELP / sizeof *NEEDLESS_HELP; i++) {
        if (strcmp(topic, NEEDLESS_HELP[i].topic) == 0) return strcmp(va_arg(values, const char *), NEEDLESS_HELP[i].subject) == 0;
    }
    return 0;
}

static int show_other_help(const char *file, const char *topic, int with_header, ...) {
    va_list values;
    va_start(values, with_header);
    int needless = is_needless(topic, values);
    va_end(values);
    if (needless) return 0;
    va_start(values, with_header);
    int result = opal_show_vhelp(file, topic, with_header, values);
    va_end(values);
    return result;
}

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void) vm;
    (void) reserved;
    while (lent_count > 0) unsetenv(lent_names[--lent_count]);
    opal_show_help = show_other_help;
    opal_init_psm();
    return JNI_VERSION_1_6;
}
