package rpc

import "testing"

func TestImagesAsClientsEncodeThem(t *testing.T) {
	for _, data := range []string{"aGk=", "aGk", "aG\r\nk=\r\n", "data:image/png;base64,aGk="} {
		if got, err := decodeImage(data); err != nil || string(got) != "hi" {
			t.Errorf("%q: got %q, %v", data, got, err)
		}
	}
}
