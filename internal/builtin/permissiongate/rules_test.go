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
		"sudo ls", "chmod -R 777 .", "dd if=a of=/dev/sda", "cat a > /dev/nvme0n1", "mkfs.ext4 x",
		"terraform -chdir=x apply -auto-approve", "npm publish", "rm -rf build/..", "rm -rf build/$x", "rm -rf build/a src",
		strings.Repeat("env ", 99) + "ls",
	} {
		if rules.Danger(script) == "" {
			t.Errorf("%q passes", script)
		}
	}
}

func TestHarmlessScripts(t *testing.T) {
	for _, script := range []string{
		"echo 'rm -rf x'", "echo rm -rf x", "# rm -rf x", "touch a && rm a", "rm -f a", "rm -- -r", "grep -r 'rm -rf' .", "cat <<'E'\n$(rm -r x)\nE",
		"git push", "git push -u origin feature", "git commit -m 'git push -f'", "git clean -n -f", "git reset HEAD~", "git log | grep -f x",
		"sh build.sh", "cat a | bash build.sh", "bash --version", `bash -c "echo $HOME"`, "sh < build.sh", ". venv/bin/activate", "command -v sudo",
		"env A=$B go test ./...", "timeout 5 go test", "ls | xargs wc -l", "find . -name '*.go' -exec wc -l {} +", "$HOME/bin/tool", "[ -e x ] && ls",
		"cat a | python3 -m json.tool", "python3 <<E\nprint(1)\nE", "dd if=/dev/zero of=a", "echo > /dev/null 2>&1", "terraform plan", "rm -rf build/out", "",
	} {
		if danger := rules.Danger(script); danger != "" {
			t.Errorf("%q %s", script, danger)
		}
	}
}
