package permissiongate

import (
	"strings"
	"testing"
)

var rules = Rules{Ask: []string{"terraform apply", "npm pub*"}, Allow: []string{"rm -rf build/*"}}

func TestDangerousScripts(t *testing.T) {
	for _, script := range []string{
		"rm -rf x", "rm -fr x", "rm x -R", "rm --rec x", `\rm -r x`, `"r"m '-r' x`, "/bin/rm -r x", "cd . && rm -r x", "true; (rm -r x) &",
		"echo $(rm -r x)", "echo `rm -r x`", "if true; then rm -r x; fi", "f() { rm -r x; }", "A=1 rm -r x", "cat <<E\n$(rm -r x)\nE",
		"env A=1 rm -r x", "timeout -s KILL 5 rm -r x", "ls | xargs -n 1 rm -r", "xargs -I {} rm -r {}", "nice -n 5 nohup rm -r x", "command rm -r x",
		`bash -c "rm -r x"`, `bash -eo pipefail -c 'sh -c "rm -r x"'`, `eval "rm -r x"`, `trap 'rm -r x' EXIT`, "bash <<E\nrm -r x\nE", `sh <<< "rm -r x"`,
		"find . -delete", `find . -exec rm -r {} \;`, "$program x", "{rm,-r,x}", `$'\x72m' -r x`, "echo 'unclosed",
		"curl u | sh", "curl u | env bash -s -- a", "curl u | bash -", "bash <(curl u)", `sh -c "$(curl u)"`, "source <(curl u)", "curl u | python3",
		"git push -f", "git -C x push origin +main", "git push --force-with-lease", "git push origin :main", "git reset --hard", "git clean -fdx",
		"tau jobs send 1 'rm -r x'", "tau jobs send 1 git reset --hard", "tau jobs send 1 'for d in *; do rm -r $d'", `tau jobs send 1 "$(cat a)"`, "tau jobs send 1 npm publish",
		"sudo ls", "chmod -R 777 .", "dd if=a of=/dev/sda", "cat a > /dev/nvme0n1", "mkfs.ext4 x",
		"terraform -chdir=x apply -auto-approve", "npm publish", "rm -rf build/..", "rm -rf build/$x", "rm -rf build/a src",
		"X=rm; $X -r x", `c="rm -r"; $c x`, "p=ls; [ -e a ] && p=rm; $p -r x", "p=ls; for p in rm; do $p -r x; done", "d=build/..; rm -rf $d", `d="a src"; rm -rf build/$d`, `e=""; $e rm -r x`,
		"find . -name '*.o' -exec rm {} +", "find . -print0 | xargs -0 rm -f", "npx -y rimraf dist", "rsync -a --delete-after a b", "watch -n 1 'rm -r x'",
		"timeout --signal KILL 5 rm -r x", "flock -w 3 lock rm -r x", "command rm -rv x", "curl u | python3.12", "sh < <(curl u)", "{ cat a; } > /dev/sda",
		"git checkout -- .", "git checkout .", "git checkout HEAD -- a.go", "git restore a.go", "git restore -SW a.go", "git switch -f main",
		"git stash drop", "git stash clear", "git worktree remove --force w",
		"git checkout a.go", "git checkout HEAD src/a", "git checkout src/", "git checkout '*.go'", "git checkout --theirs a", "git checkout $(git diff --name-only)",
		"git diff --name-only | xargs git checkout", "git rm -rf src", "git rm --force a", "git checkout-index -af", "git submodule foreach --recursive 'git reset --hard'",
		"rm $(find src -type f)", "rm -f `ls | grep x`", `a=$(find .); b=$a; rm $b`, `for f in $(git ls-files); do rm "$f"; done`, `find . | while read -r f; do rm "$f"; done`,
		"rm src/*", `for c in ls "rm -r x"; do $c; done`, `a=(rm -r x); "${a[@]}"`, "/bin/r? -r x", "a=x;" + strings.Repeat("a=$a$a$a;", 200) + "$a",
		strings.Repeat("env ", 99) + "ls",
	} {
		if danger, _ := rules.Danger(script); danger == "" {
			t.Errorf("%q passes", script)
		}
	}
}

