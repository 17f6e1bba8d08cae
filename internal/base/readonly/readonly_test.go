package readonly

import (
	"strings"
	"testing"
)

func TestScriptsThatOnlyRead(t *testing.T) {
	for _, script := range []string{
		"", "ls -la", "cd src && cat *.go | wc -l", "grep -rn 'rm -rf' . 2>/dev/null | head -20", "ls x 2>&1 || true", "wc -l < a.go", "cat <<E\n$(ls)\nE",
		"git status --short", "git -C sub --no-pager log --oneline -5 -- a.go", "git diff HEAD~2...main --stat", "git show HEAD:a.go", "git blame -L 1,9 a.go",
		"git log -1 HEAD@{1}", "git log --format='%h %s' --since=\"2 days ago\"", "git grep -n -i todo", "git branch", "git branch -a --sort=-committerdate", "git branch --contains abc",
		"git branch --show-current", "git tag -l 'v*'", "git stash list", "git remote -v", "git config --get user.name", "git worktree list", "git reflog -5", "git ls-files src/*.go",
		"find . -name '*.go' -not -path './x/*'", `find . -name \*.go`, "find . -print0 | xargs -0 -n 50 grep -l x", "rg -n --type go 'a|b'", "rg --pretty x", "sort a | uniq -c | sort -rn",
		"sed -n '10,20p' a.go", "sed -n 1,5p a; sed -n '/^func /,/^}/p' a", "sed 's/[ab]/c/g' a", `for f in *.go; do echo "${f%.go}"; head -1 "$f"; done`,
		"diff <(ls a) <(ls b)", "[ -e a ] && cat a", "if test -d a; then ls a; fi", "LC_ALL=C sort a", "d=src; ls $d", "echo $(git rev-parse HEAD)", "command -v go", "tau docs rpc", "ls {a,b}",
	} {
		if err := Check(script); err != nil {
			t.Errorf("%q: %v", script, err)
		}
	}
}

func TestScriptsThatMayWrite(t *testing.T) {
	for _, script := range []string{
		"rm a", "touch a", "make", "go test ./...", "./ls", "ls; rm a", "ls && (rm a)", "echo $(rm a)", "echo `rm a`", "cat <(rm a)", "cat <<E\n$(rm a)\nE", `echo "${a:-$(rm b)}"`, "echo 'open",
		"echo a > b", "echo a >> b", "ls &> b", "ls >& b", "ls >| b", "cat <> b", "ls > $f", "> b", "{ ls; } > b", "ls | tee b", "cat < /dev/tcp/127.0.0.1/1", "ls &", "$p a", "sh -c ls", "eval ls", "env rm a",
		"PATH=. ls", "GIT_EXTERNAL_DIFF=x git diff", "for PATH in .; do ls; done", "export a=1", "ls() { rm a; }; ls", "echo $((a))", "echo ${a[b]}", "echo ${a@P}", "echo ${PATH:=.}", "test -v 'a[$(rm b)]'", "[[ a -eq 1 ]]",
		"git commit -m x", "git checkout a", "git -c core.pager=x log", "git diff --output=a", "git log --outp a", "git grep -Ox a", "git branch new", "git branch -D old", "git branch -v new", "git branch --list -D old",
		"git branch --sort -l new", "git tag v1", "git tag -a v1", "git stash", "git stash pop", "git remote add a b", "git remote -v add a b", "git config a.b c", "git config --get --unset a", "git reflog expire --all", "git worktree add a", "git", "git alias",
		"find . -delete", `find . -de"lete"`, `find . -de\lete`, "find . -{delete,print}", "find . $o", "find *", "find . -de*", `find . $'\x2ddelete'`, `find . -exec rm {} \;`, "find . -fprint a", "ls | xargs rm", "ls | xargs sort", "ls | xargs -I cat rm cat",
		"sort -o a a", "sort -no a a", "sort --out=a", "uniq a b", "uniq a*", "uniq -- a -b", "rg --pre x a", "fd -x rm", "tree -o a", "sed -i s/a/b/ c", "sed s/a/b/ c -i", "sed -n 'w a' b", "sed 's/a/b/w c' d", "sed 's/a/b/e' c", "sed '1e rm a' b", "sed -f x a",
		"awk '{print > \"a\"}'", "date -s now", "command rm a", "printf -v PATH .", "tau jobs kill 1", "tau -p hi",
	} {
		if Check(script) == nil {
			t.Errorf("%q passes", script)
		}
	}
}

func FuzzNoScriptHidesAWrite(f *testing.F) {
	for _, script := range []string{"ls", "git -C a branch --list b", "sed -n '/a/,/b/p' c", "cat <<E\n$(ls)\nE", `for a in *; do echo "${a%b}"; done`, "find . | xargs -n 1 sort -k 2"} {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		// The line would be the text of a here-document that is still open.
		if strings.Count(script, "<") < 2 && Check(script) == nil && Check(script+"\n\nrm a") == nil {
			t.Error("a line after it passed")
		}
	})
}
