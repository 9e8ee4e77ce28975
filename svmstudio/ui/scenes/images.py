"""Reads a picture for a scene, and decodes the one that a scene holds."""

from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QBuffer, QByteArray, QSize, Qt
from PySide6.QtGui import QImage, QImageReader, QImageWriter

from svmstudio.core.errors import DataError
from svmstudio.project.scenes import IMAGE_SIGNATURES, MOST_IMAGE_BYTES, SceneImage

IMAGE_FILTER = "Images (*.png *.jpg *.jpeg *.gif *.bmp)"
# SVG is not among them, since it can refer to other files.
READ_FORMATS = (b"png", b"jpeg", b"gif", b"bmp")
LARGEST_KEPT = QSize(1920, 1440)
MOST_PIXELS = 50_000_000
JPEG_QUALITY = 90


def read_image(path: Path) -> SceneImage:
    """Return a file's picture, upright and no larger than a display needs."""
    reader = QImageReader(str(path))
    reader.setDecideFormatFromContent(True)
    reader.setAutoTransform(True)
    kind = bytes(reader.format().data())
    if kind not in READ_FORMATS:
        raise DataError(f"“{path.name}” cannot be read as a PNG, JPEG, GIF or BMP image.")
    if _is_huge(reader):
        raise DataError(f"“{path.name}” has over {MOST_PIXELS // 10**6} million pixels. Make it smaller first.")
    image = reader.read()
    if image.isNull():
        raise DataError(f"“{path.name}” is damaged.")
    if image.size().boundedTo(LARGEST_KEPT) != image.size():
        image = image.scaled(
            LARGEST_KEPT, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
    content = _encoded(image, b"jpeg" if kind == b"jpeg" else b"png")
    return SceneImage(content if len(content) <= MOST_IMAGE_BYTES else _encoded(image, b"jpeg"))


@lru_cache(maxsize=4)
def decoded(content: bytes) -> QImage:
    """Return a scene's image, or a null one if it is damaged or huge."""
    buffer = QBuffer()
    buffer.setData(QByteArray(content))
    kind = next(kind for kind, signature in IMAGE_SIGNATURES.items() if content.startswith(signature))
    reader = QImageReader(buffer, kind.encode())
    reader.setAutoDetectImageFormat(False)
    return QImage() if _is_huge(reader) else reader.read()


def _is_huge(reader: QImageReader) -> bool:
    return reader.size().width() * reader.size().height() > MOST_PIXELS


def _encoded(image: QImage, kind: bytes) -> bytes:
    buffer = QBuffer()
    writer = QImageWriter(buffer, kind)
    writer.setQuality(JPEG_QUALITY if kind == b"jpeg" else -1)
    writer.write(image)
    return bytes(buffer.data().data())
