/*
 * Stands in for the internal headers that Open MPI's Java bindings include, which an installation does not have. With it
 * they compile against mpi.h alone, and the result runs on any Open MPI 5.
 */
#include <assert.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OMPI_DECLSPEC
#define OMPI_SUCCESS 0
#define OPAL_SUCCESS 0
#define OMPI_ERROR MPI_ERR_INTERN

/* The size from which an array's copy is not pooled is then no parameter. */
#define mca_base_var_register(...) ((void) 0)

/* jvm.c has the one that counts. */
#define JNI_OnLoad unused_on_load
int opal_init_psm(void);

/* The pool of buffers for copies of Java arrays. malloc pools them well enough, and is safe among threads. */
typedef struct { char unused; } opal_free_list_item_t;
typedef struct { struct { char unused[1]; } unused; } opal_free_list_t;
#define OBJ_CLASS_DECLARATION(type) struct type
#define OBJ_CONSTRUCT(...) ((void) 0)
#define OBJ_DESTRUCT(...) ((void) 0)
#define opal_free_list_init(...) OPAL_SUCCESS
#define opal_free_list_get(list) new_item()
#define opal_free_list_return(list, item) delete_item(item)
#define OBJ_CLASS_INSTANCE(type, parent, construct, destruct) \
    static parent *new_item(void) {                           \
        type *item = malloc(sizeof *item);                    \
        if (item) construct(item);                            \
        return (parent *) item;                               \
    }                                                         \
    static void delete_item(parent *item) {                   \
        destruct((type *) item);                              \
        free(item);                                           \
    }                                                         \
    struct type

/* The bindings take only the address of this first member. */
struct ompi_datatype_t { char super; };

int32_t opal_datatype_copy_content_same_ddt(const void *type, size_t count, char *to, char *from);

/* A false answer is always safe: it chooses the copy that goes by the type. */
static inline int opal_datatype_is_contiguous_memory_layout(void *type, int count) {
    MPI_Count size, start, extent, true_start, true_extent;
    (void) count;
    MPI_Type_size_x(type, &size);
    MPI_Type_get_extent_x(type, &start, &extent);
    MPI_Type_get_true_extent_x(type, &true_start, &true_extent);
    return true_start == 0 && size == extent && size == true_extent;
}

void ompi_op_set_java_callback(MPI_Op op, void *java, void *object, int base_type);

/* For an internal code that an MPI function has let through. */
#define ompi_errcode_get_mpi_code(code) MPI_ERR_UNKNOWN

static inline int ompi_mpi_errcode_get_class(int code) {
    int error_class = MPI_ERR_UNKNOWN;
    MPI_Error_class(code, &error_class);
    return error_class;
}

static inline char *ompi_mpi_errnum_get_string(int code) {
    static __thread char text[MPI_MAX_ERROR_STRING];
    int length;
    MPI_Error_string(code, text, &length);
    return text;
}
