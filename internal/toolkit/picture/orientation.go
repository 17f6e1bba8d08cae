package picture

import (
	"bytes"
	"encoding/binary"
	"image"
)

// A turn is the value of the Exif tag Orientation: how a camera's pixels must
// be mirrored and rotated for display. Encoding drops the tag, so it is applied first.
type turn uint16

const upright turn = 1

// orientation reads the tag from a file's Exif block, which is a TIFF header
// and a directory of 12-byte entries.
func orientation(file []byte) turn {
	const tagOrientation, entrySize, maxSegment = 0x0112, 12, 1 << 16
	_, tiff, _ := bytes.Cut(file[:min(len(file), maxSegment)], []byte("Exif\x00\x00"))
	if len(tiff) < 8 {
		return upright
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	offset := uint64(order.Uint32(tiff[4:]))
	if offset+2 > uint64(len(tiff)) {
		return upright
	}
	entries := tiff[offset+2:]
	for count := order.Uint16(tiff[offset:]); count > 0 && len(entries) >= entrySize; count-- {
		if value := order.Uint16(entries[8:]); order.Uint16(entries) == tagOrientation && value >= 1 && value <= 8 {
			return turn(value)
		}
		entries = entries[entrySize:]
	}
	return upright
}

func (t turn) transposes() bool { return t >= 5 }

// size converts between the stored and the displayed size.
func (t turn) size(size image.Point) image.Point {
	if t.transposes() {
		return image.Pt(size.Y, size.X)
	}
	return size
}

func (t turn) apply(stored image.Image) image.Image {
	if t == upright {
		return stored
	}
	from := stored.Bounds()
	shown := image.NewRGBA(image.Rectangle{Max: t.size(from.Size())})
	mirrorX, mirrorY := t == 2 || t == 3 || t == 7 || t == 8, t == 3 || t == 4 || t == 6 || t == 7
	for y := range from.Dy() {
		for x := range from.Dx() {
			to := image.Pt(x, y)
			if mirrorX {
				to.X = from.Dx() - 1 - x
			}
			if mirrorY {
				to.Y = from.Dy() - 1 - y
			}
			to = t.size(to)
			shown.Set(to.X, to.Y, stored.At(from.Min.X+x, from.Min.Y+y))
		}
	}
	return shown
}
