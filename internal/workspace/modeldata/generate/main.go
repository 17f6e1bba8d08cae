// Command generate writes the built-in model lists from a release of [modeldata.Package].
//
//	generate VERSION DIR
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/tau/tau/internal/workspace/modeldata"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: generate VERSION DIR")
	}
	count, err := modeldata.Generate(context.Background(), []string{"npm"}, os.Args[1], os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(count, "models")
}
