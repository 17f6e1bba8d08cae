package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/app/live"
	"github.com/tau/tau/internal/toolkit/picture"
)

// send takes what the user typed: a command of the page, a shell command, or input for the session.
func (s *Server) send(c call, sess *live.Session) error {
	text := strings.TrimSpace(c.field("text"))
	sess.ClearNotices()
	if run := s.commandIn(sess, text); run != nil {
		if form := c.r.MultipartForm; form != nil && len(form.File["image"]) > 0 {
			return errors.New("a command takes no images")
		}
		return run(c)
	}
	input := harness.Input{Text: text, Delivery: harness.Steer}
	if c.field("followUp") != "" {
		input.Delivery = harness.FollowUp
	}
	err := sess.Do(c.ctx(), func(ctx context.Context, s *app.Session) error {
		if err := attach(&input, c.r.MultipartForm, picture.Limits{KeepSize: !s.Workspace().Settings.Get().Images.AutoResize}); err != nil {
			return err
		}
		if input.Text == "" && len(input.Images) == 0 {
			return errors.New("there is nothing to send")
		}
		_, err := s.Submit(ctx, input)
		return err
	})
	if err != nil && c.ctx().Err() != nil { // The page that would have put it back has gone.
		sess.HandBack(command.Draft{Text: text, Images: input.Images})
	}
	return err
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
func abort(c call, sess *live.Session) error {
	waiting := sess.Unqueue()
	sess.Abort()
	return c.reply(outcome{Draft: waiting})
}

// unqueue hands the queued messages back to the editor, and leaves the run going.
func unqueue(c call, sess *live.Session) error { return c.reply(outcome{Draft: sess.Unqueue()}) }

func answer(c call, dialogs *live.Dialogs) error {
	if c.field("dismiss") != "" {
		dialogs.Dismiss(c.field("id"))
	} else {
		dialogs.Answer(c.field("id"), c.field("value"))
	}
	return nil
}
