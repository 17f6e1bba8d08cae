// Package docs holds the manual, so that `tau docs` can print it anywhere.
package docs

import "embed"

// Pages has one Markdown file for each topic.
//
//go:embed *.md
var Pages embed.FS
