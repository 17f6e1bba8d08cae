package proc

import (
	"os"
	"strings"
)

// NoEditors returns the changes to an environment, for [ChangeEnv], that keep a
// command from opening an editor or a pager, in which it would wait for ever.
//
// Git takes the message that it proposes, which is what `git commit --amend` and
// `git rebase --continue` need. Other programs see their editor fail, so that
// nobody takes them to have made a change. Git's editors are given as
// configuration because GIT_EDITOR would overrule a command's own `git -c`.
func NoEditors() []string {
	git := strings.TrimSpace(os.Getenv("GIT_CONFIG_PARAMETERS") + " 'core.editor=true' 'sequence.editor=true'")
	return []string{
		"GIT_CONFIG_PARAMETERS=" + git, "GIT_EDITOR", "GIT_SEQUENCE_EDITOR",
		"EDITOR=false", "VISUAL=false", "GH_EDITOR=false", "HGEDITOR=false", "JJ_EDITOR=false", "SVN_EDITOR=false",
		"KUBE_EDITOR", "SUDO_EDITOR", "SYSTEMD_EDITOR",
		"PAGER=cat", "GIT_PAGER=cat", "MANPAGER=cat", "AWS_PAGER=",
	}
}
