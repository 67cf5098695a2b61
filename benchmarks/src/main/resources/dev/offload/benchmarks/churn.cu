// churn.cl has the same kernel. Its time grows with `rounds`, and each launch leaves its mark on every cell.
extern "C" __global__ void churn(int *cells, int n, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned x = cells[i];
    for (int round = 0; round < rounds; round++) x = (x ^ x >> 15) * 2654435761u + 1;
    cells[i] = x;
}
