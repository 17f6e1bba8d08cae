package tools_test

import (
	"context"
	"fmt"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/tools"
)

// dryRun is a shell that runs nothing.
type dryRun struct{}

func (dryRun) Exec(_ context.Context, command tools.Command) (int, error) {
	_, err := fmt.Fprintf(command.Output, "would run %q in %s", command.Script, command.Dir)
	return 0, err
}

// A Shell decides where commands run, and Files where the other tools work.
func ExampleShell() {
	bash := tools.New(tools.Options{Dir: "/project", Shell: dryRun{}}).Bash()
	result, _ := bash.Execute(context.Background(), agent.Call{Arguments: []byte(`{"command": "make"}`)})
	fmt.Println(result.Content.Text())
	// Output: would run "make" in /project
}
