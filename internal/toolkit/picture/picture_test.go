package picture

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
)

func file(t *testing.T, encode func(io.Writer, image.Image) error, picture image.Image) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := encode(&out, picture); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func noise(width, height int) image.Image {
	picture := image.NewGray(image.Rect(0, 0, width, height))
	_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix)
	return picture
}

func prepared(t *testing.T, data []byte, limits Limits) (picture image.Image, encoded []byte, note string) {
	t.Helper()
	block, note, err := Prepare(data, limits)
	if err != nil {
		t.Fatal(err)
	}
	encoded, _ = base64.StdEncoding.DecodeString(block.Data)
	picture, _, err = image.Decode(bytes.NewReader(encoded))
	if err != nil || Sniff(encoded) != block.MimeType {
		t.Fatalf("%v; sniffed %s, declared %s", err, Sniff(encoded), block.MimeType)
	}
	return picture, encoded, note
}

func TestAnImageWithinLimitsKeepsItsBytes(t *testing.T) {
	data := file(t, png.Encode, noise(40, 20))
	for _, limits := range []Limits{{}, {KeepSize: true, MaxWidth: 10, MaxBytes: 10}} {
		if _, got, note := prepared(t, data, limits); !bytes.Equal(got, data) || note != "" {
			t.Errorf("%+v: changed, with note %q", limits, note)
		}
	}
}

func TestLimitsAndFormats(t *testing.T) {
	picture, _, note := prepared(t, file(t, png.Encode, noise(400, 200)), Limits{MaxWidth: 50})
	if size := picture.Bounds().Size(); size != image.Pt(50, 25) || !strings.Contains(note, "400x200") || !strings.Contains(note, "8.00") {
		t.Errorf("size %v, note %q", size, note)
	}
	if _, got, _ := prepared(t, file(t, png.Encode, noise(400, 200)), Limits{MaxBytes: 4000}); len(got) > 3000 {
		t.Errorf("%d bytes", len(got))
	}
	if _, got, _ := prepared(t, file(t, bmp.Encode, noise(8, 8)), Limits{}); Sniff(got) != "image/png" {
		t.Errorf("a BMP became %s", Sniff(got))
	}
}

func TestAScaledPhotoStaysUpright(t *testing.T) {
	stored := image.NewGray(image.Rect(0, 0, 80, 40))
	for i := range 20 * 20 {
		stored.SetGray(i%20, i/20, color.Gray{Y: 255}) // the top left corner
	}
	plain := file(t, func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) }, stored)
	for tag, corner := range map[byte]image.Point{1: {2, 2}, 2: {37, 2}, 3: {37, 17}, 4: {2, 17}, 5: {2, 2}, 6: {17, 2}, 7: {17, 37}, 8: {2, 37}} {
		exif := []byte("\xff\xe1\x00\x1eExif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string(tag) + "\x00\x00")
		shown, _, _ := prepared(t, slices.Concat(plain[:2], exif, plain[2:]), Limits{MaxWidth: 40, MaxHeight: 40})
		if r, _, _, _ := shown.At(corner.X, corner.Y).RGBA(); r < 0xc000 {
			t.Errorf("orientation %d: the mark is not at %v in %v", tag, corner, shown.Bounds())
		}
	}
}

func TestBadImagesAreRefused(t *testing.T) {
	good := file(t, png.Encode, noise(40, 20))
	huge := slices.Clone(good)
	copy(huge[16:], "\x00\x01\x00\x00\x00\x01\x00\x00")
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	for want, data := range map[string][]byte{"damaged": good[:len(good)/2], "65536x65536": huge, "not a PNG": []byte("text")} {
		if _, _, err := Prepare(data, Limits{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
	if got := Sniff([]byte("BMW makes cars, among other things")); got != "" {
		t.Errorf("text sniffed as %s", got)
	}
}

func TestDamagedMetadataIsDropped(t *testing.T) {
	good := file(t, png.Encode, noise(8, 8))
	const afterHeader = 33
	damaged := slices.Concat(good[:afterHeader], []byte("\x00\x00\x00\x01iCCPxBAD!"), good[afterHeader:])
	if _, got, _ := prepared(t, damaged, Limits{}); !bytes.Equal(got, good) {
		t.Errorf("got %q", got)
	}
}
