package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/tau/tau/docs"
	"github.com/tau/tau/internal/base/typo"
	"github.com/tau/tau/internal/ext/host"
)

// apiTopic is the topic that prints type declarations, and no page.
const apiTopic = "api"

func docsCommand() command {
	return command{name: "docs", summary: "Print the manual, or the types of the extension API", run: runDocs, usage: `
Usage: tau docs [TOPIC]

Prints a page of the manual. Without a topic, it lists them.`}
}

func runDocs(_ context.Context, args []string) error {
	if len(args) == 0 {
		return listTopics(os.Stdout)
	}
	for _, topic := range args {
		if err := printTopic(os.Stdout, strings.TrimSuffix(strings.ToLower(topic), ".md")); err != nil {
			return err
		}
	}
	return nil
}

func pageTopics() (topics []string) {
	pages, _ := docs.Pages.ReadDir(".") // embedded, so it cannot fail
	for _, page := range pages {
		topics = append(topics, strings.TrimSuffix(page.Name(), ".md"))
	}
	return topics
}

func listTopics(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "Print a topic with: tau docs TOPIC\n\n")
	for _, topic := range pageTopics() {
		page, err := docs.Pages.ReadFile(topic + ".md")
		if err != nil {
			return err
		}
		title, _, _ := strings.Cut(string(page), "\n")
		fmt.Fprintf(table, "  %s\t%s\n", topic, strings.TrimLeft(title, "# "))
	}
	fmt.Fprintf(table, "  %s\t%s\n", apiTopic, "The TypeScript types of the extension API")
	return table.Flush()
}

func printTopic(w io.Writer, topic string) error {
	if topic == apiTopic {
		return host.WriteTypes(w)
	}
	page, err := docs.Pages.ReadFile(topic + ".md")
	if err != nil {
		return fmt.Errorf("there is no topic %q%s; tau docs lists them", topic, typo.Hint(topic, pageTopics()))
	}
	_, err = w.Write(page)
	return err
}
