// cells.cl has the same kernels.

extern "C" __global__ void add(int *cells, int amount, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) cells[i] += amount;
}

extern "C" __global__ void pick(int *picked, const int *cells, int index) {
    if (blockIdx.x + threadIdx.x == 0) picked[0] = cells[index];
}

extern "C" __global__ void poke(int *cells, long long index) {
    cells[index] = 1;
}
