/*
 * A test double of libcuda.so.1, with two GPUs. It runs no kernel, but checks how the driver is called: the current
 * context, handles, bounds, pinned memory and frees. A misuse returns an error and adds a line to $FAKE_CUDA_LOG.
 *
 * Queued copies happen only when something waits for them, so a caller that reuses a buffer too early gets wrong data.
 */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    OK = 0, INVALID_VALUE = 1, OUT_OF_MEMORY = 2, NO_DEVICE = 100, INVALID_DEVICE = 101, INVALID_CONTEXT = 201,
    INVALID_PTX = 218, UNSUPPORTED_PTX_VERSION = 222, NOT_FOUND = 500, ILLEGAL_ADDRESS = 700
};
enum { GPUS = 2, JIT_ERROR_LOG = 5 };
typedef enum { MEMORY, PINNED, STREAM, EVENT, MODULE, FUNCTION } Kind;
static const char *const KIND_NAMES[] = {"memory", "pinned memory", "stream", "event", "module", "function"};

/* A handle or an address is the start of an object's data. */
typedef struct Object { struct Object *next; Kind kind; char *data; size_t bytes; } Object;

/* Without a source it zeroes, and without a target it faults. */
typedef struct Work { struct Work *next; long number; void *to; const void *from; size_t bytes; void *owned; } Work;

typedef struct { int retained, sticky; size_t used; long queued; Object *objects; Work *work; } Context;

static Context contexts[GPUS];
static __thread Context *current;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void unlock(int *held) { (void) held; pthread_mutex_unlock(&mutex); }
#define LOCK int held __attribute__((cleanup(unlock))) = pthread_mutex_lock(&mutex)
#define REQUIRE(condition, problem) if (!(condition)) return misuse(__func__, problem, INVALID_VALUE)
#define ENTER \
    LOCK; \
    if (!current || !current->retained) return misuse(__func__, "no current context", INVALID_CONTEXT); \
    if (current->sticky) return current->sticky

static int misuse(const char *call, const char *problem, int error) {
    FILE *log = fopen(getenv("FAKE_CUDA_LOG"), "a");
    if (!log) abort();
    fprintf(log, "%s: %s\n", call, problem);
    fclose(log);
    return error;
}

static size_t capacity(void) { return strtoull(getenv("FAKE_CUDA_MEMORY"), NULL, 10); }

static void *create(Kind kind, size_t bytes) {
    Object *object = malloc(sizeof *object);
    *object = (Object) {current->objects, kind, memset(malloc(bytes), 0xA5, bytes), bytes};
    current->objects = object;
    if (kind == MEMORY) current->used += bytes;
    return object->data;
}

/* Tells whether a range lies within one live object of the current context. */
static int holds(Kind kind, const void *start, size_t bytes) {
    for (Object *o = current->objects; o; o = o->next) {
        size_t offset = (uintptr_t) start - (uintptr_t) o->data;
        if (o->kind == kind && offset < o->bytes && bytes <= o->bytes - offset) return 1;
    }
    return 0;
}

static int destroy(Kind kind, void *data) {
    for (Object **link = &current->objects; *link; link = &(*link)->next) {
        Object *o = *link;
        if (o->kind != kind || o->data != data) continue;
        for (Work *w = current->work; w; w = w->next) {
            if ((uintptr_t) w->to - (uintptr_t) data < o->bytes || (uintptr_t) w->from - (uintptr_t) data < o->bytes)
                return misuse(KIND_NAMES[kind], "freed while a copy uses it", INVALID_VALUE);
        }
        if (kind == MEMORY) current->used -= o->bytes;
        *link = o->next;
        free(o->data);
        free(o);
        return OK;
    }
    return misuse(KIND_NAMES[kind], "freed twice, or in another context", INVALID_VALUE);
}

