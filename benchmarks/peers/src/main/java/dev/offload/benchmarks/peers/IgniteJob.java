package dev.offload.benchmarks.peers;

import java.io.IOException;
import org.apache.ignite.binary.BinaryRawReader;
import org.apache.ignite.binary.BinaryRawWriter;
import org.apache.ignite.binary.BinaryReader;
import org.apache.ignite.binary.BinaryWriter;
import org.apache.ignite.binary.Binarylizable;
import org.apache.ignite.lang.IgniteCallable;

/** A job in Ignite's raw binary format, which has no field names. */
final class IgniteJob implements IgniteCallable<Long>, Binarylizable {
    private Job job;

    IgniteJob(Job job) {
        this.job = job;
    }

    @Override
    public Long call() throws IOException, InterruptedException {
        return job.run();
    }

    @Override
    public void writeBinary(BinaryWriter writer) {
        BinaryRawWriter out = writer.rawWriter();
        out.writeByte(job.kind().code());
        out.writeLong(job.iterations());
        out.writeLong(job.left());
        out.writeLong(job.right());
        out.writeString(job.pidFile());
        out.writeDoubleArray(job.values());
    }

    @Override
    public void readBinary(BinaryReader reader) {
        BinaryRawReader in = reader.rawReader();
        job = new Job(
                Job.Kind.of(in.readByte()),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readString(),
                in.readDoubleArray());
    }
}
