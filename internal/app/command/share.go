package command

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/proc"
	"github.com/tau/tau/internal/base/scratch"
	"github.com/tau/tau/internal/export"
	"github.com/tau/tau/internal/toolkit/mask"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/session"
)

const (
	// defaultViewer is Pi's page that shows the session.html of the gist whose id follows a #.
	defaultViewer = "https://pi.dev/session/"
	uploadTime    = 5 * time.Minute
	listedPrompts = 8
)

// share uploads a file that is written before the question, so that it is the very one that the user could look at.
func (e Env) share(ctx context.Context, _ string) (Result, error) {
	if string(e.Session.Setting("sessionShareDestination")) == `"radius"` {
		return Result{}, errors.New(`sessionShareDestination is "radius", and Tau shares only as a GitHub gist; nothing was uploaded`)
	}
	gh, err := exec.LookPath("gh")
	if err != nil {
		return Result{}, errors.New("/share needs gh, GitHub's command-line program; /export saves the page as a file instead")
	}
	dir, err := scratch.Mkdir("share")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(dir)
	page := filepath.Join(dir, "session.html")
	contents, err := e.writeShared(page)
	if err != nil {
		return Result{}, err
	}
	chosen, err := e.ask(ctx, Question{Title: "Upload this session as a secret GitHub gist?", Text: contents, Choices: slices.Values([]Choice{
		{"no", "Do not upload", ""}, {"yes", "Upload", "anyone with the link can read it"},
	})})
	if err != nil || chosen.Value != "yes" {
		return Result{}, cmp.Or(err, harness.ErrCancelled)
	}
	gist, err := e.upload(ctx, gh, page)
	if err != nil {
		return Result{}, err
	}
	viewer := cmp.Or(e.Session.Env().Get("PI_SHARE_VIEWER_URL"), defaultViewer)
	return say("Shared at %s#%s\nThe gist is %s, and gh gist delete %[2]s removes it.", viewer, path.Base(gist), gist), nil
}

// writeShared writes the current branch as a page, and describes what is on it. Credentials are
// masked before the page is made, since escaping and highlighting would hide them from a search.
func (e Env) writeShared(page string) (contents string, err error) {
	var branch, masked bytes.Buffer
	if err := e.Session.Store().WriteBranch(&branch); err != nil {
		return "", err
	}
	masker := mask.New(e.Session.Workspace().Credentials())
	for line := range bytes.Lines(branch.Bytes()) {
		masked.Write(masker.JSON(bytes.TrimSpace(line)))
		masked.WriteByte('\n')
	}
	source := filepath.Join(filepath.Dir(page), "session.jsonl")
	if err := os.WriteFile(source, masked.Bytes(), 0o600); err != nil {
		return "", err
	}
	view, err := session.View(source)
	if err != nil {
		return "", err
	}
	defer view.Close()
	if view.Stats().UserMessages == 0 {
		return "", errors.New("there is nothing to share on GitHub yet")
	}
	if _, err := export.HTMLFile(view, page); err != nil {
		return "", err
	}
	info, err := os.Stat(page)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s\n\nOther branches are left out, and the credentials that Tau knows are masked. Other secrets are not, so look at the page first (%d KB):\n%s",
		describeShared(view), info.Size()/1000+1, page), nil
}

func describeShared(view *session.Session) string {
	var prompts []string
	for _, entry := range view.Branch() {
		if user, ok := entry.Message().(*ai.UserMessage); ok {
			prompts = append(prompts, "> "+text.Truncate(text.OneLine(fmt.Sprintf("%.200s", user.Content.Text())), 70, "…"))
		}
	}
	if len(prompts) > listedPrompts {
		prompts = append(prompts[:listedPrompts], fmt.Sprintf("and %d more", len(prompts)-listedPrompts))
	}
	stats := view.Stats()
	return fmt.Sprintf("It shows this branch, with the folder's path, images, file contents and the output of commands. Prompts: %d. Replies: %d. Tool calls: %d.\n\n%s",
		stats.UserMessages, stats.AssistantMessages, stats.ToolCalls, strings.Join(prompts, "\n"))
}

// upload returns the address of the new gist.
func (e Env) upload(ctx context.Context, gh, page string) (string, error) {
	ctx, end := e.busy(ctx, "Uploading the session")
	defer end()
	ctx, cancel := context.WithTimeout(ctx, uploadTime)
	defer cancel()
	cmd := exec.Command(gh, "gist", "create", "--public=false", page)
	cmd.Dir, cmd.Env = filepath.Dir(page), e.Session.Env().All()
	var output bytes.Buffer
	code, err := proc.Run(ctx, cmd, &output)
	said := strings.TrimSpace(output.String())
	addresses := regexp.MustCompile(`(?m)^https?://\S+/\w+\b`).FindAllString(said, -1)
	switch {
	case ctx.Err() != nil:
		return "", errors.New("the upload was stopped; gh gist list shows whether a gist was made")
	case err != nil:
		return "", fmt.Errorf("gh did not run: %w", err)
	case code != 0 || addresses == nil:
		return "", fmt.Errorf("gh gave no gist's address: %.1000s", text.OneLine(said))
	}
	return addresses[0], nil
}
