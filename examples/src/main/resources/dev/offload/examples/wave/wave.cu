// wave.cl has the same kernels, and Wavefield.java and Shot.java the same arithmetic.
// A field is the model with a border around it: its rows are `stride` long, and the model's first cell is at `origin`.

__device__ int across() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int down() { return blockIdx.y * blockDim.y + threadIdx.y; }
__device__ int within(int index, int size) { return max(0, min(index, size - 1)); }

__device__ float damping_at(int position, int size, int border, float outermost) {
    float into_border = max(0, max(-position, position - (size - 1))) / (float) border;
    return 1 - outermost * into_border * into_border;
}

extern "C" __global__ void prepare(float *courant_squared, float *damping, const float *velocity,
                                   int width, int depth, int border, float seconds_per_metre, float outermost) {
    int column = across(), row = down(), stride = width + 2 * border;
    if (column >= stride || row >= depth + 2 * border) return;
    int x = column - border, z = row - border;
    float courant = velocity[within(z, depth) * width + within(x, width)] * seconds_per_metre;
    courant_squared[row * stride + column] = courant * courant;
    damping[row * stride + column] = damping_at(x, width, border, outermost) * damping_at(z, depth, border, outermost);
}

// Overwrites the past with the future.
extern "C" __global__ void advance(float *past, const float *p, const float *courant_squared,
                                   const float *damping, int stride, int rows, float noise_floor) {
    int column = across(), row = down(), i = row * stride + column;
    if (column < 2 || column >= stride - 2 || row < 2 || row >= rows - 2) return;
    float close = (p[i - 1] + p[i + 1]) + (p[i - stride] + p[i + stride]);
    float distant = (p[i - 2] + p[i + 2]) + (p[i - 2 * stride] + p[i + 2 * stride]);
    float laplacian = 4.0f / 3 * close - 1.0f / 12 * distant - 5 * p[i];
    float future = damping[i] * (2 * p[i] - damping[i] * past[i] + courant_squared[i] * laplacian);
    past[i] = (future + noise_floor) - noise_floor;
}

extern "C" __global__ void inject(float *p, const float *courant_squared, int cell, float strength) {
    if (across() == 0) p[cell] += courant_squared[cell] * strength;
}

extern "C" __global__ void record(float *echoes, int time, const float *gains, const float *actual,
                                  const float *smooth, int origin, int width) {
    int x = across();
    if (x < width) echoes[time * width + x] = gains[x] * (actual[origin + x] - smooth[origin + x]);
}

extern "C" __global__ void play_back(float *p, const float *courant_squared, const float *echoes, int time,
                                     int origin, int width) {
    int x = across();
    if (x >= width) return;
    p[origin + x] += courant_squared[origin + x] * (echoes[time * width + x] - echoes[(time + 2) * width + x]);
}

extern "C" __global__ void snapshot(float *snapshots, int number, const float *p,
                                    int origin, int stride, int width, int depth) {
    int x = across(), z = down();
    if (x < width && z < depth) snapshots[(number * depth + z) * width + x] = p[origin + z * stride + x];
}

extern "C" __global__ void correlate(float *image, const float *snapshots, int number, const float *p,
                                     int origin, int stride, int width, int depth) {
    int x = across(), z = down();
    if (x >= width || z >= depth) return;
    image[z * width + x] += snapshots[(number * depth + z) * width + x] * p[origin + z * stride + x];
}