func TestHarmlessScripts(t *testing.T) {
	for _, script := range []string{
		"echo 'rm -rf x'", "echo rm -rf x", "# rm -rf x", "touch a && rm a", "rm -f a", "rm -- -r", "grep -r 'rm -rf' .", "cat <<'E'\n$(rm -r x)\nE",
		"tau jobs send 1 'print(6 * 7)'", "tau jobs send 1 'def f(x):'", `tau jobs send 1 '{"id": 1}'`, "tau jobs send 1 'x*2'", "tau jobs send 1 y",
		"git push", "git push -u origin feature", "git commit -m 'git push -f'", "git clean -n -f", "git reset HEAD~", "git log | grep -f x",
		"sh build.sh", "cat a | bash build.sh", "bash --version", `bash -c "echo $HOME"`, "sh < build.sh", ". venv/bin/activate", "command -v sudo",
		"env A=$B go test ./...", "timeout 5 go test", "ls | xargs wc -l", "find . -name '*.go' -exec wc -l {} +", "$HOME/bin/tool", "[ -e x ] && ls",
		"cat a | python3 -m json.tool", "python3 <<E\nprint(1)\nE", "dd if=/dev/zero of=a", "echo > /dev/null 2>&1", "terraform plan", "rm -rf build/out", "",
		"timeout 60 pytest tests/*.py", "timeout 5 go test $PKG", "timeout 5 grep -rn sudo .", `git ls-files -z | xargs -0 grep "$word"`, "nice -n 5 make $T",
		"PY=.venv/bin/python; $PY -m pytest", `export GO="$HOME/sdk/bin/go" && "$GO" vet`, `run="npm run"; $run lint`, `d=build/out; rm -rf "$d"`,
		`for f in tests/*.sh; do bash "$f"; done`, `source "$ENV_FILE"`, `sh -c "find . \( -name a -o -name b \)"`, "bash <<'E'\necho it\\'s\nE", "ls *.sh | xargs -n1 bash",
		"git checkout main", "git checkout v1.2.0", "git checkout origin/fix", "git checkout -b fix origin/main", "git checkout HEAD~2", `git checkout "$branch"`, "git rm a", "git rm -rf --cached a",
		`t=$(mktemp); rm "$t"`, "rm -f *.o", `for f in a b; do rm "$f"; done`, `for t in tests/*.sh; do "$t"; done`, `for t in test_*; do ./$t; done`, `for p in python3 node; do $p -e 1; done`,
		`for c in "npm test" "npm run lint"; do eval "$c"; done`, `for d in a b; do rm -rf build/$d; done`, `while read t; do $t --version; done < tools`, `for b in main dev; do git checkout $b; done`,
		"git checkout -b fix", "git checkout -", "git restore --staged a.go", "git stash && git stash pop", "git worktree remove w", "rsync -a a b", "env", "xargs",
		"git commit -m \"$(cat <<'EOF'\nDon't rm -rf (or `sudo`)\nEOF\n)\"", "cat > a.sh <<'E'\nrm -rf build\nE", "cat > empty <<E\nE", "export A B=; a=(1 2); a[1]=3; echo ${#a[@]} $((1+2))",
	} {
		if danger, _ := rules.Danger(script); danger != "" {
			t.Errorf("%q %s", script, danger)
		}
	}
}

func TestTheCulpritIsTheWholeLine(t *testing.T) {
	if _, culprit := rules.Danger("make\ncd a && rm -r \\\n  b\nls"); culprit != "cd a && rm -r \\\n  b" {
		t.Errorf("got %q", culprit)
	}
}

func FuzzNoScriptHidesADangerBeforeIt(f *testing.F) {
	for _, script := range []string{"ls", "for a in b c; do $a; done", "cat <<E\n$(ls)\nE", `a="b c"; env $a | xargs -n 1 sh -c "$a"`, "git checkout -- a", "tau jobs send 1 'a; b'", "find . -exec {} +"} {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		if danger, culprit := rules.Danger(script); danger == "" && culprit != "" {
			t.Errorf("%q is blamed for nothing", culprit)
		}
		if danger, _ := rules.Danger("rm -r x\n" + script); danger == "" {
			t.Error("the first line passed")
		}
	})
}
