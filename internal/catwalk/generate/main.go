// Command generate writes the built-in model lists from a release of catwalk.
//
//	generate VERSION DIR
//
// It reads the module's data files and does not link the module.
package main

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"

	"github.com/tau/tau/internal/catwalk"
	"github.com/tau/tau/internal/jsonx"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: generate VERSION DIR")
	}
	source, err := read("charm.land/catwalk@" + os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	count, err := catwalk.Write(os.Args[2], source)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(count, "models")
}

func read(module string) ([]catwalk.Provider, error) {
	// The command fails for a module that needs a newer Go, but has the archive by then.
	output, err := exec.Command("go", "mod", "download", "-json", module).Output()
	var download struct{ Zip string }
	if jsonx.Unmarshal(output, &download) != nil || download.Zip == "" {
		return nil, fmt.Errorf("go mod download: %w\n%s", err, output)
	}
	archive, err := zip.OpenReader(download.Zip)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	names, err := fs.Glob(archive, module+"/internal/providers/configs/*.json")
	if err != nil {
		return nil, err
	}
	source := make([]catwalk.Provider, len(names))
	for i, name := range names {
		data, err := fs.ReadFile(archive, name)
		if err == nil {
			err = jsonx.Unmarshal(data, &source[i])
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return source, nil
}
