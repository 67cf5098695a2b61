package dev.offload.benchmarks.peers;

import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.IdentifiedDataSerializable;
import java.io.IOException;
import java.util.concurrent.Callable;

/** A job in Hazelcast's format that needs no reflection. */
final class HazelcastJob implements Callable<Long>, IdentifiedDataSerializable {
    static final int FACTORY = 1;

    private Job job;

    HazelcastJob(Job job) {
        this.job = job;
    }

    @Override
    public Long call() throws IOException, InterruptedException {
        return job.run();
    }

    @Override
    public int getFactoryId() {
        return FACTORY;
    }

    @Override
    public int getClassId() {
        return 1;
    }

    @Override
    public void writeData(ObjectDataOutput out) throws IOException {
        out.writeByte(job.kind().code());
        out.writeLong(job.iterations());
        out.writeLong(job.left());
        out.writeLong(job.right());
        out.writeString(job.pidFile());
        // Last, because a buffer that has grown to fit it would double for one more byte.
        out.writeDoubleArray(job.values());
    }

    @Override
    public void readData(ObjectDataInput in) throws IOException {
        job = new Job(
                Job.Kind.of(in.readByte()),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readString(),
                in.readDoubleArray());
    }
}
