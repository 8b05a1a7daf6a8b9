"""TFLite Metadata: a flatbuffer that describes the first graph, and the files that it names.

Google's writers pin an older `flatbuffers`, so the few tables that are needed are packed here.
The field numbers are those of `metadata_schema.fbs`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from io import BytesIO
from zipfile import ZipFile, ZipInfo

import flatbuffers

from tfsent.graph.packing import vector_of_tables
from tfsent.runtime.checksum import sealed

_FEATURES, _BERT_TOKENIZER = 1, 4
_UNIX = 3


class FileKind(IntEnum):
    DESCRIPTIONS, LABELS, VOCABULARY = 1, 2, 5


@dataclass(frozen=True)
class Attachment:
    name: str
    description: str
    kind: FileKind
    content: bytes


@dataclass(frozen=True)
class Port:
    """An input or an output."""

    name: str
    description: str
    labels: Attachment | None = None


@dataclass(frozen=True)
class Metadata:
    name: str
    description: str
    inputs: Sequence[Port]
    outputs: Sequence[Port]
    notes: Attachment | None = None
    vocabulary: Attachment | None = None
    """Of the BERT tokenizer that fills the inputs."""

    def pack(self) -> bytes:
        return _Packer().model(self)

    def attach_to(self, flatbuffer: bytes) -> bytes:
        """The whole file. The checksum is the archive's comment, so that both can end it."""
        content, trailer = BytesIO(flatbuffer), len(sealed(b""))
        content.seek(len(flatbuffer))
        labels = [port.labels for port in self.outputs]
        with ZipFile(content, "w") as archive:  # MediaPipe takes no compressed file.
            for file in filter(None, [self.notes, self.vocabulary, *labels]):
                entry = ZipInfo(file.name)  # No date, and the same bytes on Windows.
                entry.create_system = _UNIX
                archive.writestr(entry, file.content)
            archive.comment = bytes(trailer)
        return sealed(content.getvalue()[:-trailer])


class _Packer:
    def __init__(self) -> None:
        self._builder = flatbuffers.Builder()

    def model(self, metadata: Metadata) -> bytes:
        graph = {
            2: [self._port(port) for port in metadata.inputs],
            3: [self._port(port) for port in metadata.outputs],
        }
        if metadata.vocabulary:
            options = self._table({0: self._files(metadata.vocabulary)})
            graph[5] = [self._union(_BERT_TOKENIZER, options)]
        root = {
            0: metadata.name,
            1: metadata.description,
            3: [self._table(graph)],
            6: self._files(metadata.notes),
            7: "1.1.0" if metadata.vocabulary else "1.0.0",  # The oldest parser that reads it.
        }
        self._builder.Finish(self._table(root), file_identifier=b"M001")
        return bytes(self._builder.Output())

    def _port(self, port: Port) -> int:
        content = self._union(_FEATURES, self._table({}))
        return self._table(
            {0: port.name, 1: port.description, 3: content, 6: self._files(port.labels)}
        )

    def _files(self, file: Attachment | None) -> list[int]:
        return [self._table({0: file.name, 1: file.description}, {2: file.kind})] if file else []

    def _union(self, kind: int, value: int) -> int:
        return self._table({1: value}, {0: kind})

    def _table(self, fields: Mapping[int, object], enums: Mapping[int, int] | None = None) -> int:
        """By field number: a string, a table's offset, or a list of such offsets."""
        offsets = {number: self._offset(value) for number, value in fields.items() if value}
        self._builder.StartObject(max([*offsets, *(enums or ())], default=-1) + 1)
        for number, offset in offsets.items():
            self._builder.PrependUOffsetTRelativeSlot(number, offset, 0)
        for number, value in (enums or {}).items():
            self._builder.PrependInt8Slot(number, int(value), 0)
        return self._builder.EndObject()

    def _offset(self, value: object) -> object:
        if isinstance(value, str):
            return self._builder.CreateString(value)
        return vector_of_tables(self._builder, value) if isinstance(value, list) else value
