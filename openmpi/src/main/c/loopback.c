/*
 * Has Open MPI listen on loopback alone. Its TCP transport and its launcher bind to every interface, whichever ones they
 * are told to use, and no parameter changes that. This library is preloaded into mpiexec, hosts and ranks. It narrows
 * only the calls that come from Open MPI's own code, and a JVM does not pass it on to the programs that it starts.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <netinet/in.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The two components are part of these libraries, or files of their own, by how Open MPI was configured. */
static const char *const OPEN_MPI_FILES[] = {"libopen-pal", "libprrte", "mca_btl_tcp", "mca_oob_tcp"};

static int is_in_open_mpi(const void *code) {
    Dl_info object;
    if (!dladdr(code, &object) || !object.dli_fname) return 0;
    for (size_t i = 0; i < sizeof OPEN_MPI_FILES / sizeof *OPEN_MPI_FILES; i++) {
        if (strstr(basename(object.dli_fname), OPEN_MPI_FILES[i])) return 1;
    }
    return 0;
}

static int plain_bind(int socket, const void *address, socklen_t length) {
    return (int) syscall(SYS_bind, socket, address, length);
}

static int bind_ipv4(int socket, struct sockaddr_in address) {
    if (address.sin_addr.s_addr == htonl(INADDR_ANY)) address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return plain_bind(socket, &address, sizeof address);
}

static int bind_ipv6(int socket, struct sockaddr_in6 address) {
    if (IN6_IS_ADDR_UNSPECIFIED(&address.sin6_addr)) {
        /* So that it also works on a node whose IPv6 is switched off. */
        int on = 1;
        setsockopt(socket, IPPROTO_IP, IP_FREEBIND, &on, sizeof on);
        address.sin6_addr = in6addr_loopback;
    }
    return plain_bind(socket, &address, sizeof address);
}

/* Under another name in C, because the C libraries declare its address with different types. */
int narrow_bind(int socket, const struct sockaddr *address, socklen_t length) __asm__("bind");

int narrow_bind(int socket, const struct sockaddr *address, socklen_t length) {
    if (address && length >= sizeof(struct sockaddr_in) && is_in_open_mpi(__builtin_return_address(0))) {
        if (address->sa_family == AF_INET) return bind_ipv4(socket, *(const struct sockaddr_in *) address);
        if (address->sa_family == AF_INET6 && length >= sizeof(struct sockaddr_in6)) {
            return bind_ipv6(socket, *(const struct sockaddr_in6 *) address);
        }
    }
    return plain_bind(socket, address, length);
}

static void leave_preload_list(void) {
    Dl_info self;
    const char *list = getenv("LD_PRELOAD");
    if (!list || !dladdr(OPEN_MPI_FILES, &self)) return;
    char entries[strlen(list) + 1], kept[strlen(list) + 1], *rest;
    strcpy(entries, list);
    *kept = '\0';
    for (char *entry = strtok_r(entries, ": ", &rest); entry; entry = strtok_r(NULL, ": ", &rest)) {
        if (strcmp(entry, self.dli_fname) == 0) continue;
        if (*kept) strcat(kept, ":");
        strcat(kept, entry);
    }
    if (*kept) {
        setenv("LD_PRELOAD", kept, 1);
    } else {
        unsetenv("LD_PRELOAD");
    }
}

static int (*plain_pthread_create)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

static void on_first_thread(void) {
    plain_pthread_create = dlsym(RTLD_NEXT, "pthread_create");
    if (dlsym(RTLD_DEFAULT, "JLI_Launch")) leave_preload_list();
}

/* The java command's first thread becomes the JVM. Any earlier, the command may still execute itself again. */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *), void *argument) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, on_first_thread);
    return plain_pthread_create(thread, attributes, start, argument);
}
