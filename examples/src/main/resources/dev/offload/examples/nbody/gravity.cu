// gravity.cl has the same kernels. A body is x, y, z and its mass; a velocity has an unused fourth number.

#define TILE 64

// Each block reads the bodies one tile at a time, into memory that its threads share.
extern "C" __global__ void kick(float4 *velocities, const float4 *bodies, int count, float softening_squared, float dt) {
    __shared__ float4 tile[TILE];
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x;
    float4 self = i < count ? bodies[i] : make_float4(0, 0, 0, 0);
    float3 pull = make_float3(0, 0, 0);
    for (int first = 0; first < count; first += TILE) {
        // Past the end, a body without mass fills the tile.
        tile[lane] = first + lane < count ? bodies[first + lane] : make_float4(0, 0, 0, 0);
        __syncthreads();
        for (int j = 0; j < TILE; j++) {
            float x = tile[j].x - self.x, y = tile[j].y - self.y, z = tile[j].z - self.z;
            float nearness = rsqrtf(x * x + y * y + z * z + softening_squared);
            float strength = tile[j].w * nearness * nearness * nearness;
            pull.x += strength * x, pull.y += strength * y, pull.z += strength * z;
        }
        __syncthreads();
    }
    if (i < count) velocities[i].x += dt * pull.x, velocities[i].y += dt * pull.y, velocities[i].z += dt * pull.z;
}

extern "C" __global__ void drift(float *bodies, const float *velocities, int count, float dt) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    for (int axis = 0; axis < 3; axis++) bodies[4 * i + axis] += dt * velocities[4 * i + axis];
}
