// churn.cu has the same kernel. Its time grows with `rounds`, and each launch leaves its mark on every cell.
kernel void churn(global int *cells, int n, int rounds) {
    int i = get_global_id(0);
    if (i >= n) return;
    uint x = cells[i];
    for (int round = 0; round < rounds; round++) x = (x ^ x >> 15) * 2654435761u + 1;
    cells[i] = x;
}
