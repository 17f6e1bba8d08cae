package image

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"strings"
)

// The kitty protocol shows a picture wherever its placeholder character stands:
// the colour names the picture, and two combining marks the row and column. So
// pictures scroll, get cut and lie under overlays as text does.
const (
	placeholder = "\U0010EEEE"
	rowMarks    = "\u0305\u030D\u030E\u0310\u0312\u033D\u033E\u033F\u0346\u034A\u034B\u034C\u0350\u0351\u0352\u0357\u035B" +
		"\u0363\u0364\u0365\u0366\u0367\u0368\u0369\u036A\u036B\u036C\u036D\u036E\u036F\u0483\u0484\u0485\u0486\u0487" +
		"\u0592\u0593\u0594\u0595\u0597\u0598\u0599\u059C\u059D\u059E\u059F\u05A0\u05A1"

	chunkLen = 4096
)

// upload sends the picture, as PNG, once.
func (m *Image) upload() error {
	if m.kittyID != 0 {
		return nil
	}
	data, err := asPNG(m.data)
	if err != nil {
		return err
	}
	// Random, because other programs in this terminal have pictures too.
	m.kittyID = 1 + rand.Uint32N(1<<24-1)
	var out strings.Builder
	keys := fmt.Sprintf("a=t,f=100,q=2,i=%d", m.kittyID)
	for rest := base64.StdEncoding.EncodeToString(data); rest != ""; keys = "q=2" {
		chunk := rest[:min(len(rest), chunkLen)]
		rest = rest[len(chunk):]
		fmt.Fprintf(&out, "\x1b_G%s,m=%d;%s\x1b\\", keys, min(len(rest), 1), chunk)
	}
	m.options.Write(out.String())
	return nil
}

func asPNG(data []byte) ([]byte, error) {
	if bytes.HasPrefix(data, []byte("\x89PNG")) {
		return data, nil
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, picture)
	return out.Bytes(), err
}

// Invalidate implements tui.Component. The picture is sent again too: a
// terminal forgets it when it leaves the alternate screen.
func (m *Image) Invalidate() {
	m.Cache.Invalidate()
	m.kittyID = 0
}

func (m *Image) placeholders(columns, rows int) []string {
	id, marks := m.kittyID, []rune(rowMarks)
	m.options.Write(fmt.Sprintf("\x1b_Ga=p,U=1,q=2,i=%d,p=1,c=%d,r=%d\x1b\\", id, columns, rows))
	lines := make([]string, rows)
	for row := range lines {
		// A cell without marks continues from the one on its left.
		lines[row] = fmt.Sprintf("\x1b[38;2;%d;%d;%dm%s%c%c%s\x1b[39m", id>>16, id>>8&0xff, id&0xff,
			placeholder, marks[row], marks[0], strings.Repeat(placeholder, columns-1))
	}
	return lines
}
