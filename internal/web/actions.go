package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/picture"
	"github.com/tau/tau/internal/web/live"
	"github.com/tau/tau/session"
)

// send takes what the user typed: a command of the page, a shell command, or input for the session.
func (s *Server) send(c call, room *live.Room) error {
	text := strings.TrimSpace(c.field("text"))
	if handled, err := s.runBuiltin(c, room, text); handled {
		return err
	}
	if command, ok := strings.CutPrefix(text, "!"); ok {
		command, hidden := strings.CutPrefix(command, "!")
		return room.Shell(c.ctx(), strings.TrimSpace(command), hidden)
	}
	input := harness.Input{Text: text, Delivery: harness.Steer}
	if c.field("later") != "" {
		input.Delivery = harness.FollowUp
	}
	room.ClearNotices()
	return room.Do(c.ctx(), func(ctx context.Context, s *harness.Session) error {
		if err := attach(&input, c.r.MultipartForm, picture.Limits{KeepSize: !s.Workspace().Settings.Get().Images.AutoResize}); err != nil {
			return err
		}
		if input.Text == "" && len(input.Images) == 0 {
			return errors.New("there is nothing to send")
		}
		_, err := s.Submit(ctx, input)
		return err
	})
}

func attach(input *harness.Input, form *multipart.Form, limits picture.Limits) error {
	if form == nil {
		return nil
	}
	for _, upload := range form.File["image"] {
		data, err := readUpload(upload)
		if err != nil {
			return err
		}
		image, note, err := picture.Prepare(data, limits)
		if err != nil {
			return fmt.Errorf("%s: %w", upload.Filename, err)
		}
		input.Images, input.Text = append(input.Images, image), strings.TrimSpace(input.Text+"\n\n"+note)
	}
	return nil
}

func readUpload(upload *multipart.FileHeader) ([]byte, error) {
	file, err := upload.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

// wake starts the session while the user types, so that its commands are there and trust is settled.
func wake(c call, room *live.Room) error {
	return room.Do(c.ctx(), func(context.Context, *harness.Session) error { return nil })
}

// abort stops the session and hands its queued messages back to the editor.
func abort(c call, room *live.Room) error {
	var queued harness.QueueUpdate
	err := room.Read(func(s *harness.Session) error {
		queued = s.ClearQueue()
		return nil
	})
	if room.Abort(); err != nil {
		return err
	}
	return c.reply(outcome{Editor: strings.Join(slices.Concat(queued.Steering, queued.FollowUp), "\n\n")})
}

func answer(c call, board *live.Board) error {
	if c.field("dismiss") != "" {
		board.Dismiss(c.field("id"))
	} else {
		board.Answer(c.field("id"), c.field("value"))
	}
	return nil
}

func chooseModel(c call, room *live.Room) error { return setModel(c, room, c.field("model")) }

func setModel(c call, room *live.Room, name string) error {
	return room.Do(c.ctx(), func(ctx context.Context, s *harness.Session) error {
		match, err := s.Workspace().Catalog.Resolve("", name, s.Workspace().Auth.Has)
		if err != nil {
			return err
		}
		return s.SetModel(ctx, match.Model)
	})
}

func chooseThinking(c call, room *live.Room) error {
	return room.Do(c.ctx(), func(ctx context.Context, s *harness.Session) error {
		return s.SetThinking(ctx, ai.ThinkingLevel(c.field("level")))
	})
}

func compact(c call, room *live.Room, instructions string) error {
	return room.Do(c.ctx(), func(ctx context.Context, s *harness.Session) error {
		_, err := s.Compact(ctx, instructions)
		return err
	})
}

// branch moves to an entry of this session. For a prompt it moves to before it, and offers it to edit.
func branch(c call, room *live.Room) error {
	return room.Do(c.ctx(), func(ctx context.Context, s *harness.Session) error {
		text, err := s.Navigate(ctx, c.field("entry"), hook.TreeOptions{Summarize: c.field("summarize") != ""})
		if err != nil {
			return err
		}
		return c.reply(outcome{Go: sessionURL(room.Path()), Editor: text})
	})
}

// fork is like branch, but goes on in a new session. Without an entry it takes the whole branch.
func (s *Server) fork(c call, room *live.Room) error {
	if state := room.State(); state.Awake && state.Activity == "" {
		return forkInPlace(c, room)
	}
	// A copy disturbs neither a run nor the terminal that has the session.
	var store *session.Session
	var editor string
	err := room.Read(func(hs *harness.Session) error {
		leaf := hs.Store().Leaf()
		if id := c.field("entry"); id != "" {
			if leaf = hs.Store().Entry(id); leaf == nil {
				return fmt.Errorf("that entry was %w", session.ErrNotFound)
			} else if leaf.Role() == "user" {
				leaf, editor = leaf.Parent(), textOf(leaf.Message())
			}
		}
		options, err := s.storeOptions(place(hs.Dir()))
		if err == nil {
			store, err = hs.Store().Fork(leaf.ID(), options)
		}
		return err
	})
	if err != nil {
		return err
	}
	return s.host(c, store, editor)
}

// forkInPlace moves the room to the fork, so that its extensions hear of it and can object.
func forkInPlace(c call, room *live.Room) error {
	return room.Do(c.ctx(), func(ctx context.Context, s *harness.Session) (err error) {
		var editor string
		if e := s.Store().Entry(c.field("entry")); e != nil && e.Role() == "user" {
			editor, err = s.Fork(ctx, e.ID())
		} else {
			err = s.Clone(ctx, c.field("entry"))
		}
		if err != nil {
			return err
		}
		return c.reply(outcome{Go: sessionURL(room.Path()), Editor: editor})
	})
}
