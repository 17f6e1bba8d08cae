// Package picture prepares images for a model: whole, in a format that every
// provider accepts, and within a size.
package picture

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // registers a decoder
	"image/jpeg"
	"image/png"

	_ "golang.org/x/image/bmp" // registers a decoder
	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // registers a decoder

	"github.com/tau/tau/ai"
)

const (
	// MaxFileSize is the largest image file that is read.
	MaxFileSize = 64 << 20
	// maxPixels bounds the memory for decoding, which a small file can blow up.
	maxPixels = 128_000_000
)

// Limits bound a prepared image. A zero field has Pi's default.
type Limits struct {
	// KeepSize turns resizing off.
	KeepSize bool
	// MaxWidth and MaxHeight are in pixels.
	MaxWidth, MaxHeight int
	// MaxBytes bounds the length in base64.
	MaxBytes    int
	JPEGQuality int
}

func (l Limits) withDefaults() Limits {
	l.MaxWidth, l.MaxHeight = cmp.Or(l.MaxWidth, 2000), cmp.Or(l.MaxHeight, 2000)
	l.MaxBytes, l.JPEGQuality = cmp.Or(l.MaxBytes, 4608<<10), cmp.Or(l.JPEGQuality, 80)
	return l
}

func (l Limits) holds(data []byte) bool {
	return l.KeepSize || base64.StdEncoding.EncodedLen(len(data)) <= l.MaxBytes
}

// fit returns the largest size with the same proportions that is within the limits.
func (l Limits) fit(size image.Point) image.Point {
	if l.KeepSize {
		return size
	}
	return scaled(size, min(1, float64(l.MaxWidth)/float64(size.X), float64(l.MaxHeight)/float64(size.Y)))
}

func scaled(size image.Point, factor float64) image.Point {
	return image.Pt(max(1, int(float64(size.X)*factor+0.5)), max(1, int(float64(size.Y)*factor+0.5)))
}

// Sniff returns the MIME type of the image that starts with head, or "" if it is
// none that [Prepare] reads. It looks at 16 bytes at most.
func Sniff(head []byte) string {
	at := func(offset int, magic string) bool {
		return len(head) >= offset && bytes.HasPrefix(head[offset:], []byte(magic))
	}
	switch {
	case at(0, pngSignature):
		return "image/png"
	case at(0, "\xff\xd8\xff"):
		return "image/jpeg"
	case at(0, "GIF87a"), at(0, "GIF89a"):
		return "image/gif"
	case at(0, "RIFF") && at(8, "WEBP"):
		return "image/webp"
	case at(0, "BM") && at(6, "\x00\x00\x00\x00"):
		return "image/bmp"
	}
	return ""
}

// Prepare returns an image file as a block for a message. The file's own bytes
// are used if they can be. If it had to be scaled, note tells the model how.
func Prepare(data []byte, limits Limits) (block ai.Image, note string, err error) {
	// Even an image that fits is decoded: providers refuse a damaged one, and with it every later request.
	picture, format, err := decode(data)
	if err != nil && Sniff(data) == "image/png" && len(data) <= MaxFileSize {
		data = withoutMetadata(data)
		picture, format, err = decode(data)
	}
	if err != nil {
		return ai.Image{}, "", err
	}
	limits = limits.withDefaults()
	if size := picture.Bounds().Size(); limits.fit(size) == size && limits.holds(data) && format != "bmp" {
		return newBlock(data, format), "", nil
	}
	turn := orientation(data)
	original := turn.size(picture.Bounds().Size())
	for size := limits.fit(original); ; size = scaled(size, 0.7) {
		if block, ok := encode(turn.apply(shrink(picture, turn.size(size))), format == "jpeg", limits); ok {
			return block, ScaleNote(original, size), nil
		}
		if size == image.Pt(1, 1) {
			return ai.Image{}, "", fmt.Errorf("the image cannot be made to fit in %d bytes", limits.MaxBytes)
		}
	}
}

func decode(data []byte) (picture image.Image, format string, err error) {
	if len(data) > MaxFileSize {
		return nil, "", fmt.Errorf("the image is over the limit of %d MB", MaxFileSize>>20)
	}
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	if errors.Is(err, image.ErrFormat) {
		return nil, "", errors.New("not a PNG, JPEG, GIF, WebP or BMP image")
	}
	if err == nil {
		if pixels := int64(config.Width) * int64(config.Height); pixels == 0 || pixels > maxPixels {
			return nil, "", fmt.Errorf("the image has %dx%d pixels; it must have between 1 and %d million", config.Width, config.Height, maxPixels/1_000_000)
		}
		picture, format, err = image.Decode(bytes.NewReader(data))
	}
	if err != nil {
		return nil, "", fmt.Errorf("the image is damaged or of an unsupported kind: %w", err)
	}
	return picture, format, nil
}

// shrink scales in steps of at most a half. The cheap filter then skips no
// pixel, so thin lines and small text survive.
func shrink(picture image.Image, size image.Point) image.Image {
	for from := picture.Bounds(); from.Size() != size; from = picture.Bounds() {
		step := image.NewRGBA(image.Rect(0, 0, max(size.X, from.Dx()/2), max(size.Y, from.Dy()/2)))
		draw.ApproxBiLinear.Scale(step, step.Rect, picture, from, draw.Src, nil)
		picture = step
	}
	return picture
}

// encode prefers PNG, which keeps text sharp, unless the picture was a photo or is too large that way.
func encode(picture image.Image, photo bool, limits Limits) (block ai.Image, fits bool) {
	var out bytes.Buffer
	if !photo && png.Encode(&out, picture) == nil && limits.holds(out.Bytes()) {
		return newBlock(out.Bytes(), "png"), true
	}
	// JPEG would turn what is transparent black.
	opaque := image.NewRGBA(picture.Bounds())
	draw.Draw(opaque, opaque.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(opaque, opaque.Rect, picture, opaque.Rect.Min, draw.Over)
	out.Reset()
	if jpeg.Encode(&out, opaque, &jpeg.Options{Quality: limits.JPEGQuality}) == nil && limits.holds(out.Bytes()) {
		return newBlock(out.Bytes(), "jpeg"), true
	}
	return ai.Image{}, false
}

func newBlock(data []byte, format string) ai.Image {
	return ai.Image{Data: base64.StdEncoding.EncodeToString(data), MimeType: "image/" + format}
}

// ScaleNote tells a model how an image was scaled. It is empty if the size is the same.
func ScaleNote(original, shown image.Point) string {
	if original == shown {
		return ""
	}
	return fmt.Sprintf("[Scaled from %dx%d to %dx%d. A position in the original is %.2f times the one here.]",
		original.X, original.Y, shown.X, shown.Y, float64(original.X)/float64(shown.X))
}