static int enqueue(void *to, const void *from, size_t bytes, void *owned) {
    Work **link = &current->work;
    while (*link) link = &(*link)->next;
    *link = malloc(sizeof(Work));
    **link = (Work) {NULL, ++current->queued, to, from, bytes, owned};
    return OK;
}

static int finish(long last) {
    while (current->work && current->work->number <= last && !current->sticky) {
        Work *w = current->work;
        if (!w->to) current->sticky = ILLEGAL_ADDRESS;
        else if (w->from) memcpy(w->to, w->from, w->bytes);
        else memset(w->to, 0, w->bytes);
        current->work = w->next;
        free(w->owned);
        free(w);
    }
    return current->sticky;
}

int cuInit(unsigned flags) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    return flags ? INVALID_VALUE : visible && !*visible ? NO_DEVICE : OK;
}
int cuDeviceGetCount(int *count) { *count = GPUS; return OK; }
int cuDeviceGet(int *gpu, int number) { *gpu = number; return number >= 0 && number < GPUS ? OK : INVALID_DEVICE; }
int cuDeviceGetName(char *name, int bytes, int gpu) { snprintf(name, bytes, "Fake GPU %d", gpu); return OK; }
int cuDeviceTotalMem_v2(size_t *bytes, int gpu) { *bytes = capacity(); return OK; }
int cuDeviceGetAttribute(int *value, int attribute, int gpu) {
    REQUIRE(attribute == 75 || attribute == 76, "only the compute capability is known");
    *value = attribute == 75 ? 9 : 0;
    return OK;
}

int cuDevicePrimaryCtxRetain(Context **context, int gpu) { LOCK; (*context = &contexts[gpu])->retained++; return OK; }
int cuDevicePrimaryCtxRelease_v2(int gpu) {
    LOCK;
    Context *context = &contexts[gpu];
    REQUIRE(context->retained > 0, "not retained");
    if (--context->retained > 0) return OK;
    for (Object *o = context->objects; o && !context->sticky; o = o->next)
        if (o->kind != FUNCTION) misuse(KIND_NAMES[o->kind], "never freed", OK);
    /* As on a real GPU, a sticky error lasts as long as the process. */
    *context = (Context) {.sticky = context->sticky};
    return OK;
}
int cuCtxSetCurrent(Context *context) { current = context; return OK; }
int cuCtxGetCurrent(Context **context) { *context = current; return OK; }
int cuCtxSynchronize(void) { ENTER; return finish(current->queued); }

int cuStreamCreate(void **stream, unsigned flags) { ENTER; *stream = create(STREAM, 1); return OK; }
int cuStreamDestroy_v2(void *stream) { ENTER; return destroy(STREAM, stream); }
int cuStreamSynchronize(void *stream) {
    ENTER;
    REQUIRE(holds(STREAM, stream, 1), "unknown stream");
    return finish(current->queued);
}

int cuEventCreate(long **event, unsigned flags) { ENTER; *(*event = create(EVENT, sizeof(long))) = 0; return OK; }
int cuEventDestroy_v2(long *event) { ENTER; return destroy(EVENT, event); }
int cuEventRecord(long *event, void *stream) {
    ENTER;
    REQUIRE(holds(EVENT, event, 1) && holds(STREAM, stream, 1), "unknown event or stream");
    *event = current->queued;
    return OK;
}
int cuEventSynchronize(long *event) { ENTER; REQUIRE(holds(EVENT, event, 1), "unknown event"); return finish(*event); }

int cuMemAlloc_v2(void **address, size_t bytes) {
    ENTER;
    REQUIRE(bytes > 0, "no bytes");
    if (bytes > capacity() - current->used) return OUT_OF_MEMORY;
    *address = create(MEMORY, bytes);
    return OK;
}
int cuMemFree_v2(void *address) { ENTER; return destroy(MEMORY, address); }
int cuMemGetInfo_v2(size_t *unused, size_t *total) { ENTER; *unused = (*total = capacity()) - current->used; return OK; }
int cuMemHostAlloc(void **host, size_t bytes, unsigned flags) { ENTER; *host = create(PINNED, bytes); return OK; }
int cuMemFreeHost(void *host) { ENTER; return destroy(PINNED, host); }

