package protocol

import (
	"bufio"
	"bytes"
	"fmt"
	"strconv"
)

type kind byte

const (
	kindCall   kind = 'c'
	kindAsk    kind = 'a'
	kindNote   kind = 'n'
	kindResult kind = 'r'
	kindError  kind = 'e'
	kindCancel kind = 'x'
)

// A frame is the line "KIND ID METHOD JSON". With the header outside the JSON,
// each side parses a payload once, and straight into its final type.
type frame struct {
	kind    kind
	id      uint64
	method  string
	payload []byte
}

func (f frame) encode() []byte {
	line := make([]byte, 0, len(f.method)+len(f.payload)+24)
	line = append(line, byte(f.kind), ' ')
	line = append(strconv.AppendUint(line, f.id, 10), ' ')
	line = append(append(line, f.method...), ' ')
	return append(append(line, f.payload...), '\n')
}

func readFrame(r *bufio.Reader) (frame, error) {
	line, err := r.ReadBytes('\n')
	if err != nil {
		return frame{}, err
	}
	fields := bytes.SplitN(line[:len(line)-1], []byte(" "), 4)
	if len(fields) == 4 && len(fields[0]) == 1 {
		if id, err := strconv.ParseUint(string(fields[1]), 10, 64); err == nil {
			return frame{kind(fields[0][0]), id, string(fields[2]), fields[3]}, nil
		}
	}
	return frame{}, fmt.Errorf("malformed frame %.40q", line)
}
