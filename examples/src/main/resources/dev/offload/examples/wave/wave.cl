// wave.cu has the same kernels, and Wavefield.java and Shot.java the same arithmetic.
// A field is the model with a border around it: its rows are `stride` long, and the model's first cell is at `origin`.

float damping_at(int position, int size, int border, float outermost) {
    float into_border = max(0, max(-position, position - (size - 1))) / (float) border;
    return 1 - outermost * into_border * into_border;
}

kernel void prepare(global float *courant_squared, global float *damping, global const float *velocity,
                    int width, int depth, int border, float seconds_per_metre, float outermost) {
    int column = get_global_id(0), row = get_global_id(1), stride = width + 2 * border;
    if (column >= stride || row >= depth + 2 * border) return;
    int x = column - border, z = row - border;
    float courant = velocity[clamp(z, 0, depth - 1) * width + clamp(x, 0, width - 1)] * seconds_per_metre;
    courant_squared[row * stride + column] = courant * courant;
    damping[row * stride + column] = damping_at(x, width, border, outermost) * damping_at(z, depth, border, outermost);
}

// Overwrites the past with the future.
kernel void advance(global float *past, global const float *p, global const float *courant_squared,
                    global const float *damping, int stride, int rows, float noise_floor) {
    int column = get_global_id(0), row = get_global_id(1), i = row * stride + column;
    if (column < 2 || column >= stride - 2 || row < 2 || row >= rows - 2) return;
    float close = (p[i - 1] + p[i + 1]) + (p[i - stride] + p[i + stride]);
    float distant = (p[i - 2] + p[i + 2]) + (p[i - 2 * stride] + p[i + 2 * stride]);
    float laplacian = 4.0f / 3 * close - 1.0f / 12 * distant - 5 * p[i];
    float future = damping[i] * (2 * p[i] - damping[i] * past[i] + courant_squared[i] * laplacian);
    past[i] = (future + noise_floor) - noise_floor;
}

kernel void inject(global float *p, global const float *courant_squared, int cell, float strength) {
    if (get_global_id(0) == 0) p[cell] += courant_squared[cell] * strength;
}

kernel void record(global float *echoes, int time, global const float *gains, global const float *actual,
                   global const float *smooth, int origin, int width) {
    int x = get_global_id(0);
    if (x < width) echoes[time * width + x] = gains[x] * (actual[origin + x] - smooth[origin + x]);
}

kernel void play_back(global float *p, global const float *courant_squared, global const float *echoes, int time,
                      int origin, int width) {
    int x = get_global_id(0);
    if (x >= width) return;
    p[origin + x] += courant_squared[origin + x] * (echoes[time * width + x] - echoes[(time + 2) * width + x]);
}

kernel void snapshot(global float *snapshots, int number, global const float *p,
                     int origin, int stride, int width, int depth) {
    int x = get_global_id(0), z = get_global_id(1);
    if (x < width && z < depth) snapshots[(number * depth + z) * width + x] = p[origin + z * stride + x];
}

kernel void correlate(global float *image, global const float *snapshots, int number, global const float *p,
                      int origin, int stride, int width, int depth) {
    int x = get_global_id(0), z = get_global_id(1);
    if (x >= width || z >= depth) return;
    image[z * width + x] += snapshots[(number * depth + z) * width + x] * p[origin + z * stride + x];
}
