/*
 * sum NUMBER OUTPUT [NOTE]: writes NUMBER times the count of processes, and the node of each. With a NOTE that does not exist
 * yet, the last process creates it and kills itself, while the others wait for it.
 */
#include <fcntl.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_PROCESSES = 16, NAME_BYTES = 64 };

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    FILE *output = rank == 0 ? fopen(argv[2], "w") : NULL;
    if (argc > 3 && rank == size - 1 && open(argv[3], O_CREAT | O_EXCL | O_WRONLY, 0600) >= 0) raise(SIGKILL);

    long own = atol(argv[1]), sum = 0;
    char node[NAME_BYTES] = "", nodes[MOST_PROCESSES][NAME_BYTES];
    gethostname(node, NAME_BYTES - 1);
    MPI_Allreduce(&own, &sum, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    MPI_Gather(node, NAME_BYTES, MPI_CHAR, nodes, NAME_BYTES, MPI_CHAR, 0, MPI_COMM_WORLD);
    if (output) {
        fprintf(output, "%ld", sum);
        for (int i = 0; i < size; i++) fprintf(output, " %s", nodes[i]);
        fprintf(output, "%s\n", getenv("SUFFIX") ? getenv("SUFFIX") : "");
        fclose(output);
    }
    MPI_Finalize();
    return 0;
}
