package keys

import (
	"os"
	"runtime"
)

// actions lists every action with its default keys, which spaces separate.
var actions = [...]struct{ id, keys, description string }{
	{"tui.editor.cursorUp", "up", "Up a row, or back in history from the top"},
	{"tui.editor.cursorDown", "down", "Down a row, or forward in history from the bottom"},
	{"tui.editor.historyPrevious", "", "Earlier prompt"},
	{"tui.editor.historyNext", "", "Later prompt"},
	{"tui.editor.cursorLeft", "left ctrl+b", "Back a character"},
	{"tui.editor.cursorRight", "right ctrl+f", "Forward a character"},
	{"tui.editor.cursorWordLeft", "alt+left ctrl+left alt+b", "Back a word"},
	{"tui.editor.cursorWordRight", "alt+right ctrl+right alt+f", "Forward a word"},
	{"tui.editor.cursorLineStart", "home ctrl+a", "Start of the line"},
	{"tui.editor.cursorLineEnd", "end ctrl+e", "End of the line"},
	{"tui.editor.jumpForward", "ctrl+]", "Forward to the character typed next"},
	{"tui.editor.jumpBackward", "ctrl+alt+]", "Back to the character typed next"},
	{"tui.editor.pageUp", "pageUp ctrl+pageUp", "Up a page of the editor"},
	{"tui.editor.pageDown", "pageDown ctrl+pageDown", "Down a page of the editor"},
	{"tui.editor.deleteCharBackward", "backspace shift+backspace", "Erase the character before the cursor"},
	{"tui.editor.deleteCharForward", "delete shift+delete ctrl+d", "Erase the character at the cursor"},
	{"tui.editor.deleteWordBackward", "ctrl+w alt+backspace", "Cut the word before the cursor"},
	{"tui.editor.deleteWordForward", "alt+d alt+delete", "Cut the word after the cursor"},
	{"tui.editor.deleteToLineStart", "ctrl+u", "Cut to the start of the line"},
	{"tui.editor.deleteToLineEnd", "ctrl+k", "Cut to the end of the line"},
	{"tui.editor.yank", "ctrl+y", "Put back the last cut"},
	{"tui.editor.yankPop", "alt+y", "Swap it for an earlier cut"},
	{"tui.editor.undo", "ctrl+-", "Take back the last change"},
	{"tui.input.newLine", "shift+enter ctrl+j", "Break the line"},
	{"tui.input.submit", "enter", "Send"},
	{"tui.input.tab", "tab", "Complete"},
	{"tui.input.copy", "ctrl+c", "Copy what is selected"},
	{"tui.select.up", "up", "Previous item"},
	{"tui.select.down", "down", "Next item"},
	{"tui.select.pageUp", "pageUp", "Previous page of items"},
	{"tui.select.pageDown", "pageDown", "Next page of items"},
	{"tui.select.confirm", "enter", "Choose"},
	{"tui.select.cancel", "escape ctrl+c", "Close without choosing"},
	{"tui.altScreen.pageUp", "pageUp", "Transcript: a page back"},
	{"tui.altScreen.pageDown", "pageDown", "Transcript: a page on"},
	{"tui.altScreen.halfPageUp", "", "Transcript: half a page back"},
	{"tui.altScreen.halfPageDown", "", "Transcript: half a page on"},
	{"tui.altScreen.lineUp", "", "Transcript: a line back"},
	{"tui.altScreen.lineDown", "", "Transcript: a line on"},
	{"tui.altScreen.previousPrompt", "ctrl+shift+up ctrl+up", "Transcript: the prompt before"},
	{"tui.altScreen.nextPrompt", "ctrl+shift+down ctrl+down", "Transcript: the prompt after"},
	{"tui.altScreen.search", "ctrl+shift+f", "Find in the transcript"},
	{"tui.altScreen.searchNext", "enter ctrl+g", "Next match"},
	{"tui.altScreen.searchPrevious", "shift+enter ctrl+shift+g", "Previous match"},
	{"tui.altScreen.searchClose", "escape", "Stop finding"},
	{"tui.altScreen.top", "ctrl+home", "Transcript: the start"},
	{"tui.altScreen.bottom", "ctrl+end", "Transcript: the end"},
	{"app.interrupt", "escape", "Stop what is running"},
	{"app.clear", "ctrl+c", "Empty the editor; twice to quit"},
	{"app.exit", "ctrl+d", "Quit, if the editor is empty"},
	{"app.suspend", "ctrl+z", "Return to the shell until fg"},
	{"app.editor.external", "ctrl+g", "Edit the prompt in your own editor"},
	{"app.clipboard.pasteImage", "ctrl+v", "Paste an image or text"},
	{"app.history.search", "ctrl+r", "Find an earlier prompt"},
	{"app.command.yield", "ctrl+b", "Let the running command go on as a job, if the editor is empty"},
	{"app.session.new", "", "Begin a new session"},
	{"app.session.tree", "", "Browse the session's branches"},
	{"app.session.fork", "", "Copy the session from an earlier prompt"},
	{"app.session.resume", "", "Pick a session to continue"},
	{"app.session.togglePath", "ctrl+p", "Sessions: show or hide paths"},
	{"app.session.toggleSort", "ctrl+s", "Sessions: change the order"},
	{"app.session.toggleNamedFilter", "ctrl+n", "Sessions: all, or only named ones"},
	{"app.session.rename", "ctrl+r", "Sessions: rename"},
	{"app.session.delete", "ctrl+d", "Sessions: delete"},
	{"app.session.deleteNoninvasive", "ctrl+backspace", "Sessions: delete, if the search is empty"},
	{"app.model.select", "ctrl+l", "Pick a model"},
	{"app.model.cycleForward", "ctrl+p", "Next model"},
	{"app.model.cycleBackward", "shift+ctrl+p", "Previous model"},
	{"app.models.save", "ctrl+s", "Models: keep the choice in settings"},
	{"app.thinking.cycle", "shift+tab", "Next thinking level"},
	{"app.thinking.save", "ctrl+s", "Thinking: keep the level in settings"},
	{"app.thinking.toggle", "ctrl+t", "Show or hide thinking"},
	{"app.tools.expand", "ctrl+o", "Show tool output in full or in short"},
	{"app.message.copy", "ctrl+x", "Copy the selection or the last answer"},
	{"app.message.followUp", "alt+enter", "Send when the run has ended"},
	{"app.message.dequeue", "alt+up", "Take queued messages back"},
	{"app.tree.foldOrUp", "ctrl+left alt+left", "Tree: fold, or go to the branch above"},
	{"app.tree.unfoldOrDown", "ctrl+right alt+right", "Tree: unfold, or go to the branch below"},
	{"app.tree.editLabel", "shift+l", "Tree: label the entry"},
	{"app.tree.toggleLabelTimestamp", "shift+t", "Tree: show or hide when labels were set"},
	{"app.tree.filter.default", "ctrl+d", "Tree: the usual entries"},
	{"app.tree.filter.noTools", "ctrl+t", "Tree: without tool results"},
	{"app.tree.filter.userOnly", "ctrl+u", "Tree: only prompts"},
	{"app.tree.filter.labeledOnly", "ctrl+l", "Tree: only labelled entries"},
	{"app.tree.filter.all", "ctrl+a", "Tree: every entry"},
	{"app.tree.filter.cycleForward", "ctrl+o", "Tree: next filter"},
	{"app.tree.filter.cycleBackward", "shift+ctrl+o", "Tree: previous filter"},
	{"app.models.enableAll", "ctrl+a", "Models: tick all that are listed"},
	{"app.models.clearAll", "ctrl+x", "Models: untick all that are listed"},
	{"app.models.toggleProvider", "ctrl+p", "Models: tick or untick a whole provider"},
	{"app.models.reorderUp", "alt+up", "Models: earlier in the cycle"},
	{"app.models.reorderDown", "alt+down", "Models: later in the cycle"},
}

// platformKeys returns an action's defaults where Windows Terminal takes the
// usual ones for itself.
func platformKeys(action, usual string) string {
	native := runtime.GOOS == "windows"
	if !native && os.Getenv("WSL_DISTRO_NAME") == "" {
		return usual
	}
	switch action {
	case "tui.editor.undo":
		if native {
			return "ctrl+z"
		}
		return "alt+z"
	case "app.suspend":
		if native {
			return ""
		}
	case "tui.altScreen.previousPrompt":
		return "ctrl+up"
	case "tui.altScreen.nextPrompt":
		return "ctrl+down"
	case "tui.altScreen.search":
		return "ctrl+f"
	case "app.clipboard.pasteImage":
		return "alt+v ctrl+v"
	case "app.model.cycleBackward":
		return "alt+p"
	case "app.message.followUp":
		return "ctrl+q"
	case "app.message.dequeue":
		return "alt+q"
	}
	return usual
}
