package clipboard

import (
	"encoding/base64"
	"encoding/hex"
	"strings"
)

func macOS() tool {
	return tool{
		write:   []string{"env", "LC_CTYPE=UTF-8", "pbcopy"},
		read:    []string{"env", "LC_CTYPE=UTF-8", "pbpaste"},
		readPNG: []string{"osascript", "-e", "the clipboard as «class PNGf»"},
		decodePNG: func(output []byte) []byte {
			data, _ := hex.DecodeString(strings.TrimSuffix(strings.TrimPrefix(string(output), "«data PNGf"), "»\n"))
			return data
		},
	}
}

func windows() tool {
	powershell := func(script string) []string {
		return []string{"powershell.exe", "-NoProfile", "-NonInteractive", "-Command", script}
	}
	return tool{
		write: powershell("[Console]::InputEncoding = [Text.Encoding]::UTF8; Set-Clipboard -Value ([Console]::In.ReadToEnd())"),
		read:  powershell("[Console]::OutputEncoding = [Text.Encoding]::UTF8; [Console]::Out.Write((Get-Clipboard -Raw))"),
		readPNG: powershell("$stream = New-Object IO.MemoryStream; (Get-Clipboard -Format Image).Save($stream, [Drawing.Imaging.ImageFormat]::Png); " +
			"[Convert]::ToBase64String($stream.ToArray())"),
		decodePNG: func(output []byte) []byte {
			data, _ := base64.StdEncoding.DecodeString(string(output))
			return data
		},
	}
}
