// gravity.cu has the same kernels. A body is x, y, z and its mass; a velocity has an unused fourth number.

#define TILE 64

// Each group reads the bodies one tile at a time, into memory that its items share.
kernel void kick(global float *velocities, global const float *bodies, int count, float softening_squared, float dt) {
    local float4 tile[TILE];
    int i = get_global_id(0), lane = get_local_id(0);
    float4 self = i < count ? vload4(i, bodies) : (float4) (0);
    float3 pull = 0;
    for (int first = 0; first < count; first += TILE) {
        // Past the end, a body without mass fills the tile.
        tile[lane] = first + lane < count ? vload4(first + lane, bodies) : (float4) (0);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < TILE; j++) {
            float3 towards = tile[j].xyz - self.xyz;
            float nearness = rsqrt(dot(towards, towards) + softening_squared);
            pull += tile[j].w * nearness * nearness * nearness * towards;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < count) vstore4(vload4(i, velocities) + (float4) (dt * pull, 0), i, velocities);
}

kernel void drift(global float *bodies, global const float *velocities, int count, float dt) {
    int i = get_global_id(0);
    if (i >= count) return;
    for (int axis = 0; axis < 3; axis++) bodies[4 * i + axis] += dt * velocities[4 * i + axis];
}
