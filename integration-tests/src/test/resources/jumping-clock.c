/* Preloaded, it moves the wall clock by as many seconds as the file "jump" says, and leaves the other clocks alone. */
#define _GNU_SOURCE
#include <sys/syscall.h>
#include <time.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static long jump(void) {
    char text[32] = {0};
    int file = open("jump", O_RDONLY | O_CLOEXEC);
    if (file < 0) return 0;
    long length = read(file, text, sizeof text - 1);
    close(file);
    return length > 0 ? atol(text) : 0;
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    int status = syscall(SYS_clock_gettime, clock, time);
    if (clock == CLOCK_REALTIME) time->tv_sec += jump();
    return status;
}
