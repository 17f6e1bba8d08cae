package terminal

import (
	"testing"

	"github.com/tau/tau/internal/workspace/resource"
)

func TestAnExtensionIsNotNamedAfterItsBuildFolder(t *testing.T) {
	for source, want := range map[resource.SourceInfo]string{
		{Path: "/a/extensions/todo.ts"}: "todo",
		{Path: "/a/todo/index.ts"}:      "todo",
		{Path: "/a/todo/dist/index.js"}: "todo",
		{Path: "/a/x/build/pi/extension.js", Origin: resource.OriginPackage, Source: "npm:@me/todo"}: "todo",
	} {
		if got := extensionName(source); got != want {
			t.Errorf("%s is named %q, want %q", source.Path, got, want)
		}
	}
}