#define COPY(name, to_kind, from_kind) \
    int name(void *to, const void *from, size_t bytes, void *stream) { \
        ENTER; \
        REQUIRE(holds(STREAM, stream, 1), "unknown stream"); \
        REQUIRE(holds(to_kind, to, bytes), "the target is not within " #to_kind); \
        REQUIRE(holds(from_kind, from, bytes), "the source is not within " #from_kind); \
        return enqueue(to, from, bytes, NULL); \
    }
COPY(cuMemcpyHtoDAsync_v2, MEMORY, PINNED)
COPY(cuMemcpyDtoHAsync_v2, PINNED, MEMORY)
COPY(cuMemcpyDtoDAsync_v2, MEMORY, MEMORY)

int cuMemsetD8Async(void *to, unsigned char value, size_t bytes, void *stream) {
    ENTER;
    REQUIRE(value == 0 && holds(STREAM, stream, 1) && holds(MEMORY, to, bytes), "bad value, stream or range");
    return enqueue(to, NULL, bytes, NULL);
}

int cuModuleLoadDataEx(char **module, const char *image, unsigned count, int *options, void **values) {
    ENTER;
    if (strstr(image, ".version 99")) return UNSUPPORTED_PTX_VERSION;
    if (!strstr(image, ".version")) {
        for (unsigned i = 0; i < count; i++)
            if (options[i] == JIT_ERROR_LOG) strcpy(values[i], "the double takes only PTX with a .version");
        return INVALID_PTX;
    }
    *module = strcpy(create(MODULE, strlen(image) + 1), image);
    return OK;
}
int cuModuleUnload(char *module) { ENTER; return destroy(MODULE, module); }
int cuModuleGetFunction(char **function, char *module, const char *name) {
    ENTER;
    REQUIRE(holds(MODULE, module, 1), "unknown module");
    char entry[256];
    snprintf(entry, sizeof entry, ".entry %s(", name);
    if (!strstr(module, entry)) return NOT_FOUND;
    *function = strcpy(create(FUNCTION, strlen(name) + 1), name);
    return OK;
}
int cuFuncGetAttribute(int *value, int attribute, char *function) {
    ENTER;
    REQUIRE(attribute == 0 && holds(FUNCTION, function, 1), "unknown attribute or function");
    *value = 1024;
    return OK;
}

int cuLaunchKernel(char *function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                   unsigned shared_bytes, void *stream, void **arguments, void **extra) {
    ENTER;
    REQUIRE(holds(FUNCTION, function, 1) && (!stream || holds(STREAM, stream, 1)), "unknown function or stream");
    REQUIRE(gx && gy && gz && bx && by && bz && bx * by * bz <= 1024, "bad grid or block");
    if (gy > 65535 || gz > 65535 || bz > 64) return INVALID_VALUE;
    if (!strcmp(function, "out_of_memory")) return OUT_OF_MEMORY;
    if (!strcmp(function, "illegal_address")) return enqueue(NULL, NULL, 0, NULL);
    if (!strcmp(function, "touch")) { REQUIRE(holds(MEMORY, *(void **) arguments[0], 1), "not a device address"); }
    if (strcmp(function, "echo")) return OK;

    double seen[] = {gx, gy, gz, bx, by, bz, *(int8_t *) arguments[1], *(int16_t *) arguments[2],
                     *(int32_t *) arguments[3], *(int64_t *) arguments[4], *(float *) arguments[5],
                     *(double *) arguments[6]};
    void *out = *(void **) arguments[0];
    REQUIRE(holds(MEMORY, out, sizeof seen), "not a device address");
    void *copy = memcpy(malloc(sizeof seen), seen, sizeof seen);
    return enqueue(out, copy, sizeof seen, copy);
}
