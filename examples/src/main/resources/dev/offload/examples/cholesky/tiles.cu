// tiles.cl has the same kernel. Tiles are n by n, one row after another.

// c -= a * transpose(b)
extern "C" __global__ void subtract_product(double *c, const double *a, const double *b, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || column >= n) return;
    double sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[column * n + k];
    c[row * n + column] -= sum;
}
