"""Reads a picture for a scene, and decodes the one that a scene holds."""

from functools import lru_cache
from io import BytesIO
from pathlib import Path

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QImage, QImageReader, QImageWriter, QPainter

from svmstudio.core.errors import DataError
from svmstudio.project.scenes import MOST_IMAGE_BYTES, SceneImage

IMAGE_FILTER = "Images (*.png *.jpg *.jpeg *.gif *.bmp)"
# SVG is not among them, since it can refer to other files.
READ_FORMATS = (b"png", b"jpeg", b"gif", b"bmp")
LARGEST_KEPT = QSize(1920, 1440)
MOST_PIXELS = 50_000_000
JPEG_QUALITY = 90
# Each scan of a progressive JPEG is a pass over all its pixels. Cameras and editors write about ten.
MOST_JPEG_SCANS = 30
JPEG_SCAN = b"\xff\xda"


def read_image(path: Path) -> SceneImage:
    """Return a file's picture, upright and no larger than a display needs."""
    reader = QImageReader(str(path))
    reader.setDecideFormatFromContent(True)
    reader.setAutoTransform(True)
    kind = bytes(reader.format().data())
    if kind not in READ_FORMATS:
        raise DataError(f"“{path.name}” cannot be read as a PNG, JPEG, GIF or BMP image.")
    if reader.size().width() * reader.size().height() > MOST_PIXELS:
        raise DataError(f"“{path.name}” has over {MOST_PIXELS // 10**6} million pixels. Make it smaller first.")
    image = reader.read()
    if image.isNull():
        raise DataError(f"“{path.name}” is damaged.")
    if image.size().boundedTo(LARGEST_KEPT) != image.size():
        image = image.scaled(
            LARGEST_KEPT, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
    image = _on_white(image)
    content = _encoded(image, b"jpeg" if kind == b"jpeg" else b"png")
    return SceneImage(content if len(content) <= MOST_IMAGE_BYTES else _encoded(image, b"jpeg"))


@lru_cache(maxsize=4)
def decoded(content: bytes) -> QImage:
    """Return a scene's image, or a null one if it is damaged, or slower to decode than any that `read_image` keeps."""
    # Pillow limits the compressed text in a PNG, all of which Qt would unpack.
    from PIL import Image

    try:
        with Image.open(BytesIO(content), formats=("PNG", "JPEG")) as image:
            is_large = image.width > LARGEST_KEPT.width() or image.height > LARGEST_KEPT.height()
            if is_large or (image.format != "PNG" and content.count(JPEG_SCAN) > MOST_JPEG_SCANS):
                return QImage()
            pixels = image.convert("RGBA").tobytes()
            return QImage(pixels, image.width, image.height, QImage.Format.Format_RGBA8888).copy()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return QImage()


def _on_white(image: QImage) -> QImage:
    """Return the pixels alone, at 8 bits a colour. A diagram with a clear background would vanish in the dark theme."""
    opaque = QImage(image.size(), QImage.Format.Format_RGB32)
    opaque.fill(Qt.GlobalColor.white)
    with QPainter(opaque) as painter:
        painter.drawImage(opaque.rect(), image)
    return opaque


def _encoded(image: QImage, kind: bytes) -> bytes:
    buffer = QBuffer()
    writer = QImageWriter(buffer, kind)
    writer.setQuality(JPEG_QUALITY if kind == b"jpeg" else -1)
    writer.write(image)
    return bytes(buffer.data().data())
