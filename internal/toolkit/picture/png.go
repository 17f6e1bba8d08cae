package picture

import "encoding/binary"

const pngSignature = "\x89PNG\r\n\x1a\n"

// withoutMetadata returns a PNG file with only the chunks that its pixels
// depend on. Viewers overlook damage in the others, so such files are in use.
func withoutMetadata(file []byte) []byte {
	const overhead = 12 // a chunk's length, name and checksum
	kept, rest := []byte(pngSignature), file[len(pngSignature):]
	for len(rest) >= overhead {
		size := min(uint64(binary.BigEndian.Uint32(rest))+overhead, uint64(len(rest)))
		// A capital marks a chunk as critical.
		if name := string(rest[4:8]); name[0] <= 'Z' || name == "tRNS" {
			kept = append(kept, rest[:size]...)
		}
		rest = rest[size:]
	}
	return kept
}
