package jsonfile_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/tau/tau/internal/base/jsonfile"
)

func TestSetListKeepsCommentsAndUnchangedElements(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f.json")
	before := "{\n  \"list\": [\n    \"a\", // about a\n    { \"b\": 1 },\n    // \"off\",\n    \"c\" // last\n  ]\n}\n"
	if err := os.WriteFile(path, []byte(before), 0o666); err != nil {
		t.Fatal(err)
	}
	err := jsonfile.Update(t.Context(), path, 0o666, func(doc *jsonfile.Doc) error {
		list, err := doc.List("list")
		if err != nil {
			return err
		}
		return doc.SetList("list", append(list[:2], json.RawMessage(`"d"`)))
	})
	got, _ := os.ReadFile(path)
	if want := "{\n  \"list\": [\n    \"a\", // about a\n    { \"b\": 1 },\n    \"d\"\n    // \"off\", // last\n  ]\n}\n"; err != nil || string(got) != want {
		t.Errorf("%v; got:\n%s", err, got)
	}
}
