package piapi

import (
	"bytes"
	"context"
	"encoding/base64"
	"image"
	"strings"

	"github.com/tau/tau/internal/toolkit/picture"
)

type resizing struct {
	Data        []byte `json:"data"`
	MaxWidth    int    `json:"maxWidth"`
	MaxHeight   int    `json:"maxHeight"`
	MaxBytes    int    `json:"maxBytes"`
	JPEGQuality int    `json:"jpegQuality"`
}

type resized struct {
	Data           string `json:"data"`
	MimeType       string `json:"mimeType"`
	OriginalWidth  int    `json:"originalWidth"`
	OriginalHeight int    `json:"originalHeight"`
	Width          int    `json:"width"`
	Height         int    `json:"height"`
	WasResized     bool   `json:"wasResized"`
}

func resize(_ context.Context, r resizing) (resized, error) {
	block, note, err := picture.Prepare(r.Data, picture.Limits{MaxWidth: r.MaxWidth, MaxHeight: r.MaxHeight, MaxBytes: r.MaxBytes, JPEGQuality: r.JPEGQuality})
	if err != nil {
		return resized{}, err
	}
	before, _, err := image.DecodeConfig(bytes.NewReader(r.Data))
	if err != nil {
		return resized{}, err
	}
	after, _, err := image.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(block.Data)))
	if (before.Width > before.Height) != (after.Width > after.Height) && after.Width != after.Height {
		before.Width, before.Height = before.Height, before.Width // The camera's rotation has been applied.
	}
	return resized{block.Data, block.MimeType, before.Width, before.Height, after.Width, after.Height, note != ""}, err
}

func (r resized) note() string {
	return picture.ScaleNote(image.Pt(r.OriginalWidth, r.OriginalHeight), image.Pt(r.Width, r.Height))
}
