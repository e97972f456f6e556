from types import SimpleNamespace

from fuseflow.runtime.cluster.streams import TURN_BYTES, Traffic


def test_a_stream_that_never_blocks_still_takes_turns():
    stream, data = SimpleNamespace(socket=None, read_from_fd=len, write_to_fd=len), bytearray(3 * TURN_BYTES)
    traffic = Traffic(stream)
    assert [stream.read_from_fd(data) for _ in range(4)] == [TURN_BYTES, None] * 2
    assert [stream.write_to_fd(memoryview(data)) for _ in range(4)] == [TURN_BYTES, 0] * 2
    assert traffic.received == 2 * TURN_BYTES
