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
	"github.com/tau/tau/internal/backstage"
	"github.com/tau/tau/internal/picture"
	"github.com/tau/tau/internal/web/live"
)

// send takes what the user typed: a command of the page, a shell command, or input for the session.
func (s *Server) send(c call, room *live.Room) error {
	text := strings.TrimSpace(c.field("text"))
	if run := s.commandIn(room, text); run != nil {
		if form := c.r.MultipartForm; form != nil && len(form.File["image"]) > 0 {
			return errors.New("a command takes no images")
		}
		return run(c)
	}
	input := harness.Input{Text: text, Delivery: harness.Steer}
	if c.field("followUp") != "" {
		input.Delivery = harness.FollowUp
	}
	room.ClearNotices()
	return room.Do(c.ctx(), func(ctx context.Context, s *harness.Session) error {
		if err := attach(&input, c.r.MultipartForm, picture.Limits{KeepSize: !backstage.Workspace(s).Settings.Get().Images.AutoResize}); err != nil {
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

// abort stops the session and hands its queued messages back to the editor.
func abort(c call, room *live.Room) error {
	var queued harness.QueueUpdate
	err := room.Consult(func(s *harness.Session) { queued = s.ClearQueue() })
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

func setModel(c call, room *live.Room, name string) error {
	return room.Do(c.ctx(), func(ctx context.Context, s *harness.Session) error {
		match, err := backstage.Workspace(s).Catalog.Resolve("", name, backstage.Workspace(s).Auth.Has)
		if err != nil {
			return err
		}
		if err := s.SetModel(ctx, match.Model); err != nil || match.Thinking == "" {
			return err
		}
		return s.SetThinking(ctx, match.Thinking)
	})
}

func setThinking(c call, room *live.Room, level string) error {
	return room.Do(c.ctx(), func(ctx context.Context, s *harness.Session) error {
		return s.SetThinking(ctx, ai.ThinkingLevel(level))
	})
}

func compact(_ call, room *live.Room, focus string) error {
	return room.Go(func(ctx context.Context, s *harness.Session) error {
		_, err := s.Compact(ctx, focus)
		return err
	})
}
