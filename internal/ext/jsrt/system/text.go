package system

import (
	"encoding/base64"
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func textFuncs() map[string]any {
	return map[string]any{"text.encode": encodeText, "text.decode": decodeText, "text.isUtf8": utf8.Valid}
}

// encodeText returns the bytes that text stands for in one of Buffer's encodings.
// Like Node, it takes what it can from hex and base64.
func encodeText(text, encoding string) []byte {
	switch encoding {
	case "hex":
		data, _ := hex.AppendDecode([]byte{}, []byte(text))
		return data
	case "base64", "base64url":
		text, _, _ = strings.Cut(text, "=")
		data, _ := base64.RawStdEncoding.AppendDecode([]byte{}, []byte(strings.Map(base64Digit, text)))
		return data
	}
	return append([]byte{}, text...)
}

func base64Digit(r rune) rune {
	switch {
	case r == '-':
		return '+'
	case r == '_':
		return '/'
	case r == '+', r == '/', '0' <= r && r <= '9', 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z':
		return r
	}
	return -1
}

func decodeText(data []byte, encoding string) (string, error) {
	decoder := unicode.UTF8.NewDecoder()
	switch encoding {
	case "hex":
		return hex.EncodeToString(data), nil
	case "base64":
		return base64.StdEncoding.EncodeToString(data), nil
	case "base64url":
		return base64.RawURLEncoding.EncodeToString(data), nil
	case "latin1":
		decoder = charmap.ISO8859_1.NewDecoder()
	case "windows-1252":
		decoder = charmap.Windows1252.NewDecoder()
	case "utf16le":
		decoder = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	text, err := decoder.Bytes(data)
	return string(text), err
}
