"""rosbag2's sqlite3 files. Two tables hold all that is needed, and have not changed since its first version."""

import sqlite3
from collections.abc import Collection, Iterator
from pathlib import Path

from depth_people.reading.limits import MAX_MESSAGE_BYTES, OVERSIZED_MESSAGE
from depth_people.reading.storage import Recorded, Stream


class SqliteStorage:
    is_cut_short = False

    def __init__(self, path: Path) -> None:
        # After a crash the last messages are in a log beside the file, which an immutable database would ignore.
        mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
        self._database = sqlite3.connect(f"{path.absolute().as_uri()}?{mode}", uri=True, check_same_thread=False)
        try:
            counts = dict(self._database.execute("SELECT topic_id, count(*) FROM messages GROUP BY topic_id"))
            topics = self._database.execute("SELECT id, name, type, serialization_format FROM topics").fetchall()
        except BaseException:
            self.close()
            raise
        self._streams = {
            number: Stream(topic, kind, encoding, counts.get(number, 0)) for number, topic, kind, encoding in topics
        }
        self.streams = list(self._streams.values())

    def messages(self, streams: Collection[Stream]) -> Iterator[Recorded]:
        numbers = [number for number, stream in self._streams.items() if stream in streams]
        rows = self._database.execute(
            "SELECT timestamp, topic_id, CASE WHEN length(data) <= ? THEN data END FROM messages "
            f"WHERE topic_id IN ({', '.join('?' * len(numbers))}) ORDER BY timestamp",
            [MAX_MESSAGE_BYTES, *numbers],
        )
        for time_ns, number, data in rows:
            yield Recorded(time_ns, self._streams[number], data or b"", fault=OVERSIZED_MESSAGE if data is None else "")

    def close(self) -> None:
        self._database.close()
