/*
 * Has the programs that a host or a rank starts behave as they do from the user's shell. A JVM needs the variables that
 * mpiexec gave it, and Java cannot keep them from its children. So this library is preloaded into the JVM, and takes
 * them out as a child's program is executed: see ShellVariables.java. It may run after vfork, and so uses only the stack.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define OURS "_OFFLOAD_"
/* Goes before the name of a variable that the user's shell had. */
#define SHELL OURS "SHELL_"
/* The entries that were added to the loader's lists, with colons between them. */
#define ADDED OURS "ADDED"
/* The process id of the JVM. */
#define JVM OURS "JVM"
/* The process id of a rank's keeper. */
#define KEEPER OURS "KEEPER"

/* How the variables begin that a child gets only if the user's shell had them. */
static const char *const LAUNCHERS[] = {
    "OMPI_", "OPAL_", "PMI_", "PMIX_", "PRTE_", "SLURM_", "OFFLOAD_", "JAVA_TOOL_OPTIONS=", "JDK_JAVA_OPTIONS=",
    "_JAVA_SR_SIGNUM=", "POCL_SIGFPE_HANDLER=", "IPATH_NO_BACKTRACE=", "HFI_NO_BACKTRACE=", "ZES_ENABLE_SYSMAN="};

/* This process's variables as it began. The JDK puts a child's in `environ` before it executes the program. */
static char **own_variables;

static int begins(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static int is_launchers(const char *variable) {
    /* Who runs Offload as root wants no less for a child. */
    if (begins(variable, "OMPI_ALLOW_RUN_AS_ROOT")) return 0;
    for (size_t i = 0; i < sizeof LAUNCHERS / sizeof *LAUNCHERS; i++) {
        if (begins(variable, LAUNCHERS[i])) return 1;
    }
    return 0;
}

/* The one in the list with the same name. */
static const char *namesake(const char *variable, char *const list[]) {
    size_t length = strcspn(variable, "=") + 1;
    while (*list && strncmp(*list, variable, length) != 0) list++;
    return *list;
}

static const char *own_value(const char *name_and_equals) {
    const char *variable = own_variables ? namesake(name_and_equals, own_variables) : NULL;
    return variable ? variable + strlen(name_and_equals) : NULL;
}

/* False if the program has set, changed or removed it for this child. */
static int is_inherited(const char *variable, char *const given[]) {
    const char *own = namesake(variable, own_variables), *childs = namesake(variable, given);
    return own && childs ? strcmp(own, childs) == 0 : own == childs;
}

static int was_added(const char *entry, size_t length) {
    for (const char *added = own_value(ADDED "="); added && *added; added += strspn(added, ":")) {
        size_t own = strcspn(added, ":");
        if (own == length && strncmp(added, entry, length) == 0) return 1;
        added += own;
    }
    return 0;
}

/* Copies one of the loader's lists without what was added. False if nothing is left. */
static int copy_own_entries(const char *variable, char *copy) {
    const char *entry = strchr(variable, '=') + 1;
    char *start = mempcpy(copy, variable, entry - variable), *end = start;
    for (size_t length; *entry; entry += length + (entry[length] == ':')) {
        length = strcspn(entry, ":");
        if (!was_added(entry, length)) end = mempcpy(end, entry, length + (entry[length] == ':'));
    }
    if (end > start && end[-1] == ':' && entry[-1] != ':') end--;
    *end = '\0';
    return end > start;
}

/* In a Slurm job, hosts and ranks are deaf to these. */
static void restore_signals(void) {
    const int signals[] = {SIGTERM, SIGUSR1, SIGUSR2};
    struct sigaction usual = {.sa_handler = SIG_DFL};
    sigset_t all;
    sigemptyset(&all);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        sigaction(signals[i], &usual, NULL);
        sigaddset(&all, signals[i]);
    }
    sigprocmask(SIG_UNBLOCK, &all, NULL);
}

static int is_this_process(const char *pid) {
    return pid && atoi(pid) == getpid();
}

typedef int Execute(const char *program, char *const arguments[], char *const variables[]);

static int execute_as_child(Execute *execute, const char *program, char *const arguments[], char *const given[]) {
    /* Scripts may come before the JVM, and the java command may execute itself again. */
    const char *jvm = own_value(JVM "=");
    if (!given || !jvm || is_this_process(jvm)) return execute(program, arguments, given);

    size_t count = 0, list_bytes = 1;
    for (; given[count]; count++) {
        if (begins(given[count], "LD_")) list_bytes += strlen(given[count]) + 1;
    }
    char *kept[count + 1], **next = kept, lists[list_bytes], *list = lists;
    for (size_t i = 0; i < count; i++) {
        char *variable = given[i];
        if (begins(variable, SHELL)) {
            variable += strlen(SHELL);
            if (is_launchers(variable) && is_inherited(variable, given)) *next++ = variable;
        } else if (begins(variable, "LD_PRELOAD=") || begins(variable, "LD_LIBRARY_PATH=")) {
            if (copy_own_entries(variable, list)) *next++ = list;
            list += strlen(list) + 1;
        } else if (!begins(variable, OURS) && !(is_launchers(variable) && is_inherited(variable, given))) {
            *next++ = variable;
        }
    }
    *next = NULL;
    if (own_value("OFFLOAD_IGNORE_SIGNALS=")) restore_signals();
    return execute(program, arguments, kept);
}

static int plain_execve(const char *path, char *const arguments[], char *const variables[]) {
    return (int) syscall(SYS_execve, path, arguments, variables);
}

/* These two are all that the JDK uses, in its jspawnhelper or after a fork, and all that a shell does. */
int execve(const char *path, char *const arguments[], char *const variables[]) {
    return execute_as_child(plain_execve, path, arguments, variables);
}

int execvp(const char *file, char *const arguments[]) {
    return execute_as_child(execvpe, file, arguments, environ);
}

/*
 * Before it executes a child's program, the JDK closes 4 and 5, and then lists this folder to close all later descriptors.
 * The kernel makes a file for each that is listed, which is a tenth of the time of a short program.
 */
DIR *opendir(const char *name) {
#ifdef SYS_close_range
    const char *jvm = strcmp(name, "/proc/self/fd") == 0 ? own_value(JVM "=") : NULL;
    if (jvm && atoi(jvm) == getppid() && fcntl(4, F_GETFD) < 0 && fcntl(5, F_GETFD) < 0) {
        syscall(SYS_close_range, 4, ~0U, 0);
    }
#endif
    int folder = open(name, O_RDONLY | O_NONBLOCK | O_DIRECTORY | O_CLOEXEC);
    return folder < 0 ? NULL : fdopendir(folder);
}

__attribute__((constructor)) static void on_load(void) {
    /* Orphans among the rank's descendants then become the keeper's children, wherever they have moved. */
    if (is_this_process(getenv(KEEPER))) prctl(PR_SET_CHILD_SUBREAPER, 1);

    if (!getenv(JVM) && dlsym(RTLD_DEFAULT, "JLI_Launch")) {
        char pid[16];
        snprintf(pid, sizeof pid, "%d", (int) getpid());
        setenv(JVM, pid, 1);
    }

    size_t count = 0;
    while (environ && environ[count]) count++;
    own_variables = calloc(count + 1, sizeof *own_variables);
    if (own_variables && count) memcpy(own_variables, environ, count * sizeof *own_variables);
}
