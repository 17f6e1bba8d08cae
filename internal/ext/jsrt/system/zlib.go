package system

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"hash/crc32"
	"io"
)

// maxInflated keeps a small archive from filling the memory outside the engine's own limit.
const maxInflated = 1 << 30

func zlibFuncs() map[string]any {
	return map[string]any{
		"zlib.compress":   compress,
		"zlib.decompress": decompress,
		"zlib.crc32":      func(data []byte, sum uint32) uint32 { return crc32.Update(sum, crc32.IEEETable, data) },
	}
}

// compress takes one of the formats "gzip", "zlib" and "raw".
func compress(format string, data []byte, level int) ([]byte, error) {
	var out bytes.Buffer
	var w io.WriteCloser
	var err error
	switch format {
	case "gzip":
		w, err = gzip.NewWriterLevel(&out, level)
	case "zlib":
		w, err = zlib.NewWriterLevel(&out, level)
	default:
		w, err = flate.NewWriter(&out, level)
	}
	if err != nil {
		return nil, err
	}
	_, err = w.Write(data)
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}

func decompress(format string, data []byte) ([]byte, error) {
	var r io.Reader
	var err error
	switch in := bytes.NewReader(data); format {
	case "gzip":
		r, err = gzip.NewReader(in)
	case "zlib":
		r, err = zlib.NewReader(in)
	default:
		r = flate.NewReader(in)
	}
	if err != nil {
		return nil, err
	}
	out, err := io.ReadAll(io.LimitReader(r, maxInflated+1))
	if len(out) > maxInflated {
		return nil, errors.New("the data unpacks to more than 1 GiB")
	}
	return out, err
}
