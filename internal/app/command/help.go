package command

import (
	"context"
	"strings"
)

// help is a tour, and so names only what a first day needs. Typing a slash lists the rest.
func (e Env) help(context.Context, string) (Result, error) {
	extras := Section{Title: "Extras, which offer to turn themselves on", Rows: [][2]string{
		{"/diff, /undo", "See what changed in the files, or take back the last prompt with its changes"},
		{"/plan TASK", "Let the model only read until you accept its plan"},
		{"/until COMMAND", "Keep the model working until a command passes"},
	}}
	careful := Section{Title: "Good to know"}
	if !e.Session.Workspace().BuiltinEnabled("permission-gate") {
		careful.Add("No questions", "Tools run without asking. To be asked before dangerous commands: tau config enable permission-gate")
	}
	careful.Add("AGENTS.md", "Put your project's standing instructions in this file")
	careful.Add("tau docs", "The manual. The model can read it too, so ask it about Tau")
	return Result{Report: []Section{
		{Title: "Say what you want done", Rows: [][2]string{
			{"Enter", "Sends. During a run, the message steers the model; Escape stops it"},
			{"@file", "Names a file of the project"},
			{"!command", "Runs a shell command and shows the model its output; !! keeps it to yourself"},
			{"/", "Lists every command, template and skill"},
		}},
		{Title: "Models and sessions", Rows: [][2]string{
			{"/login, /model", "Add a key or an account, and pick a model"},
			{"/new, /resume", "Begin afresh, or continue an earlier session; all are saved"},
			{"/tree, /fork", "Go back to an earlier point, and try another way"},
			{"/session", "Tokens and cost so far"},
			{"/context", "All that the model gets; /compact shortens it"},
		}},
		extras, careful,
	}}, nil
}

// pointer returns what to do in Tau in place of a command that other agents have, or "".
// It does not run Tau's own, since the two seldom mean quite the same.
func pointer(name string) string {
	for _, row := range [][2]string{
		{"clear reset", "/new begins a new session, and /resume brings this one back."},
		{"exit bye", "/quit leaves the terminal; in the browser, close the tab."},
		{"cost usage stats status tokens", "/session shows the tokens and the cost."},
		{"models", "/model picks a model."},
		{"effort think", "/thinking sets how much the model reasons."},
		{"continue sessions", "/resume lists the earlier sessions."},
		{"rewind restore", "/undo takes back the last prompt with its files, and /tree goes back to any point."},
		{"compress summarize", "/compact replaces old messages by a summary."},
		{"config theme", "/settings changes the settings and the theme."},
		{"auth connect", "/login adds a key or an account."},
		{"rename", "/name names the session."},
		{"bashes tasks", "/jobs lists the commands that run on."},
		{"permissions approvals", "tau config enable permission-gate makes Tau ask before dangerous commands, and --sandbox confines them."},
		{"init", "Ask the model to write an AGENTS.md for this project, and then enter /reload."},
		{"doctor", "!tau doctor checks the set-up."},
		{"bug", "/debug writes a log to attach to a bug report."},
		{"?", "/help gives a tour."},
	} {
		if strings.Contains(" "+row[0]+" ", " "+name+" ") {
			return "Tau has no /" + name + ". " + row[1]
		}
	}
	return ""
}
