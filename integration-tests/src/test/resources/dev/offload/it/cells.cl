// cells.cu has the same kernels.

kernel void add(global int *cells, int amount, int n) {
    int i = get_global_id(0);
    if (i < n) cells[i] += amount;
}

kernel void pick(global int *picked, global const int *cells, int index) {
    if (get_global_id(0) == 0) picked[0] = cells[index];
}

kernel void poke(global int *cells, long index) {
    cells[index] = 1;
}
