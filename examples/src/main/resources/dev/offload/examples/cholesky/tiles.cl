// tiles.cu has the same kernel. Tiles are n by n, one row after another.

// c -= a * transpose(b)
kernel void subtract_product(global double *c, global const double *a, global const double *b, int n) {
    int column = get_global_id(0), row = get_global_id(1);
    if (row >= n || column >= n) return;
    double sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[column * n + k];
    c[row * n + column] -= sum;
}
